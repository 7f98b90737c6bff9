from pathlib import Path

import numpy as np
from PySide6.QtGui import QGuiApplication

from engine import __version__
from engine.core.typed_numbers import typed_number


def test_the_copied_report_has_versions_and_calls_but_nothing_of_the_users(window):
    try:
        try:
            typed_number("secret")
        except Exception as cause:
            raise KeyError("secret") from cause
    except KeyError as error:
        window.crashes.report(error)
    (copy,) = (button for button in window.crashes.box.buttons() if "Copy" in button.text())
    copy.click()
    report = QGuiApplication.clipboard().text()
    for words in (__version__, np.__version__, '"engine/core/typed_numbers.py"', "KeyError"):
        assert words in report
    assert "secret" not in report
    assert str(Path(__file__).parents[3]) not in report
