"""Reading a table as a data set, and previewing what would be read."""

from dataclasses import dataclass, replace
from pathlib import Path

from engine.core.errors import InputError
from engine.core.limits import MAX_CATEGORIES
from engine.core.wording import listed, quoted
from engine.data.blanks import blank_notices
from engine.data.columns import points_of
from engine.data.dataset import Dataset
from engine.data.notices import Notice
from engine.data.styles import styled
from engine.files.tables.cells import is_word
from engine.files.tables.formats.opening import open_table, text_table
from engine.files.tables.formats.raw import RawTable
from engine.files.tables.meaning.roles import Roles
from engine.files.tables.meaning.selection import Selection
from engine.files.tables.options import GUESS, TableOptions
from engine.files.tables.structure.scan import Scan

_PREVIEW_CELLS = 200_000


@dataclass(frozen=True)
class Table:
    """`needs_review` is true if the label column was guessed and the guess is doubtful."""

    data: Dataset
    skipped_rows: int
    notices: tuple[Notice, ...]
    needs_review: bool


@dataclass(frozen=True)
class Preview:
    """The top of a table, or all of it if `complete`.

    `problem` is what is wrong with its label, features or numbers. `usable` columns can be
    features.
    """

    sheets: tuple[str, ...]
    sheet: str | None
    has_header: bool
    columns: tuple[str, ...]
    numeric: tuple[bool, ...]
    usable: tuple[bool, ...]
    rows: tuple[tuple[str, ...], ...]
    label: str | None
    features: tuple[str, ...]
    classes: tuple[str, ...]
    complete: bool
    problem: InputError | None


def read_table(path: Path, options: TableOptions = GUESS, whole: bool = False) -> Table:
    """With `whole`, the data keep the columns and rows that they do not use."""
    with open_table(path, options) as raw:
        return _table(raw, options, whole)


def read_text(text: str, options: TableOptions = GUESS) -> Table:
    return _table(text_table(text), options, whole=True)


def preview_table(path: Path, options: TableOptions = GUESS) -> Preview:
    """Guess from the top of the file alone, so that a huge one is as quick as a small one."""
    with open_table(path, options, whole=False) as raw:
        scan = Scan(raw, options)
        scan.read(most_cells=_PREVIEW_CELLS)
    roles, problem = Roles(), None
    classes: list[str] = []
    try:
        roles.choose(scan.names, options)
    except InputError as error:
        problem = error
    try:
        selection = _selection(scan, roles)
        if scan.complete:
            selection.require_rows()
        classes, _, _ = selection.classes()
    except InputError as error:
        problem = problem or error
    return Preview(
        raw.sheets,
        raw.sheet,
        scan.layout.header is not None,
        scan.names,
        tuple(c.is_numeric for c in scan.columns.values()),
        tuple(c.is_numeric or 1 < c.levels <= MAX_CATEGORIES for c in scan.columns.values()),
        tuple(tuple(map(scan.as_name, row)) for row in scan.first_rows),
        None if roles.label is None else scan.names[roles.label],
        tuple(scan.names[index] for index in roles.features or ()),
        tuple(classes),
        scan.complete,
        problem,
    )


def _table(raw: RawTable, options: TableOptions, whole: bool) -> Table:
    scan, roles = Scan(raw, options), Roles()
    roles.choose(scan.names, options)
    scan.read(None if whole else roles.wanted(), check=lambda: roles.check_early(scan))
    selection = _selection(scan, roles)
    selection.require_rows()
    classes, order_known, _ = selection.classes()
    table, fills = selection.table(classes if order_known else (), whole), options.missing == "fill"
    data = replace(points_of(table, fills, styled(classes)), order_known=order_known)
    notices = [*blank_notices(data), *selection.notices(roles.unused)]
    if options.header is None and scan.layout.header is None and selection.usable[0]:
        notices += _about_first_row(data)
    if roles.doubtful or roles.rivals:
        rivals = listed([scan.names[index] for index in roles.rivals])
        text = (
            f"The label column is a guess: {quoted(data.label_name)}. Another can be chosen "
            f"(--label){rivals and f', such as {rivals}'}."
        )
        notices.append(Notice("label-guessed", text))
    is_plain = len(scan.names) == len(table.features) + 1 and not (
        notices or data.encoding.has_categories
    )
    if not whole or (is_plain and not (fills or options.blanks)):
        data = replace(data, table=None, sources=None)
    return Table(data, len(scan.lines) - len(data), tuple(notices), roles.doubtful)


def _selection(scan: Scan, roles: Roles) -> Selection:
    label, features = roles.guess(scan)
    known, fills = scan.options.classes or (), scan.options.missing == "fill"
    return Selection(scan, features, label, known, marked=roles.marked, fills=fills)


def _about_first_row(data: Dataset) -> list[Notice]:
    """In a table without a header, a first row with a class of its own may be one after all."""
    first, counts = data.labels[0], data.counts
    is_alone = counts[first] == 1 and (counts == 1).sum() == 1 and (counts > 1).sum() > 1
    if not (is_alone and is_word(name := data.class_names[first])):
        return []
    text = (
        f"The first row was read as data, but no other row has its class {quoted(name)}. "
        "If it names the columns, say so (--header)."
    )
    return [Notice("header-guessed", text)]
