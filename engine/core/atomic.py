"""Writing a file so that a failure leaves the old one whole."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from engine.core.errors import InputError
from engine.core.jobs import awaited, checkpoint, started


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
            checkpoint()
            draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
