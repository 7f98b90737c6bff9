"""The user's own code in the window: running it, stopping it, and reloading it when it is saved."""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from engine.settings import code as leave
from engine.settings.code import Reference
from engine.settings.registry import FAMILIES
from gui.state.document import Document

_LOOK_EVERY_MS = 150
_LONG_CALL_SECONDS = 0.5
_Stamp = tuple[int, int, int] | None


def _stamp(code: str) -> _Stamp:
    try:
        found = Reference.parse(code).path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino


class OwnCode(QObject):
    """Only the user's own choice may call `run` or `choose`.

    Files are polled by name: a watcher loses a file that an editor saves by renaming another.
    """

    long_call_changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.long_call: leave.Call | None = None
        self._loaded: dict[str, _Stamp] = {}
        self._seen: dict[str, _Stamp] = {}
        self._timer = QTimer(self, interval=_LOOK_EVERY_MS)
        self._timer.timeout.connect(self._look)

    @property
    def waiting(self) -> list[str]:
        """The code that the model or a pin names, and that may not run."""
        named = (model.code for model in (self._document.settings, *self._document.pins))
        return [code for code in dict.fromkeys(named) if code and leave.revision(code) <= 0]

    def choose(self, algorithm: str, code: str) -> None:
        setting = FAMILIES[algorithm].code_setting()
        assert setting is not None
        self.run(code)
        self._document.change_settings({"algorithm": algorithm, setting.name: code})

    def run(self, code: str) -> None:
        self._loaded[code] = self._seen[code] = _stamp(code)
        leave.allow(code)
        self._timer.start()
        self._announce(code)

    def stop(self, code: str) -> None:
        leave.stop(code)
        self._announce(code)

    def _announce(self, code: str) -> None:
        """Nothing in the document is different, but all that follows from it is."""
        self._document.changed.emit()
        if any(pin.code == code for pin in self._document.pins):
            self._document.pins_changed.emit()

    def _look(self) -> None:
        for code, loaded in list(self._loaded.items()):
            before, self._seen[code] = self._seen[code], _stamp(code)
            # A file that is still being written is left until the next look.
            if before == self._seen[code] != loaded:
                self.run(code)
        oldest = next(iter(leave.calls()), None)
        if oldest is not None and time.monotonic() - oldest.since < _LONG_CALL_SECONDS:
            oldest = None
        if oldest is not self.long_call:
            self.long_call = oldest
            self.long_call_changed.emit()
