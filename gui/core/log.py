"""A small log of faults, native crashes and Qt's warnings. It works even if Qt cannot be loaded."""

import atexit
import faulthandler
import io
import os
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path

from engine import __version__

MOST_BYTES = 500_000
_LIBRARIES = ("PySide6", "pyqtgraph", "numpy", "scipy", "sklearn", "matplotlib")


class Log(io.TextIOBase):
    """Drops its older half when full. A log that cannot be written is no reason to fail.

    It is never renamed: other copies of the app, and `faulthandler`, hold it open.
    """

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path, self._file, self._lock = path, path.open("a+b", 0), threading.RLock()

    def fileno(self) -> int:
        return self._file.fileno()

    def write(self, text: str) -> int:
        with self._lock, suppress(OSError):
            self._file.write(text.encode(errors="backslashreplace"))
            if self._file.tell() > MOST_BYTES:
                self._file.seek(-MOST_BYTES // 2, os.SEEK_END)
                newer = self._file.read(MOST_BYTES // 2)
                self._file.truncate(0)
                self._file.write(newer)
        return len(text)


class Unseen(io.StringIO):
    """Stands in for a missing console until the log takes over."""


current: Log | None = None


def start() -> None:
    """Open the log, unless it is open. The second place is for when the first cannot be had."""
    global current
    if current is not None:
        return
    for folder in (_standard_folder, _temporary_folder):
        with suppress(ImportError, OSError):
            current = Log(folder() / "separatrix.log")
            break
    else:
        return
    note(f"Started. {'; '.join(versions())}")
    if not faulthandler.is_enabled():
        # Windows also reports exceptions that it goes on to handle, while other threads still run.
        faulthandler.enable(current, all_threads=sys.platform != "win32")


def _standard_folder() -> Path:
    from gui.core.storage import data_folder, locate_storage

    locate_storage()
    return data_folder()


def _temporary_folder() -> Path:
    import tempfile

    return Path(tempfile.mkdtemp(prefix="separatrix-"))


def take_output() -> None:
    """Log Qt's messages and, if no console shows it, all that Python prints."""
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler

    console = sys.stderr
    if isinstance(console, Unseen) and current is not None:
        current.write(console.getvalue())
        sys.stdout = sys.stderr = current

    def take(kind: QtMsgType, _: object, message: str) -> None:
        note(f"{kind.name}: {message}")
        if console is not None and not isinstance(console, Unseen):
            with suppress(OSError, ValueError):
                print(message, file=console)

    qInstallMessageHandler(take)
    # Qt may still speak when Python can no longer listen.
    atexit.register(qInstallMessageHandler, None)


def note(text: str) -> None:
    if current is not None:
        current.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} [{os.getpid()}] {text}\n")


def note_fault(error: BaseException) -> None:
    note("".join(traceback.format_exception(error)).rstrip())


def versions() -> list[str]:
    """Of the app, the system, Python and the libraries loaded so far."""
    system: str = sys.platform
    if core := sys.modules.get("PySide6.QtCore"):
        info = core.QSysInfo
        system = f"{info.prettyProductName()}, {info.currentCpuArchitecture()}"
    loaded = {name: getattr(sys.modules.get(name), "__version__", "") for name in _LIBRARIES}
    return [
        f"Separatrix {__version__}" + " (bundle)" * hasattr(sys, "frozen"),
        system,
        f"Python {sys.version.split()[0]}",
        *(f"{name} {version}" for name, version in loaded.items() if version),
    ]


def whereabouts() -> str:
    """A closing paragraph for a message about a failure."""
    return "" if current is None else f"\n\nThe log is in {current.path}"
