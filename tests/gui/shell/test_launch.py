"""Whole runs of the program: with no console, on a Mac, and where it keeps things."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QSettings

from gui.files.recovery import recovery_folder
from gui.shell.failed_start import has_console

ROOT = Path(__file__).parents[3]
PROJECT = ROOT / "tests" / "fixtures" / "project-2.separatrix"

# `say` reaches the test. The program itself is left with no streams, as in a windowed bundle.
NO_CONSOLE = """
import functools, os, sys
say = functools.partial(print, file=open(os.dup(1), "w", encoding="utf-8"), flush=True)
sys.stdout = sys.stderr = sys.__stdout__ = sys.__stderr__ = None
"""
BOXES = """
from PySide6.QtWidgets import QMessageBox
QMessageBox.exec = lambda box: say(box.text(), box.informativeText(), box.detailedText())
"""


def run(script, *arguments, **more):
    command = [sys.executable, "-c", NO_CONSOLE + script, *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, timeout=120, **more)
    return done.returncode, done.stdout.decode()


MAC_SESSION = """
from engine.core import keys
platform, sys.platform = sys.platform, "darwin"
__import__("importlib").reload(keys)
sys.platform = platform

import faulthandler, warnings
from PySide6.QtCore import QEventLoop, QSettings, qWarning
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QDialog, QTreeWidget
from gui.shell import application

project, configure = sys.argv.pop(), application.configure

def configure_and_ask(app):
    configure(app)
    app.sendEvent(app, QFileOpenEvent(project))
    app.processEvents()

def use(worker):
    window = worker.parent()
    while window.property("busy"):
        QApplication.processEvents(QEventLoop.WaitForMoreEvents)
    window.commands["shortcuts"].trigger()
    (sheet,) = (dialog.findChild(QTreeWidget) for dialog in window.findChildren(QDialog))
    lesson = sheet.topLevelItem(1)
    say(window.windowTitle(), QSettings().fileName())
    say(*(lesson.child(row).text(1) for row in range(lesson.childCount())))
    qWarning("from Qt")
    warnings.warn("from Python")
    window.crashes.report(ValueError("from a fault"))
    say(window.crashes.box.informativeText())
    faulthandler._sigsegv()

application.configure, application.warm_up = configure_and_ask, use
import main
main.main()
"""


def test_a_session_from_the_finder_to_a_native_crash(private_home):
    code, said = run(BOXES + MAC_SESSION, PROJECT)
    log = private_home / "separatrix.log"
    assert code != 0
    for words in (PROJECT.name, "Option+S Option+R", str(log), private_home.as_posix()):
        assert words in said
    for words in ("PySide6 6.", "from Qt", "from Python", "from a fault", " in use"):
        assert words in log.read_text()


@pytest.mark.parametrize(
    ("fault", "arguments", "code", "words"),
    [
        ("", ["absent.csv"], 1, "There is no file"),
        ("", ["--k", "none"], 2, "--k"),
        ("sys.modules['gui.shell.window'] = None", [], 1, "could not start"),
    ],
)
def test_a_failure_before_the_window_is_shown(fault, arguments, code, words):
    result = run(f"{BOXES}{fault}\nimport main; main.main()", *arguments)
    assert result[0] == code
    assert words in result[1]


def test_a_failure_of_qt_itself_is_shown_and_logged(tmp_path):
    script = """
sys.modules["PySide6"] = None
import tempfile, main, gui.shell.failed_start
tempfile.tempdir, gui.shell.failed_start._show_with_system = sys.argv.pop(), say
main.main()
"""
    code, said = run(script, tmp_path)
    (log,) = tmp_path.glob("*/separatrix.log")
    assert (code, str(log) in said, "PySide6" in said) == (1, True, True)
    assert "Traceback" in log.read_text()


def test_a_bundle_has_a_console_if_either_stream_is_read(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    with (tmp_path / "output").open("w") as file, Path(os.devnull).open("w") as null:
        # Windows calls its null device a terminal, but gives a windowed program None.
        unread = None if sys.platform == "win32" else null
        monkeypatch.setattr(sys, "__stderr__", unread)
        for stream in (file, unread):
            monkeypatch.setattr(sys, "__stdout__", stream)
            assert has_console() == (stream is file)


def test_fit_needs_no_console(tmp_path):
    arguments = "fit", PROJECT, "--model", tmp_path / "model.json"
    assert run("import main; main.main()", *arguments) == (0, "")
    assert (tmp_path / "model.json").exists()


def test_tests_keep_settings_and_recovery_files_to_themselves(private_home):
    assert Path(QSettings().fileName()).is_relative_to(private_home)
    assert recovery_folder().is_relative_to(private_home)


def test_users_keep_qts_standard_places():
    script = """
from PySide6.QtCore import QSettings, QStandardPaths as Paths
from gui.core.storage import data_folder, locate_storage
locate_storage()
say(QSettings.defaultFormat().name, data_folder().parts[-2:])
say(data_folder().as_posix() == Paths.writableLocation(Paths.AppLocalDataLocation))
"""
    said = run(script, env=os.environ | {"SEPARATRIX_HOME": ""})[1]
    assert said.split() == ["NativeFormat", "('Separatrix',", "'Separatrix')", "True"]
