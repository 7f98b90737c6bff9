"""Columns from a MATLAB file. Variables with the same number of rows make up a sheet."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, cast

import numpy as np
from scipy.io import loadmat, whosmat
from scipy.sparse import csc_array, issparse

from engine.core.errors import InputError
from engine.core.limits import MAX_UNPACKED_CELLS
from engine.core.wording import joined
from engine.files.tables.formats.typed import (
    TypedColumn,
    TypedTable,
    check_size,
    number_column,
    text_column,
)
from engine.files.tables.options import OptionError, TableOptions, resolve


def read(file: Any, options: TableOptions, most_cells: int | None) -> TypedTable:
    # Listing fails on MATLAB's own objects, which loading passes over.
    with suppress(TypeError):
        sizes = [math.prod(shape) for _, shape, _ in whosmat(file)]
        if sum(sizes) > MAX_UNPACKED_CELLS:
            limit = f"{MAX_UNPACKED_CELLS:,} cells, which is the limit"
            raise InputError(f"The variables have over {limit}. Save only those that are needed.")
    file.seek(0)
    by_rows: dict[int, dict[str, Any]] = {}
    for name, value in loadmat(file).items():
        for title, matrix in () if name.startswith("__") else _matrices(name, value):
            by_rows.setdefault(matrix.shape[0], {})[title] = matrix
    if not by_rows:
        raise InputError(
            "The file has no matrix of numbers or list of texts. MATLAB's table, string and "
            "categorical types cannot be read: use writetable, or cellstr."
        )
    # One lone vector, such as a grid for plotting, is no table however long it is.
    groups = sorted(by_rows.values(), key=lambda g: (_width(g) < 2, -_width(g) * _height(g)))
    sheets = tuple(joined(list(group), len(group)) for group in groups)
    try:
        index = resolve(options.sheet, sheets, "sheet", "sheet") if options.sheet else 0
        check_size(_height(groups[index]), _width(groups[index]))
    except InputError as error:
        raise OptionError("sheet", str(error), sheets) from None
    rows = slice(most_cells and most_cells // _width(groups[index]))
    columns = [c for name, matrix in groups[index].items() for c in _columns(name, matrix, rows)]
    return TypedTable(columns, sheets, sheets[index])


def _height(group: dict[str, Any]) -> int:
    return int(next(iter(group.values())).shape[0])


def _width(group: dict[str, Any]) -> int:
    return sum(matrix.shape[1] for matrix in group.values())


def _matrices(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """The variable if it can be columns, or the fields of a struct that can."""
    if issparse(value):
        value = csc_array(cast(Any, value))
        value.check_format()
    elif type(value) is not np.ndarray:
        return
    elif value.dtype.names:
        for field in value.dtype.names if value.size == 1 else ():
            yield from _matrices(f"{name}.{field}", value[field].item())
        return
    elif value.dtype.kind == "U" and value.ndim == 1:
        value = value[:, None]
    if value.ndim != 2 or math.prod(value.shape) < 2 or value.dtype.kind not in "biufUO":
        return
    if value.dtype.kind != "O" or all(map(_is_single, value.flat)):
        yield name, value.T if value.shape[0] == 1 else value


def _is_single(cell: Any) -> bool:
    return type(cell) is np.ndarray and cell.size <= 1 and cell.dtype.kind in "biufU"


def _columns(name: str, matrix: Any, rows: slice) -> Iterator[TypedColumn]:
    matrix = (matrix.toarray() if isinstance(matrix, csc_array) else matrix)[rows]
    stem = name + "_" * name[-1].isdigit()
    for number, values in enumerate(matrix.T, 1):
        title = name if matrix.shape[1] == 1 else f"{stem}{number}"
        if values.dtype.kind in "UO":
            yield text_column(title, [str(cell.item()) if cell.size else "" for cell in values])
        else:
            yield number_column(title, values)
