"""Columns from SPSS and Stata files, with their value labels and missing codes."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, BinaryIO

import numpy as np
import pyreadstat

from engine.core.errors import InputError
from engine.core.limits import MAX_ROWS, MAX_UNPACKED_CELLS
from engine.files.tables.formats.typed import (
    TypedColumn,
    TypedTable,
    check_size,
    number_column,
    number_texts,
    text_column,
)
from engine.files.tables.options import OptionError, TableOptions


def read(file: BinaryIO, options: TableOptions, most_cells: int | None) -> TypedTable:
    # SPSS's missing codes are asked for, to leave out their labels. Stata's .a to .z come as gaps.
    is_spss = file.read(3) == b"$FL"
    reader: Any = pyreadstat.read_sav if is_spss else pyreadstat.read_dta
    reader = partial(reader, output_format="dict", encoding=options.encoding, user_missing=is_spss)

    def load(**how: object) -> Any:
        file.seek(0)
        try:
            return reader(file, **how)
        except (pyreadstat.ReadstatError, UnicodeError) as error:
            if not re.search("codec|encoding|character set", str(error)):
                raise
            raise OptionError(
                "encoding",
                f"The file's text is not in {options.encoding or 'the encoding that it declares'}. "
                "Choose the encoding that it was saved in (--encoding), such as cp1252.",
            ) from None

    _, head = load(metadataonly=True)
    width, promised = head.number_columns, head.number_rows or 0
    if not width:
        raise InputError("The file has no variables.")
    check_size(promised, width)
    # Some writers do not say how many rows there are.
    limit = min(MAX_ROWS, (most_cells or MAX_UNPACKED_CELLS) // width) + 1
    try:
        table, head = load(row_limit=limit)
    except OverflowError:
        # A date beyond the year 9999.
        table, head = load(row_limit=limit, disable_datetime_conversion=True)
    rows = len(next(iter(table.values())))
    check_size(rows, width)
    if rows < min(promised, limit):
        raise EOFError
    return TypedTable([_column(name, table.pop(name), head) for name in list(table)])


def _column(name: str, cells: Sequence[Any], head: Any) -> TypedColumn:
    spans = [(span["lo"], span["hi"]) for span in head.missing_ranges.get(name, ())]
    given = head.variable_value_labels.get(name, {})
    is_text = not set(map(type, cells)) <= {int, float, type(None)}
    labels = {
        code: str(label).strip()
        for code, label in given.items()
        if isinstance(code, str) == is_text
        and code == code
        and not any(low <= code <= high for low, high in spans)
    }
    if is_text:
        gaps = {None, "", *(low for low, _ in spans)}
        cells = ["" if cell in gaps else str(cell) for cell in cells]
        if not labels:
            return text_column(name, cells)
        return _categories(name, np.array(cells, object), {*cells} - {""}, labels)
    values = np.array(cells, float)
    for low, high in spans:
        values[(low <= values) & (values <= high)] = np.nan
    if labels:
        found = set(np.unique(values[~np.isnan(values)]).tolist())
        if _are_categories(found, labels, head.variable_measure.get(name)):
            return _categories(name, values, found, labels)
    is_single = head.readstat_variable_types.get(name) == "float"
    return number_column(name, values.astype(np.float32) if is_single else values)


def _are_categories(found: set[float], labels: Mapping[float, str], measure: str | None) -> bool:
    """A scale with only its ends named, or an age with "89 or older", is a measurement."""
    if found <= labels.keys():
        return measure != "scale" or max(labels) - min(labels) < len(labels)
    return measure == "nominal" and 3 * len(found - labels.keys()) < len(found)


def _categories(name: str, cells: Any, found: set[Any], labels: Mapping[Any, str]) -> TypedColumn:
    """In the order of the codes. Those that share a label stay apart."""
    codes = sorted(found | labels.keys())
    spelt = codes if isinstance(codes[0], str) else number_texts(np.array(codes, float))
    texts = [labels.get(code) or text for code, text in zip(codes, spelt, strict=True)]
    uses = Counter(texts)
    texts = [f"{t} ({code})" if uses[t] > 1 else t for t, code in zip(texts, spelt, strict=True)]
    place = {code: index for index, code in enumerate(codes)}
    places = np.array(list(map(place.get, cells.tolist())), float)
    return TypedColumn(name, places.tobytes(), texts, is_declared=True)
