"""A project's whole table: what each column is, and blocks of cells in place of points."""

from collections.abc import Iterable, Iterator
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from engine.core.limits import MAX_CATEGORIES, MAX_MAGNITUDE
from engine.data.columns import points_of
from engine.data.dataset import Dataset
from engine.data.encoding import Encoding, Variable
from engine.data.table import TableColumn, WholeTable, split_cells
from engine.files.stored import Head, RawBlock, Record, Ticket, check_count, require

_Number = Annotated[float, Meta(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]


class StoredColumn(Record, frozen=True, omit_defaults=True):
    """`categories` are a feature's, as they are in use."""

    name: str
    categorical: bool = False
    categories: Annotated[tuple[str, ...], Meta(max_length=MAX_CATEGORIES)] = ()
    order: tuple[str, ...] = ()
    blanks: tuple[str, ...] = ()
    doubt: str = ""


class CellBlock(Record, frozen=True):
    """`cells` has a list for each column."""

    cells: list[list[_Number | str | None]]
    tickets: list[Ticket]


def needs_table(data: Dataset) -> bool:
    is_plain = data.encoding == Encoding.of_numbers(data.features) and not data.fills
    return data.table is not None or not is_plain


def stored_columns(table: WholeTable, encoding: Encoding) -> tuple[StoredColumn, ...]:
    in_use = {variable.name: variable.categories for variable in encoding.variables}
    return tuple(
        StoredColumn(c.name, c.is_categorical, in_use.get(c.name, ()), c.order, c.blanks, c.doubt)
        for c in table.columns
    )


def cell_blocks(table: WholeTable, parts: Iterable[slice]) -> Iterator[CellBlock]:
    assert table.tickets is not None
    for rows in parts:
        cells = [column.cells(rows) for column in table.columns]
        yield CellBlock(cells, table.tickets[rows].tolist())


def table_data(
    head: Head, stored: tuple[StoredColumn, ...], raw_blocks: Iterable[RawBlock], fills: bool
) -> Dataset:
    names, used = [column.name for column in stored], (*head.features, head.label)
    require(len(set(names)) == len(names), "columns share a name")
    require(len({*used} & {*names}) == len(used), "each feature and the label must be a column")
    *features, label = map(names.index, used)
    variables = [Variable(c.name, c.categories, c.blanks) for c in (stored[i] for i in features)]
    require(all(len(v.categories) != 1 for v in variables), "a feature has one category")
    columns, tickets = _read(stored, raw_blocks)
    table = WholeTable(columns, tuple(features), label, np.array(tickets, np.uint32))
    return points_of(table, fills, head.class_styles(), Encoding(tuple(variables)))


def _read(
    stored: tuple[StoredColumn, ...], raw_blocks: Iterable[RawBlock]
) -> tuple[tuple[TableColumn, ...], list[int]]:
    places: list[dict[str, int]] = [{} for _ in stored]
    parts = [[split_cells([], {})] for _ in stored]
    tickets: list[int] = []
    for raw in raw_blocks:
        block = msgspec.json.decode(raw, type=CellBlock)
        sizes = list(map(len, block.cells))
        require(sizes == [len(block.tickets)] * len(stored), "a block has the wrong shape")
        tickets += block.tickets
        check_count(len(tickets))
        for cells, known, part in zip(block.cells, places, parts, strict=True):
            part.append(split_cells(cells, known))
    columns = []
    for c, known, part in zip(stored, places, parts, strict=True):
        numbers, codes = map(np.concatenate, zip(*part, strict=True))
        kind = c.categorical, c.order, c.blanks, c.doubt
        columns.append(TableColumn(c.name, numbers, codes, [*known], *kind))
    return tuple(columns), tickets
