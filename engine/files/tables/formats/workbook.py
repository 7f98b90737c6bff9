"""Rows from one sheet of an xlsx, xls or ods workbook.

Calamine allocates the whole rectangle around a sheet's values, so a tiny file with one far-away
cell could take all the memory there is. A zipped workbook is therefore measured first.
"""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile, is_zipfile

import python_calamine as calamine

from engine.core.errors import InputError
from engine.core.jobs import progress
from engine.core.limits import MAX_UNPACKED_WORKBOOK_BYTES
from engine.core.wording import quoted
from engine.files.tables.cells import is_number
from engine.files.tables.formats.raw import RawTable, Row, WorkbookNumber, in_chunks
from engine.files.tables.options import OptionError, resolve

# A merged cell's first row and column, and its last row, all from 0.
_Merge = tuple[int, int, int]
_DAMAGE = (BadZipFile, expat.ExpatError, zlib.error, EOFError, KeyError, ValueError, RuntimeError)
# Calamine takes 32 bytes a cell.
MAX_SHEET_CELLS = MAX_UNPACKED_WORKBOOK_BYTES // 32

_CHUNK_BYTES = 1 << 18
# The reference of a cell that has contents; one that has only a style closes itself.
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]+)(\d+)["'][^<>]{0,999}+(?<!/)>(?!</)""")


@contextmanager
def open_workbook(path: Path, wanted: str | None) -> Iterator[RawTable]:
    """Errors carry the names of the sheets, since the table may well be on another."""
    progress("Opening the workbook")
    names: tuple[str, ...] = ()
    try:
        is_xlsx, ods_merges = _check_archive(path)
        # Given a path, calamine would trust its extension.
        with path.open("rb") as file, calamine.CalamineWorkbook.from_filelike(file) as book:
            sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
            names = tuple(sheet.name for sheet in sheets)
            visible = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
            for name in [names[resolve(wanted, names, "sheet", "sheet")]] if wanted else visible:
                has_merges = _check_xlsx_sheet(path, name) if is_xlsx else not ods_merges
                sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
                _check_extent(sheet.height, sheet.width)
                if sheet.height:
                    break
            else:
                raise OptionError("sheet", f"The {'sheet' if wanted else 'workbook'} is empty.")
    except OptionError as error:
        raise OptionError(error.option, str(error), names) from None
    except calamine.PasswordError:
        raise InputError(f"{path.name} has a password. Save a copy without one.") from None
    except (calamine.CalamineError, *_DAMAGE) as error:
        message = f"{path.name} is damaged, or is not an xlsx, xls or ods workbook."
        raise InputError(message) from error
    ranges = sheet.merged_cell_ranges if has_merges else []
    merges = ods_merges.get(name, [(*a, b[0]) for a, b in ranges])
    try:
        yield RawTable(in_chunks(_rows(sheet, merges), sheet.width), sheets=names, sheet=name)
    except InputError as error:
        others = " The workbook has other sheets (--sheet)." if len(names) > 1 else ""
        message = f"Sheet {quoted(name)}: {error}{others}"
        raise OptionError(getattr(error, "option", "sheet"), message, names) from None


def _rows(sheet: calamine.CalamineSheet, merges: list[_Merge]) -> Iterator[tuple[int, Row]]:
    """Calamine gives the empty rows above the values, but not the empty columns before them."""
    left = (sheet.start or (0, 0))[1]
    waiting = sorted((m for m in merges if 0 <= m[1] - left < sheet.width), reverse=True)
    merged: list[tuple[int, int, str]] = []
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for index, cells in enumerate(rows):
        if not index % 100:
            progress("Reading the table", index / (sheet.total_height + 2))
        row = [cell if type(cell) is str else _text(cell) for cell in cells]
        # A merged cell counts for each row of numbers beside it. Titles and notes count once.
        merged = [merge for merge in merged if merge[1] >= index]
        if merged and any(map(is_number, row)):
            for column, _, text in merged:
                row[column] = text
        while waiting and waiting[-1][0] <= index:
            _, column, last = waiting.pop()
            merged.append((column - left, last, row[column - left]))
        yield index + 1, row


def _text(cell: object) -> str:
    if type(cell) is float:
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e16 else WorkbookNumber(cell)
    if type(cell) is bool:
        return str(cell).upper()
    return str(getattr(cell, "value", cell))


