"""The types and roles that Orange puts in a header: in two more rows, or before each name."""

import re
from collections.abc import Sequence

from engine.files.tables.cells import is_number
from engine.files.tables.formats.raw import Declared, Row

_TYPES = {"c", "continuous", "d", "discrete", "s", "string", "t", "time"}
_ROLES = {"c", "class", "m", "meta", "i", "ignore", "w", "weight"}
_FLAGGED = re.compile(r"(?:(?=\w)([cmiw]?)([CDST]?)([cmiw]?)#(?=.))?(.*)", re.DOTALL)


def three_row_header(below: Sequence[Row]) -> Declared | None:
    """What the two rows `below` the names declare, if they are types and roles."""
    types, roles = (*below, [], [])[:2]
    flags = [{flag for flag in cell.split() if "=" not in flag} for cell in roles]
    named = set[str]().union(*flags)
    fits = len(below) > 1 and named <= _ROLES and not any(map(is_number, types))
    return _declared(types, flags) if fits and (_TYPES & {*types} or "class" in named) else None


def one_row_header(cells: Row) -> tuple[Row, Declared]:
    """The names less their flags, as in cD#species. T#1 and C# are names as they stand."""
    parts = [match.groups("") for cell in cells if (match := _FLAGGED.match(cell))]
    if not any(any(flags) and name[0].isalpha() for *flags, name in parts):
        return cells, Declared()
    roles = [{before, after} - {""} for before, _, after, _ in parts]
    return [part[3] for part in parts], _declared([part[1].lower() for part in parts], roles)


def _declared(types: Row, roles: list[set[str]]) -> Declared:
    label = next((i for i, flags in enumerate(roles) if flags & {"c", "class"}), None)
    categorical = {
        i: [v.replace("\\ ", " ") for v in re.split(r"(?<!\\) ", kind) if " " in kind]
        for i, kind in enumerate(types)
        if " " in kind or kind in ("d", "discrete")
    }
    strings = {i for i, kind in enumerate(types) if kind in ("s", "string")}
    ignored = strings | {i for i, flags in enumerate(roles) if flags}
    return Declared(label, categorical, frozenset(ignored - {label}))
