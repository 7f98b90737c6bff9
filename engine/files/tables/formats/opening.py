"""Opening a file or pasted text as rows, whatever its extension says."""

import io
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO, TextIO

from engine.core.errors import InputError
from engine.core.jobs import checkpoint, progress
from engine.core.limits import MAX_FILE_BYTES, MAX_ROWS
from engine.core.wording import quoted
from engine.files.kinds import opened
from engine.files.tables.formats.arff import arff_rows, is_arff
from engine.files.tables.formats.binary import binary_kind, binary_rows
from engine.files.tables.formats.delimited import delimited_rows, verbatim_rows
from engine.files.tables.formats.libsvm import is_libsvm, libsvm_rows
from engine.files.tables.formats.raw import TOO_MANY_ROWS, RawTable
from engine.files.tables.options import GUESS, OptionError, TableOptions
from engine.files.tables.writing import is_our_own

_RUN_CHARACTERS = 1 << 17
# Each run costs a little for every column, so a wide table gets longer runs.
_RUN_LINES, _LONGEST_RUN = 200, 1 << 20
_LONGEST_LINE = 1 << 19
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_MARKUP = re.compile(r"""\s*(?:<(?:\?xml|!doctype|html|table)|[\[{]\s*["\[{])""", re.I)
_NEITHER_DIGIT_NOR_BREAK = bytes(set(range(256)) - set(b"0123456789\r\n"))
_ROOM_FOR_TITLES = 1000


@contextmanager
def open_table(path: Path, options: TableOptions, whole: bool = True) -> Iterator[RawTable]:
    """`whole` says that all of the rows will be read, so too many are refused at once."""
    with opened(path) as file:
        size = max(path.stat().st_size, 1)
        if size > MAX_FILE_BYTES:
            limit = f"{MAX_FILE_BYTES >> 20:,} MiB"
            raise InputError(f"{path.name} is larger than {limit}, which is the limit.")
        start = file.read(4096)
        if start.startswith(_WORKBOOK_SIGNATURES):
            from engine.files.tables.formats.workbook import open_workbook

            with open_workbook(path, options.sheet) as raw:
                yield raw
            return
        if kind := binary_kind(path, start):
            yield binary_rows(path, kind, options, whole)
            return
        if whole and size > 2 * MAX_ROWS:
            _check_row_count(file)
        file.seek(0)
        try:
            with _decoded(file, options.encoding) as text:
                yield _text_rows(_runs(text, lambda: file.tell() / size), path.name, options)
        except UnicodeError as error:
            raise _undecodable(path.name, start, options.encoding, error) from None


def text_table(text: str) -> RawTable:
    stream = io.StringIO(text, newline="")
    try:
        return _text_rows(_runs(stream, lambda: stream.tell() / len(text)), "The pasted text")
    except UnicodeError:
        raise InputError("The pasted text is not a table.") from None


def _check_row_count(file: BinaryIO) -> None:
    def exceeds(count: Callable[[bytes], int]) -> bool:
        file.seek(0)
        lines = 0
        while chunk := file.read(1 << 20):
            checkpoint()
            lines += count(chunk)
            if lines > MAX_ROWS + _ROOM_FOR_TITLES:
                return True
        return False

    # The second count is slower, but leaves out empty rows.
    if exceeds(lambda chunk: chunk.count(b"\n") or chunk.count(b"\r")) and exceeds(
        lambda chunk: len(chunk.translate(None, _NEITHER_DIGIT_NOR_BREAK).split()) - 1
    ):
        raise InputError(TOO_MANY_ROWS)


def _decoded(file: BinaryIO, encoding: str | None) -> TextIO:
    try:
        return io.TextIOWrapper(file, encoding or "utf-8", newline="")
    except (LookupError, ValueError):
        message = f"There is no encoding {quoted(encoding or '')}. Common ones are utf-8, utf-16"
        raise OptionError("encoding", f"{message} and cp1252.") from None


def _is_binary(start: bytes) -> bool:
    """Text in two bytes a letter has control bytes too, but a mark before it or few kinds."""
    if start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return False
    return start.startswith(b"%PDF") or len(set(_CONTROL.findall(start.decode("latin-1")))) > 2


def _undecodable(name: str, start: bytes, encoding: str | None, error: UnicodeError) -> InputError:
    if _is_binary(start):
        formats = "CSV or other text, ARFF, xlsx, xls, ods, mat, sav or dta"
        return InputError(f"{name} is a binary file, not a table. Save the table as {formats}.")
    where = ""
    if isinstance(error, UnicodeDecodeError):
        near = error.object[max(0, error.start - 12) : error.end + 12].replace(b"\0", b"")
        where = f" (near {quoted(near.decode('ascii', 'replace'))})"
    return OptionError(
        "encoding",
        f"{name} is not {(encoding or 'utf-8').upper()} text{where}. If it is a table, choose the "
        "encoding that it was saved in (--encoding): cp1252 is usual for CSV from Western "
        "European Windows, and utf-16 for a spreadsheet's Unicode text.",
    )


def _runs(text: TextIO, done: Callable[[], float]) -> Iterator[list[str]]:
    """Whole lines, a few milliseconds' worth at a time."""
    size = _RUN_CHARACTERS
    while run := text.read(size):
        progress("Reading the table", done())
        ending = text.readline(_LONGEST_LINE)
        if len(ending) == _LONGEST_LINE:
            raise InputError(f"This is not a table: a line has over {_LONGEST_LINE:,} characters.")
        lines = io.StringIO(run + ending, newline="").readlines()
        size = min(max(_RUN_CHARACTERS, _RUN_LINES * len(run) // len(lines)), _LONGEST_RUN)
        yield lines


def _text_rows(runs: Iterator[list[str]], name: str, options: TableOptions = GUESS) -> RawTable:
    head = next(runs, [])
    if not head:
        raise InputError(f"{name} is empty.")
    is_verbatim, head[0] = is_our_own(head), head[0].lstrip("\ufeff")
    if is_verbatim:
        return verbatim_rows(chain([head], runs))
    start = "".join(head[:200])[:4096]
    if len(_CONTROL.findall(start)) > len(start) / 16:
        raise UnicodeError
    if _MARKUP.match(start):
        raise InputError(f"{name} is JSON, XML or HTML, not a table. Save the table as CSV.")
    if is_libsvm(head):
        return libsvm_rows(chain([head], runs), options)
    return arff_rows(chain([head], runs)) if is_arff(head) else delimited_rows(head, runs)