def _check_extent(rows: int, columns: int) -> None:
    if rows * columns > MAX_SHEET_CELLS:
        raise OptionError(
            "sheet",
            f"The sheet spans {rows:,} rows by {columns:,} columns, and the limit is "
            f"{MAX_SHEET_CELLS:,} cells. Delete any stray cells far from the table, "
            "or save it as CSV.",
        )


def _check_archive(path: Path) -> tuple[bool, dict[str, list[_Merge]]]:
    """Refuse what is too large. Give whether it is xlsx, and the merges of each ods sheet."""
    if not is_zipfile(path):
        return False, {}
    with ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > MAX_UNPACKED_WORKBOOK_BYTES:
            raise InputError(
                f"{path.name} unpacks to {size >> 20:,} MiB, and the limit is "
                f"{MAX_UNPACKED_WORKBOOK_BYTES >> 20} MiB. Save the sheet as CSV."
            )
        if "content.xml" not in archive.namelist():
            _member(archive, "workbook.xml")
            return True, {}
        # All the sheets of an ods file are loaded at once.
        _parse(archive, "content.xml", (sheets := _OdsSheets()).element)
        return False, sheets.merges


def _check_xlsx_sheet(path: Path, name: str) -> bool:
    """Also say whether it has merged cells, which cost calamine a second pass."""
    with ZipFile(path) as archive:
        found: list[dict[str, str]] = []
        for member in ("workbook.xml", "workbook.xml.rels"):
            _parse(archive, _member(archive, member), lambda _, element: found.append(element))
        link = {e.get("name"): e["id"] for e in found if "id" in e}[name]
        target = {e.get("Id"): e["Target"] for e in found if "Target" in e}[link]
        rows, columns, carried, has_merges = 0, 0, b"", False
        for chunk in _unpacked(archive, _member(archive, target)):
            if cells := _FILLED_CELL.findall(carried + chunk):
                letters, digits = zip(*cells, strict=True)
                rows = max(rows, *map(int, set(digits)))
                columns = max(columns, *map(_column_number, set(letters)))
                _check_extent(rows, columns)
            has_merges |= b"mergeCell" in carried + chunk
            carried = chunk[-256:]
        return has_merges


class _OdsSheets:
    """Follows the rows and cells of an ods file, each of which may stand for many."""

    def __init__(self) -> None:
        self.row = self.column = self.widest = self.earlier = self.deepest = 0
        # Calamine does not give these for ods.
        self.merges: dict[str, list[_Merge]] = {}
        self.sheet = ""

    def element(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table":
            self.earlier += self.deepest * self.widest
            self.row = self.widest = self.deepest = 0
            self.sheet = attributes.get("name", "")
            self.merges[self.sheet] = []
        elif tag == "table-row":
            self.row += int(attributes.get("number-rows-repeated", 1))
            self.column = 0
        elif tag in ("table-cell", "covered-table-cell"):
            if (span := int(attributes.get("number-rows-spanned", 1))) > 1:
                self.merges[self.sheet].append((self.row - 1, self.column, self.row + span - 2))
            self.column += int(attributes.get("number-columns-repeated", 1))
            if "value-type" in attributes or "formula" in attributes:
                self.deepest, self.widest = self.row, max(self.widest, self.column)
                _check_extent(self.deepest + self.earlier // self.widest, self.widest)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def _member(archive: ZipFile, ending: str) -> str:
    ending = "/" + ending.lstrip("/").lower()
    for name in archive.namelist():
        if ("/" + name.replace("\\", "/").lower()).endswith(ending):
            return name
    raise KeyError(ending)


def _unpacked(archive: ZipFile, member: str) -> Iterator[bytes]:
    with archive.open(member) as file:
        while chunk := file.read(_CHUNK_BYTES):
            progress("Opening the workbook", file.tell() / archive.getinfo(member).file_size)
            yield chunk


def _parse(archive: ZipFile, member: str, element: Callable[[str, dict[str, str]], None]) -> None:
    """Call `element` with each tag and its attributes, less their namespace prefixes."""
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: element(
        tag.rpartition(":")[2], {key.rpartition(":")[2]: v for key, v in attributes.items()}
    )
    for chunk in _unpacked(archive, member):
        parser.Parse(chunk)
