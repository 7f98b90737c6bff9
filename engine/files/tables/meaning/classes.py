"""From the texts of the label column to classes."""

import re
from collections.abc import Sequence

import numpy as np

from engine.core.limits import MAX_CLASSES
from engine.core.typed_numbers import parse_number
from engine.core.wording import listed, quoted
from engine.data.order import natural_order
from engine.files.tables.cells import NO_LABEL, tidied
from engine.files.tables.options import OptionError
from engine.files.tables.structure.columns import MOST_TEXTS, Column
from engine.files.tables.structure.scan import Scan

# How pandas and numpy write a whole number that was held as a float. 1,000 may be a thousand.
_WHOLE_FLOAT = re.compile(
    r"-?(?:0|[1-9]\d{0,14})(?!,000$)[.,]0+|-?\d(?:[.,]\d+)?[eE]\+0?(?:0\d|1[0-4])"
)
# What SAS, Stata, MySQL and typists put for a gap. Only among numbers are they not classes.
_GAP_MARKS = frozenset({".", "\\N", "-", "--", "–", "—"})


def check_label(column: Column, classes: int = 0) -> None:
    if column.texts is None or classes > MAX_CLASSES:
        count = f"{classes:,}" if classes else f"over {MOST_TEXTS:,}"
        raise OptionError(
            "label",
            f"The label column {quoted(column.name)} has {count} different values, and the limit "
            f"is {MAX_CLASSES} classes. Choose another label column (--label).",
        )


def label_names(scan: Scan, column: Column, known: Sequence[str]) -> list[str]:
    """The class, or "", that each of the column's texts stands for, spelt as in `known`."""
    check_label(column)
    texts = list(column.texts or ())
    used = np.bincount(column.codes, minlength=len(texts))
    names = [scan.as_name(text) if count else "" for text, count in zip(texts, used, strict=True)]
    if scan.raw.verbatim:
        return names
    kept = {*known, *column.declared, *(names if scan.options.keep_markers else ())}
    gaps = {tidied(text) for text in texts} & NO_LABEL
    rest = {scan.as_name(t) for t, n in zip(texts, names, strict=True) if n} - gaps - _GAP_MARKS
    if len(rest) > 1 and all(map(parse_number, rest)):
        gaps |= _GAP_MARKS
    names = ["" if tidied(t) in gaps - kept else n for t, n in zip(texts, names, strict=True)]
    spellings = {_whole(tidied(name)): name for name in known} | {name: name for name in known}
    all_whole = all((n := parse_number(name)) and n.value.is_integer() for name in names if name)
    return [
        spellings.get(name) or spellings.get(_whole(name)) or (_whole(name) if all_whole else name)
        for name in names
    ]


def _whole(name: str) -> str:
    if _WHOLE_FLOAT.fullmatch(name) and (value := float(name.replace(",", "."))).is_integer():
        return str(int(value))
    return name


def declared_order(column: Column) -> tuple[str, ...]:
    return tuple(dict.fromkeys(spelt for name in column.declared for spelt in (name, _whole(name))))


def class_order(
    column: Column, present: set[str], given: Sequence[str] | None
) -> tuple[list[str], bool]:
    """The classes as `given`, as the file declares them, or sorted; and whether that ranks them."""
    check_label(column, len(present))
    order, known = natural_order(present)
    if given is None:
        declared = [_whole(name) for name in column.declared]
        if all(_whole(name) in declared for name in order):
            return sorted(order, key=lambda name: declared.index(_whole(name))), True
        return order, known
    if len(given) > MAX_CLASSES:
        raise OptionError("classes", f"There can be at most {MAX_CLASSES} classes.")
    if len(set(given)) < len(given) or not all(given):
        raise OptionError("classes", "Each class must have a name, and be listed once.")
    if unlisted := [name for name in order if name not in given]:
        raise OptionError(
            "classes",
            f"The table has {listed(unlisted)}, which the classes ({listed(given)}) leave out.",
        )
    return list(given), True
