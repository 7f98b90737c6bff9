"""Which columns the settings put on the axes and hold: chosen, checked, and kept through edits."""

from collections.abc import Mapping

import numpy as np

from engine.core.errors import InputError
from engine.core.wording import counted, listed, quoted
from engine.data.dataset import Dataset
from engine.data.encoding import Encoding
from engine.features.held import cell_text, typed_cell
from engine.settings.hold import hold_text, hold_values
from engine.settings.settings import Settings

AXES = ("x_feature", "y_feature")
# A column of numbers with no more different values than this draws as a few stripes.
_FEW_VALUES = 10
_SAMPLE = 2000


def plane_columns(settings: Settings, encoding: Encoding) -> tuple[int, ...]:
    """The columns across and up, made valid and distinct. One or two columns leave no choice."""
    count = len(encoding.names)
    if count <= 2:
        return tuple(range(count))
    across, up = (_position(settings.value(name), encoding) for name in AXES)
    across, up = min(across or 1, count) - 1, min(up or 2, count) - 1
    return across, up if up != across else (across + 1) % count


def _position(reference: object, encoding: Encoding) -> int | None:
    """Counted from 1. Case matters only where it tells two names apart."""
    if isinstance(reference, int):
        return reference
    name, names = str(reference), encoding.names
    alike = [each for each in names if each.casefold() == name.casefold()]
    found = name if name in names else alike[0] if len(alike) == 1 else None
    return None if found is None else names.index(found) + 1


def _best_first(data: Dataset) -> list[int]:
    """The columns as axes: measurements, then numbers with few values, and then categories."""
    cells = data.encoding.decode(data.points[:: 1 + len(data) // _SAMPLE])
    ranks = [
        2 if variable.categories else int(len(np.unique(column)) <= _FEW_VALUES)
        for variable, column in zip(data.encoding.variables, cells, strict=True)
    ]
    return sorted(range(len(ranks)), key=ranks.__getitem__)


def for_table(settings: Settings, data: Dataset) -> Settings:
    """The settings with which a table opens.

    With categories that is on a plane of columns, where each place is a row that could exist.
    """
    settings, is_mixed = settings.for_new_table(), data.encoding.has_categories
    if not is_mixed or len(data.encoding.names) <= 2:
        was_columns = settings.plane == "columns" and not settings.reduce
        return settings.changed({"plane": Settings.plane.default} if was_columns else {})
    axes = {name: column + 1 for name, column in zip(AXES, _best_first(data), strict=False)}
    return settings.changed(axes | ({} if settings.reduce else {"plane": "columns"}))


def with_options(settings: Settings, options: Mapping[str, object], data: Dataset) -> Settings:
    """Apply typed settings, or refuse those that name columns or categories which are not there."""
    encoding, changes = data.encoding, dict(options)
    for name in AXES:
        if name in options:
            option = f"to draw (--{name.replace('_', '-')})"
            changes[name] = _checked_position(options[name], encoding, option)
    for name, other in (AXES, AXES[::-1]):
        if name in options and changes[name] == changes.get(other):
            raise InputError("The features across and up must differ (--x-feature, --y-feature).")
        if name in options and other not in options and changes[name] == settings.value(other):
            changes[other] = settings.value(name)
    settings = settings.changed(changes)
    if "hold" not in options:
        return settings
    values = _checked_values(settings.hold, encoding)
    settings = settings.changed({"hold": hold_text(values)})
    if not settings.applies("hold"):
        return settings
    # An axis that was not asked for makes way for a column that is to be held.
    names, shown = encoding.names, plane_columns(settings, encoding)
    spare = [each for each in _best_first(data) if each not in shown and names[each] not in values]
    for axis, column in zip(AXES, shown, strict=False):
        if names[column] in values:
            if axis in options or not spare:
                name = quoted(names[column])
                raise InputError(f"Cannot hold {name} (--hold). It is an axis of the plane.")
            settings = settings.changed({axis: spare.pop(0) + 1})
    return settings


def _checked_values(hold: str, encoding: Encoding) -> dict[str, str]:
    """With names and categories spelt as the data spell them."""
    values = {}
    for name, text in hold_values(hold).items():
        variable = encoding.variables[_checked_position(name, encoding, "to hold (--hold)") - 1]
        try:
            values[variable.name] = cell_text(variable, typed_cell(variable, text))
        except InputError as error:
            raise InputError(f"Cannot hold {quoted(variable.name)} (--hold). {error}") from None
    return values


def _checked_position(reference: object, encoding: Encoding, purpose: str) -> int:
    position, names = _position(reference, encoding), encoding.names
    if position is None or position > len(names):
        raise InputError(
            f"There is no feature {position or quoted(str(reference))} {purpose}: the data "
            f"have {counted(len(names), 'feature')}, {listed(names)}."
        )
    return position


def _is_renaming(old: Dataset, new: Dataset) -> bool:
    """Whether the columns are the same ones, whatever they are now called."""
    return old.points is new.points and len(old.encoding.names) == len(new.encoding.names)


def following(settings: Settings, old: Dataset, new: Dataset) -> Settings:
    """The same axes and held values after an edit that renames, adds or removes columns."""
    before, after = old.encoding.names, new.encoding.names
    if before == after:
        return settings
    if _is_renaming(old, new):
        renamed, values = dict(zip(before, after, strict=True)), hold_values(settings.hold)
        kept = {name: text for name, text in values.items() if name in before or name not in after}
        hold = hold_text({renamed.get(name, name): text for name, text in kept.items()})
        axes = {name: renamed.get(settings.value(name), settings.value(name)) for name in AXES}
        return settings.changed({"hold": hold, **axes})
    if len(after) <= 2:
        return settings
    shown = [before[column] for column in plane_columns(settings, old.encoding)]
    spare = (column for column in _best_first(new) if after[column] not in shown)
    columns = [after.index(name) if name in after else next(spare) for name in [*shown, None][:2]]
    return settings.changed({name: column + 1 for name, column in zip(AXES, columns, strict=True)})
