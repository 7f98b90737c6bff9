"""Reading a table as a data set, and previewing what would be read."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.core.errors import InputError
from engine.core.limits import MAX_CATEGORIES
from engine.core.wording import listed, quoted
from engine.data.blanks import blank_notices
from engine.data.columns import points_of
from engine.data.dataset import Dataset
from engine.data.edits import Append, RenameColumns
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
    usable: tuple[bool, ...]
    rows: tuple[tuple[str, ...], ...]
    label: str | None
    features: tuple[str, ...]
    classes: tuple[str, ...]
    complete: bool
    problem: InputError | None


def read_table(
    path: Path, options: TableOptions = GUESS, like: Dataset | None = None, whole: bool = False
) -> Table:
    """With `like`, the features are read as that data's are, and labels are spelt as its classes.

    With `whole`, the data keep the columns and rows that they do not use.
    """
    with open_table(Path(path), options) as raw:
        return _table(raw, options, like, whole)


def read_text(text: str, options: TableOptions = GUESS) -> Table:
    return _table(text_table(text), options, None, whole=True)


def preview_table(path: Path, options: TableOptions = GUESS) -> Preview:
    """Guess from the top of the file alone, so that a huge one is as quick as a small one."""
    with open_table(Path(path), options, whole=False) as raw:
        scan = Scan(raw, options)
        scan.read(most_cells=_PREVIEW_CELLS)
    roles, problem = Roles(), None
    classes: list[str] = []
    try:
        roles.choose(scan.names, options)
    except InputError as error:
        problem = error
    try:
        label, features = roles.guess(scan)
        known, fills = options.classes or (), options.missing == "fill"
        selection = Selection(scan, features, label, known, None, roles.marked, fills)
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
        tuple(c.is_numeric or 1 < c.levels <= MAX_CATEGORIES for c in scan.columns.values()),
        tuple(tuple(map(scan.as_name, row)) for row in scan.first_rows),
        None if roles.label is None else scan.names[roles.label],
        tuple(scan.names[index] for index in roles.features or ()),
        tuple(classes),
        scan.complete,
        problem,
    )


def _table(raw: RawTable, options: TableOptions, like: Dataset | None, whole: bool) -> Table:
    scan, roles = Scan(raw, options), Roles()
    roles.choose(scan.names, options)
    scan.read(None if whole else roles.wanted(), check=lambda: roles.check_early(scan))
    label, features = roles.guess(scan)
    known = options.classes or (like.class_names if like else ())
    variables = like.encoding.variables if like else None
    fills = like.fills if like else options.missing == "fill"
    selection = Selection(scan, features, label, known, variables, roles.marked, fills)
    selection.require_rows()
    classes, order_known, labels = selection.classes()
    if like is None:
        table = selection.table(label, classes if order_known else (), whole)
        data = points_of(table, fills, styled(classes))
    else:
        names = tuple(scan.names[index] for index in features)
        data = replace(like.subset(np.empty(0, int)), classes=styled(classes), table=None)
        data = replace(data, sources=None, label_name=scan.names[label])
        data = Append(selection.usable_points(like.encoding), labels).apply(data)[0]
        data = RenameColumns(names, data.label_name).apply(data)[0]
    of_rows = blank_notices(data)
    notices = [
        *of_rows,
        *(n for n in selection.notices(roles.unused) if not of_rows or n.kind != "rows-skipped"),
    ]
    first, counts = labels[0], data.counts
    is_alone = counts[first] == 1 and (counts == 1).sum() == 1 and (counts > 1).sum() > 1
    is_headless = options.header is None and scan.layout.header is None
    if is_headless and selection.usable[0] and is_alone and is_word(classes[first]):
        text = (
            f"The first row was read as data, but no other row has its class "
            f"{quoted(classes[first])}. If it names the columns, say so (--header)."
        )
        notices.append(Notice("header-guessed", text))
    if roles.doubtful or roles.rivals:
        rivals = listed([scan.names[index] for index in roles.rivals])
        text = (
            f"The label column is a guess: {quoted(data.label_name)}. Another can be chosen "
            f"(--label){rivals and f', such as {rivals}'}."
        )
        notices.append(Notice("label-guessed", text))
    data = replace(data, order_known=order_known)
    is_plain = len(scan.names) == len(features) + 1 and not (
        notices or data.encoding.has_categories
    )
    if not whole or (is_plain and not (fills or options.blanks)):
        data = replace(data, table=None, sources=None)
    return Table(data, len(scan.lines) - len(data), tuple(notices), roles.doubtful)
