"""Writing a file so that a failure leaves the old one whole."""

import errno
import os
import shutil
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from engine.core.errors import InputError
from engine.core.jobs import awaited, checkpoint, started

_RETRIES, _RETRY_SECONDS = 30, 0.05


def check_writable(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a path that cannot be written or is one of the `inputs`, before any long work."""
    with _explained(path):
        # `resolve` raises no OSError for a loop of links, but `stat` does.
        target = Path(os.path.realpath(path))
        with suppress(FileNotFoundError, NotADirectoryError):
            target.stat()
        if target.is_dir():
            cause = "it is a folder"
        elif target.exists() and any(each.exists() and target.samefile(each) for each in inputs):
            cause = "it is the file being read"
        elif not target.parent.is_dir():
            cause = f"the folder {path.parent} does not exist"
        elif not os.access(target.parent, os.W_OK):
            cause = f"the folder {path.parent} is read-only"
        elif target.exists() and not target.is_file():
            cause = "it is not an ordinary file"
        elif target.exists() and not os.access(target, os.W_OK):
            cause = "the file is read-only"
        else:
            return
    raise InputError(f"Cannot write {path}: {cause}.")


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only once all of it is on the disk."""
    check_writable(path)
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with _explained(path):
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                awaited(started(partial(os.fsync, file.fileno())))
            if not _replaced(target, draft):
                raise InputError(
                    f"Cannot write {path}: another program seems to be using it. "
                    "Close it there and try again, or choose another name."
                )
    finally:
        with suppress(OSError):
            draft.unlink()


def _replaced(target: Path, draft: Path) -> bool:
    """Windows cannot replace an open file. A virus scanner soon lets go; a spreadsheet does not."""
    for _ in range(_RETRIES):
        checkpoint()
        try:
            draft.replace(target)
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EBUSY):
                raise
            time.sleep(_RETRY_SECONDS)
        else:
            return True
    return False


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
