"""Settings that name the user's own code, and the user's leave to run it.

A name is only text, and may come from any file. Leave is given by `allow`, which only the user's
own choice calls. It lasts as long as the program, and is never stored.
"""

import itertools
import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple

from engine.core.errors import InputError
from engine.core.jobs import Job, current_job

FORMS = "FILE.py:NAME or MODULE:NAME"
_LARGEST_FILE = 4 << 20


class Reference(NamedTuple):
    """A class or function `name`, in the file or module `place`."""

    place: str
    name: str

    @classmethod
    def parse(cls, text: str) -> "Reference":
        """A file's path is made absolute, without a look at the disk."""
        # The last colon, since a Windows path has one of its own.
        place, _, name = text.strip().rpartition(":")
        found = cls(place.strip().strip('"'), name.strip())
        words = [found.name] if found.is_file else [*found.place.split("."), found.name]
        if not all(map(str.isidentifier, words)) or re.search(r"[\0-\x1f]", place):
            raise InputError(f"The code must be named as {FORMS}, not {text!r}.")
        is_absolute = any(
            kind(found.place).is_absolute() for kind in (PurePosixPath, PureWindowsPath)
        )
        if is_absolute or not found.is_file:
            return found
        return found._replace(place=os.path.abspath(os.path.expanduser(found.place)))  # noqa: PTH100, PTH111

    def __str__(self) -> str:
        return f"{self.place}:{self.name}"

    @property
    def is_file(self) -> bool:
        return self.place.lower().endswith(".py")

    @property
    def title(self) -> str:
        return f"{self.name} ({PureWindowsPath(self.place).name if self.is_file else self.place})"

    @property
    def path(self) -> Path:
        """The file to watch. A module has it only if it lies in the working folder."""
        return Path(self.place if self.is_file else self.place.replace(".", "/") + ".py").absolute()


def tidy_reference(text: str) -> str:
    return text and str(Reference.parse(text))


def read_source(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InputError(f"There is no file {path}.")
        if path.stat().st_size > _LARGEST_FILE:
            raise InputError(f"{path} is too large to be Python source.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error


def definitions(path: Path, methods: Iterable[str]) -> list[str]:
    """What the file offers, found without running it. Classes with these methods come first."""
    import ast

    try:
        body = ast.parse(read_source(path)).body
    except (SyntaxError, ValueError, RecursionError) as error:
        where = f", line {line}" if (line := getattr(error, "lineno", None)) else ""
        raise InputError(f"{path.name}{where}: {getattr(error, 'msg', error)}.") from None
    ranks: dict[str, int] = {}
    for node in body:
        if isinstance(node, ast.ClassDef):
            own = {each.name for each in node.body if isinstance(each, ast.FunctionDef)}
            ranks[node.name] = 0 if own.issuperset(methods) else 1 if node.bases else 3
        elif isinstance(node, ast.FunctionDef):
            given = node.args
            needed = len(given.posonlyargs) + len(given.args) - len(given.defaults)
            if not needed and all(given.kw_defaults):
                ranks[node.name] = 2
    return sorted((name for name in ranks if not name.startswith("_")), key=ranks.__getitem__)


@dataclass(frozen=True, eq=False)
class Call:
    """The user's code at work. `what` is such as "Mine.fit"."""

    code: str
    what: str
    job: Job | None = field(default_factory=current_job)
    since: float = field(default_factory=time.monotonic)


# A revision is positive for code that may run, and negative for code that was stopped.
_revisions: dict[str, int] = {}
_counter = itertools.count(1)
_calls: set[Call] = set()


def revision(code: str) -> int:
    """It changes whenever what was made with this code is out of date. 0 is "never allowed"."""
    return _revisions.get(code, 0)


def allow(code: str) -> None:
    """Let it run, from its file as that is now."""
    _revise(code, next(_counter))


def stop(code: str) -> None:
    _revise(code, -next(_counter))


def _revise(code: str, number: int) -> None:
    _revisions[code] = number
    for call in calls():
        if call.code == code and call.job is not None:
            call.job.cancel()


@contextmanager
def allowing(code: str) -> Iterator[None]:
    """Leave for the length of one command. No name allows nothing."""
    if code:
        allow(code)
    try:
        yield
    finally:
        _revisions.pop(code, None)


def require_leave(code: str) -> None:
    if revision(code) < 0:
        raise InputError(f"{Reference.parse(code).title} was stopped.")
    if revision(code) == 0:
        raise InputError(f"This model is the code {code}, which runs only if you choose it.")


@contextmanager
def calling(code: str, what: str) -> Iterator[None]:
    """Wrap every run of the user's code, so that it needs leave, shows, and can be stopped."""
    _calls.add(call := Call(code, what))
    try:
        require_leave(code)
        yield
    finally:
        _calls.discard(call)


def calls() -> list[Call]:
    """Those under way, the oldest first."""
    return sorted(_calls.copy(), key=lambda call: call.since)
