"""Rows from one sheet of an xlsx, xls or ods workbook.

Calamine allocates the whole rectangle around a sheet's values, so a tiny file with one far-away
cell could take all the memory there is. A zipped workbook is therefore measured first.
"""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from xml.parsers import expat
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from engine.errors import InputError
from engine.files.tables.formats.raw import Chunk, RawTable, Stored
from engine.files.tables.options import OptionError, resolve
from engine.jobs import progress
from engine.limits import MAX_UNPACKED_WORKBOOK_BYTES

_CELLS_PER_CHUNK = 20_000
_DAMAGE = (CalamineError, BadZipFile, ExpatError, zlib.error, EOFError, KeyError, ValueError)
# Calamine takes 32 bytes a cell.
MAX_SHEET_CELLS = MAX_UNPACKED_WORKBOOK_BYTES // 32

_CHUNK_BYTES = 1 << 18
# The reference of a cell that has contents; one that has only a style closes itself.
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]+)(\d+)["'][^>]*(?<!/)>(?!</)""")


def workbook_rows(path: Path, wanted: str | None) -> RawTable:
    progress("Opening the workbook")
    try:
        is_xlsx = check_archive(path)
        # Given a path, calamine would trust its extension.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            names = tuple(sheet.name for sheet in sheets)
            visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
            try:
                choices = [names[resolve(wanted, names, "sheet", "sheet")]] if wanted else visible
                for name in choices:
                    if is_xlsx:
                        check_xlsx_sheet(path, name)
                    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                    check_extent(sheet.height, sheet.width)
                    if sheet.height:
                        return RawTable(_chunks(sheet), sheets=names, sheet=name)
                raise OptionError("sheet", f"The {'sheet' if wanted else 'workbook'} is empty.")
            except OptionError as error:
                error.sheets = names
                raise
    except PasswordError:
        raise InputError(f"{path.name} has a password. Save a copy without one.") from None
    except (*_DAMAGE, RuntimeError) as error:
        raise InputError(
            f"{path.name} is damaged, or is not an xlsx, xls or ods workbook."
        ) from error


def _chunks(sheet: CalamineSheet) -> Iterator[Chunk]:
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    first = 1
    while run := list(islice(rows, 1 + _CELLS_PER_CHUNK // sheet.width)):
        progress("Reading the table", first / (sheet.total_height + 2))
        texts = [[cell if type(cell) is str else _text(cell) for cell in row] for row in run]
        yield Chunk(range(first, first + len(run)), texts)
        first += len(run)


def _text(cell: object) -> str:
    if type(cell) is float:
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e16 else Stored(cell)
    if type(cell) is bool:
        return str(cell).upper()
    return str(getattr(cell, "value", cell))


def check_extent(rows: int, columns: int) -> None:
    if rows * columns > MAX_SHEET_CELLS:
        raise OptionError(
            "sheet",
            f"The sheet spans {rows:,} rows by {columns:,} columns, and the limit is "
            f"{MAX_SHEET_CELLS:,} cells. Delete any stray cells far from the table, "
            "or save it as CSV.",
        )


def check_archive(path: Path) -> bool:
    """Refuse an archive that is too large to open, and say whether it is an xlsx workbook."""
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > MAX_UNPACKED_WORKBOOK_BYTES:
            raise InputError(
                f"{path.name} unpacks to {size >> 20:,} MiB, and the limit is "
                f"{MAX_UNPACKED_WORKBOOK_BYTES >> 20} MiB. Save the sheet as CSV."
            )
        if "content.xml" not in archive.namelist():
            _member(archive, "workbook.xml")
            return True
        # All the sheets of an ods file are loaded at once.
        _parse(archive, "content.xml", _OdsExtent().element)
        return False


def check_xlsx_sheet(path: Path, name: str) -> None:
    with ZipFile(path) as archive:
        links: dict[str | None, str] = {}
        targets: dict[str | None, str] = {}

        def element(tag: str, attributes: dict[str, str]) -> None:
            if tag == "sheet":
                links[attributes.get("name")] = attributes["id"]
            elif tag == "Relationship":
                targets[attributes.get("Id")] = attributes["Target"]

        for member in ("workbook.xml", "workbook.xml.rels"):
            _parse(archive, _member(archive, member), element)
        rows = columns = 0
        carried = b""
        for chunk in _unpacked(archive, _member(archive, targets[links[name]])):
            if cells := _FILLED_CELL.findall(carried + chunk):
                letters, digits = zip(*cells, strict=True)
                rows = max(rows, *map(int, set(digits)))
                columns = max(columns, *map(_column_number, set(letters)))
                check_extent(rows, columns)
            carried = chunk[-256:]


class _OdsExtent:
    """Follows the rows and cells of an ods file, each of which may stand for many."""

    def __init__(self) -> None:
        self.row = self.column = self.widest = self.earlier = self.deepest = 0

    def element(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table":
            self.earlier += self.deepest * self.widest
            self.row = self.widest = self.deepest = 0
        elif tag == "table-row":
            self.row += int(attributes.get("number-rows-repeated", 1))
            self.column = 0
        elif tag in ("table-cell", "covered-table-cell"):
            self.column += int(attributes.get("number-columns-repeated", 1))
            if "value-type" in attributes or "formula" in attributes:
                self.deepest, self.widest = self.row, max(self.widest, self.column)
                check_extent(self.deepest + self.earlier // self.widest, self.widest)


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
