"""The part of the canvas in which a patched picture differs from the one before it."""

import numpy as np
from PySide6.QtCore import QRect, QRectF

from engine.charts.look import ring_radius
from engine.core.arrays import Floats
from gui.core.theme import magnification
from gui.plot.mapping import Mapping
from gui.plot.markers import Marks, radius_in
from gui.plot.picture import Picture


def changed_area(old: Picture, new: Picture, mapping: Mapping) -> QRect | None:
    """None unless the `new` picture is the `old` one with more patches."""
    if new.image is not old.image or old.marks is None or new.marks is None:
        return None
    radius, count = radius_in(mapping, len(new.marks.labels)), len(old.patches)
    if radius != radius_in(mapping, len(old.marks.labels)) or count >= len(new.patches):
        return None
    area = QRectF()
    for place, _ in new.placed_patches(mapping)[count:]:
        area |= place
    u, v = _differing(old.marks, new.marks)
    if len(u):
        reach = 2 * ring_radius(radius) * magnification()
        corners = mapping.pixel(u.min(), v.max()), mapping.pixel(u.max(), v.min())
        area |= QRectF(*corners).adjusted(-reach, -reach, reach, reach)
    return (area & mapping.area).toAlignedRect()


def _differing(old: Marks, new: Marks) -> Floats:
    """The positions of the marks that came, went, moved or changed their looks."""
    before, after = _as_table(old), _as_table(new)
    shared = min(before.shape[1], after.shape[1])
    changed = np.flatnonzero((before[:, :shared] != after[:, :shared]).any(0))
    which = changed, slice(shared, None)
    return np.hstack([table[:2, some] for table in (before, after) for some in which])


def _as_table(marks: Marks) -> Floats:
    table = np.empty((5, len(marks.labels)))
    table[:2], table[2] = marks.positions, marks.labels
    table[3], table[4] = (0 if flags is None else flags for flags in (marks.hollow, marks.ringed))
    return table
