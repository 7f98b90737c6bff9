"""Telling tables, projects, models and saved lessons apart without reading them."""

import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal

from engine.core.errors import InputError

Kind = Literal["table", "project", "model", "saved lesson"]

PROJECT_SUFFIX = ".separatrix"
_PEEK_BYTES = 1 << 16
_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
_STAMP = re.compile(rb'"format"\s*:\s*"separatrix-(project|model|work)"')
_STAMPED: dict[bytes, Kind] = {b"project": "project", b"model": "model", b"work": "saved lesson"}


def file_kind(path: Path) -> Kind:
    """Our own files say what they are. A damaged project is known by its extension."""
    with opened(path) as file:
        text = file.read(_PEEK_BYTES)
        is_object = _OBJECT.match(text)
        # A tool that sorts the keys moves the stamp behind the points.
        file.seek(max(len(text), path.stat().st_size - _PEEK_BYTES))
        stamp = is_object and _STAMP.search(text + file.read(_PEEK_BYTES))
    if stamp:
        return _STAMPED[stamp[1]]
    return "project" if path.suffix.lower() == PROJECT_SUFFIX else "table"


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """Open an ordinary file, or say why it cannot be read. A pipe could block for ever."""
    try:
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):
            kind = "a folder" if stat.S_ISDIR(mode) else "not an ordinary file"
            raise InputError(f"Cannot read {path}: it is {kind}.")
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
