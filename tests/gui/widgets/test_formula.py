"""Typeset formulas."""

import threading

from gui.widgets import formula
from tests.gui.waiting import PATIENCE_SECONDS


def test_an_old_formula_fades_while_the_new_one_is_slow(qtbot, worker, monkeypatch):
    widget = formula.Formula(worker, "Formula", ["a"])
    qtbot.addWidget(widget)
    widget.show()
    qtbot.waitUntil(lambda: bool(widget.images))
    released = threading.Event()
    monkeypatch.setattr(formula, "_typeset", lambda *_: released.wait(PATIENCE_SECONDS) and [])
    widget.set_lines(["b"])
    qtbot.waitUntil(lambda: widget.is_stale)
    released.set()
    qtbot.waitUntil(lambda: not widget.is_stale)
