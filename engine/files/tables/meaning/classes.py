"""From the texts of the label column to classes."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from engine.arrays import Bools, Ints
from engine.files.tables.cells import NO_LABEL, parse_number, tidied
from engine.files.tables.options import OptionError
from engine.files.tables.structure.columns import MOST_TEXTS, Column
from engine.files.tables.structure.scan import Scan
from engine.limits import MAX_CLASSES
from engine.wording import listed, quoted

# How pandas and numpy write a whole number that was held as a float.
_WHOLE_FLOAT = re.compile(r"-?(?:0|[1-9]\d{0,14})[.,]0+|-?\d(?:[.,]\d+)?[eE]\+0?(?:0\d|1[0-4])")
# What SAS, Stata, MySQL and typists put for a gap. Only among numbers are they not classes.
_GAP_MARKS = frozenset({".", "\\N", "-", "--", "–", "—"})


def check_label(column: Column) -> None:
    """Refuse a label column as soon as it is hopeless."""
    if column.texts is None:
        raise _too_many(column, f"over {MOST_TEXTS:,}")


def _too_many(column: Column, count: str) -> OptionError:
    return OptionError(
        "label",
        f"The label column {quoted(column.name)} has {count} different values, and the limit is "
        f"{MAX_CLASSES} classes. Choose another label column (--label).",
    )


def label_names(scan: Scan, column: Column, known: Sequence[str]) -> list[str | None]:
    """The class that each of the column's texts stands for, spelt as in `known` if it is there."""
    check_label(column)
    texts = list(column.texts or ())
    used = np.bincount(column.codes, minlength=len(texts))
    names = [
        scan.as_name(text) if count and (_is_given(scan, text) or text in known) else None
        for text, count in zip(texts, used, strict=True)
    ]
    if scan.raw.verbatim:
        return names
    rest = {name for name in names if name and name not in _GAP_MARKS}
    if len(rest) > 1 and all(map(parse_number, rest)):
        names = [name if name in rest or name in known else None for name in names]
    spellings = {_whole(tidied(name)): name for name in known} | {name: name for name in known}
    numbers = [parse_number(name) for name in names if name is not None]
    all_whole = all(number and number.value.is_integer() for number in numbers)

    def spelt(name: str) -> str:
        whole = _whole(name)
        return spellings.get(name) or spellings.get(whole) or (whole if all_whole else name)

    return [name and spelt(name) for name in names]


def _is_given(scan: Scan, text: str) -> bool:
    return bool(text) if scan.raw.verbatim else tidied(text) not in NO_LABEL


def _whole(name: str) -> str:
    if _WHOLE_FLOAT.fullmatch(name) and (value := float(name.replace(",", "."))).is_integer():
        return str(int(value))
    return name


def default_order(names: Iterable[str]) -> list[str]:
    alphabetical = sorted(names, key=lambda name: (name.casefold(), name))
    values = {name: number.value for name in alphabetical if (number := parse_number(name))}
    if len(values) < len(alphabetical):
        return alphabetical
    return sorted(alphabetical, key=values.__getitem__)


def classes_and_labels(
    column: Column, names: Sequence[str | None], kept: Bools, order: Sequence[str] | None
) -> tuple[list[str], Ints]:
    """The classes in order, and the index of its class for each row that is `kept`."""
    codes = column.codes[kept]
    counts = np.bincount(codes, minlength=len(names))
    present = {name for name, count in zip(names, counts, strict=True) if count and name}
    if len(present) > MAX_CLASSES:
        raise _too_many(column, f"{len(present):,}")
    classes = default_order(present) if order is None else _checked_order(order, present)
    indices = np.array([classes.index(name) if name in present else 0 for name in names], np.int8)
    return classes, indices[codes]


def _checked_order(order: Sequence[str], present: set[str]) -> list[str]:
    if len(order) > MAX_CLASSES:
        raise OptionError("classes", f"There can be at most {MAX_CLASSES} classes.")
    if len(set(order)) < len(order) or not all(order):
        raise OptionError("classes", "Each class must have a name, and be listed once.")
    if unlisted := present.difference(order):
        raise OptionError(
            "classes",
            f"The table has {listed(default_order(unlisted))}, which the classes "
            f"({listed(order)}) do not include.",
        )
    return list(order)
