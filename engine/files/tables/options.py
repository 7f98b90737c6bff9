"""What the user may say about a table, and the error that asks them to."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from engine.core.errors import InputError
from engine.core.wording import listed, quoted


@dataclass(frozen=True)
class TableOptions:
    """None means guess. Columns and sheets are given by name or by position from 1.

    With `keep_markers`, labels such as NA are classes, and only an empty one is missing.
    The `categorical` columns are categories even if they hold numbers. `blanks` are codes for a
    missing value in any feature, and `missing` is "drop" or "fill".
    """

    label: str | None = None
    features: tuple[str, ...] | None = None
    classes: tuple[str, ...] | None = None
    sheet: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    header: bool | None = None
    keep_markers: bool = False
    categorical: tuple[str, ...] = ()
    blanks: tuple[str, ...] = ()
    missing: str | None = None


GUESS = TableOptions()


class OptionError(InputError):
    """Bad input that the field of `TableOptions` named by `option` can mend.

    An error about a workbook carries its `sheets`, so that another can be offered.
    """

    def __init__(self, option: str, message: str, sheets: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.option, self.sheets = option, sheets


def folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFC", name).casefold().split())


def find_name(name: str, names: Sequence[str]) -> int | None:
    """The exact name, else the only one that matches when case and spaces are ignored."""
    if name in names:
        return names.index(name)
    key = folded(name)
    alike = [index for index, other in enumerate(names) if folded(other) == key]
    return alike[0] if len(alike) == 1 else None


def resolve(reference: str, names: Sequence[str], option: str, thing: str = "column") -> int:
    """The index that a name or a position refers to."""
    index = find_name(reference, names)
    if index is not None:
        return index
    position = reference.strip()
    if position.isdecimal() and len(position) < 10 and 1 <= int(position) <= len(names):
        return int(position) - 1
    raise OptionError(
        option, f"There is no {thing} {quoted(reference)}. The {thing}s are {listed(names)}."
    )
