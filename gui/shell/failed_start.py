"""Logs a failure that no window is there to show, and shows it if no console is there either."""

import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TextIO

from engine.core.errors import InputError
from gui.core import log
from gui.shell.system import check_system

_TITLE, _OPENING = "Separatrix", "Separatrix could not start."
_MOST_LINES = 12


def has_console() -> bool:
    """A desktop gives a bundle no streams (Windows), the null device, or a journal's socket."""
    if sys.stderr is None:
        return False
    streams = filter(None, (sys.__stdout__, sys.__stderr__))
    return not hasattr(sys, "frozen") or any(map(_is_read, streams))


def _is_read(stream: TextIO) -> bool:
    mode = os.fstat(stream.fileno()).st_mode
    return stream.isatty() or stat.S_ISFIFO(mode) or stat.S_ISREG(mode)


def with_failure_shown(run: Callable[[], int]) -> int:
    printed = None if has_console() else log.Unseen()
    if printed is not None:
        sys.stdout = sys.stderr = printed
    try:
        return run()
    except SystemExit:
        # The answer to --help, --version or a bad option.
        if printed is not None and printed.getvalue() and sys.stderr is printed:
            _show(printed.getvalue())
        raise
    except InputError as error:
        if printed is not None:
            _show(str(error))
        raise
    except Exception as error:
        log.start()
        log.note_fault(error)
        if printed is not None:
            _show(f"{_OPENING}\n\n{type(error).__name__}: {error}{log.whereabouts()}", error)
        raise


def _show(text: str, fault: Exception | None = None) -> None:
    try:
        _show_with_qt(text.strip(), fault)
    except Exception:
        # Qt itself, or a library that our dialogs use, is what failed.
        _show_with_system(text)


def _show_with_qt(text: str, fault: Exception | None) -> None:
    check_system()
    from PySide6.QtWidgets import QApplication

    from gui.dialogs.crash import fault_box
    from gui.widgets.text import message_box

    _app = QApplication.instance() or QApplication(sys.argv[:1])
    if fault is not None:
        box = fault_box(None, _OPENING, fault)
    elif text.count("\n") > _MOST_LINES:
        box = message_box(None, _TITLE, text.partition("\n")[0])
        box.setDetailedText(text)
    else:
        box = message_box(None, _TITLE, text)
    box.exec()


def _show_with_system(text: str) -> None:
    import subprocess

    if sys.platform == "win32":
        import ctypes

        error_icon = 0x10
        ctypes.windll.user32.MessageBoxW(None, text, _TITLE, error_icon)
        return
    script = ("-e", "on run argv", "-e", "display alert (item 1 of argv)", "-e", "end run")
    for command in (
        ("osascript", *script, "--", text),
        ("zenity", "--error", "--no-markup", f"--title={_TITLE}", f"--text={text}"),
        ("xmessage", "-center", f"{_TITLE}: {text}"),
    ):
        # Each system has at most some of these.
        with suppress(OSError):
            subprocess.run(command, check=False)
            return
