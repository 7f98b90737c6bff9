"""MATLAB, SPSS and Stata files, which are read in a process of their own.

Their readers are written in C, cannot be interrupted, and crash on some damaged files.
"""

import importlib
import re
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from engine.core.errors import InputError
from engine.core.jobs import progress
from engine.core.process import Children, Crashed
from engine.files.tables.formats.raw import Declared, RawTable
from engine.files.tables.formats.typed import TypedTable, typed_chunks
from engine.files.tables.options import OptionError, TableOptions

_READERS = {"MATLAB": "matlab", "SPSS": "labelled", "Stata": "labelled"}
_SIGNATURES = {
    "MATLAB": re.compile(rb"MATLAB 5\.0 MAT-file|.{124}(?:\x00\x01IM|\x01\x00MI)", re.DOTALL),
    "SPSS": re.compile(rb"\$FL[23]"),
    # Before Stata 13: the release, the byte order, and a 1.
    "Stata": re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01"),
}
_OTHER_MATLAB = {b"MATLAB 7.3 MAT-file": "MATLAB's v7.3 form", b"\x89HDF\r\n": "HDF5 form"}
# More than a preview takes, so that it knows that the table goes on.
_TOP_CELLS = 1_000_000
_MOST_BYTES = 3 << 30
_CHILDREN = Children()


class _Answer(NamedTuple):
    """A table, or else why there is none and any option that could mend that."""

    table: TypedTable | None = None
    refusal: str = ""
    option: str = ""
    sheets: tuple[str, ...] = ()


def binary_kind(path: Path, start: bytes) -> str | None:
    is_mat = path.suffix.lower() == ".mat"
    unread = _OTHER_MATLAB | ({b"# Created by Octave": "Octave's text form"} if is_mat else {})
    for signature, form in unread.items():
        if start.startswith(signature):
            raise InputError(
                f"{path.name} is in {form}, which is not read. In MATLAB or Octave, save it "
                "again with save('-v7', 'name.mat')."
            )
    # Version 4 has no signature, and begins with a small 32-bit number.
    if is_mat and b"\0\0" in (start[:2], start[2:4]):
        return "MATLAB"
    return next((kind for kind, mark in _SIGNATURES.items() if mark.match(start)), None)


def binary_rows(path: Path, kind: str, options: TableOptions, whole: bool) -> RawTable:
    progress(f"Opening the {kind} file")
    try:
        answer = _CHILDREN.call(
            _read, path.absolute(), kind, options, None if whole else _TOP_CELLS
        )
    except Crashed:
        answer = _Answer()
    # The process is kept for the next preview, unless it may be in a bad state or have grown large.
    if answer.table is None or sum(len(c.values) for c in answer.table.columns) > 8 * _TOP_CELLS:
        _CHILDREN.close()
    if answer.option:
        raise OptionError(answer.option, answer.refusal, answer.sheets)
    if (table := answer.table) is None:
        damaged = f"{path.name} is damaged or cut short: it cannot be read as {kind} data."
        raise InputError(answer.refusal or damaged)
    listed = {i: c.texts for i, c in enumerate(table.columns) if c.texts and c.is_declared}
    return RawTable(
        typed_chunks(table.columns, options.decimal),
        sheets=table.sheets,
        sheet=table.sheet,
        names=[column.name for column in table.columns],
        declared=Declared(categorical=listed),
    )


def _read(path: Path, kind: str, options: TableOptions, most_cells: int | None) -> _Answer:
    """What the other process does."""
    reader = importlib.import_module(f"{__package__}.{_READERS[kind]}")
    _limit_resources()
    warnings.simplefilter("ignore")
    # SciPy only warns of a variable that it cannot read.
    warnings.filterwarnings("error", "Unreadable variable")
    try:
        with path.open("rb") as file:
            return _Answer(reader.read(file, options, most_cells))
    except OptionError as error:
        return _Answer(None, str(error), error.option, error.sheets)
    except InputError as error:
        return _Answer(refusal=str(error))
    except MemoryError:
        return _Answer(refusal=f"{path.name} is damaged, or too large to fit in memory.")
    except Exception:
        # Damage shows up as nearly any kind of error.
        return _Answer()


def _limit_resources() -> None:
    """A size inside a damaged file may ask for any amount of memory."""
    if sys.platform != "win32":
        import resource

        for kind, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, _MOST_BYTES)):
            with suppress(ValueError, OSError):
                resource.setrlimit(kind, (most, most))
