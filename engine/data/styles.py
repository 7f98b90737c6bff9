"""A class's name, colour and marker: the same in every view and export."""

import itertools
import math
import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.core.errors import InputError
from engine.core.limits import MAX_CLASSES

# The first seven stay apart under the common colour blindnesses and have everyday names:
# blue, orange, green, pink, yellow, sky blue and red.
COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d9cb1e", "#56b4e9", "#d53e00", "#6a3d9a"),
    *("#8c564b", "#7f7f7f", "#8fc93a", "#e7298a", "#17becf", "#283593", "#ff8a65", "#2e6b1f"),
    *("#b39ddb", "#9e1b32", "#c9a66b", "#00695c", "#ba55d3", "#808000", "#5c7cfa", "#f48fb1"),
    *("#455a64", "#66d9a8", "#b8600b", "#7b1e6e", "#90a4ae", "#3cb44b"),
)

Outline = tuple[tuple[float, float], ...]


def _ring(corners: int, radii: Sequence[float], turn: float) -> Outline:
    angles = (math.radians(turn + 360 * i / corners) for i in range(corners))
    return tuple(
        (radius * math.cos(angle), radius * math.sin(angle))
        for angle, radius in zip(angles, itertools.cycle(radii))
    )


def _cross(turn: float) -> Outline:
    arm = (1.2 - 0.42j, 1.2 + 0.42j, 0.42 + 0.42j)
    start = complex(math.cos(math.radians(turn)), math.sin(math.radians(turn)))
    corners = (corner * start * 1j**quarter for quarter in range(4) for corner in arm)
    return tuple((corner.real, corner.imag) for corner in corners)


# Polygons, y up, that look about as large as the unit circle.
MARKERS: dict[str, Outline] = {
    "circle": _ring(32, [1.0], 0),
    "triangle": _ring(3, [1.35], 90),
    "square": _ring(4, [1.25], 45),
    "diamond": _ring(4, [1.3], 90),
    "wedge": _ring(3, [1.35], 270),
    "plus": _cross(0),
    "star": _ring(10, [1.45, 0.68], 90),
    "cross": _cross(45),
    "pentagon": _ring(5, [1.15], 90),
    "left": _ring(3, [1.35], 180),
    "right": _ring(3, [1.35], 0),
    "sparkle": _ring(8, [1.5, 0.6], 90),
}


@dataclass(frozen=True)
class ClassStyle:
    name: str
    colour: str
    marker: str


def new_class(existing: Sequence[ClassStyle], name: str | None = None) -> ClassStyle:
    """Return a class with the first free colour and, unless named, the first free letter."""
    if len(existing) >= MAX_CLASSES:
        raise InputError(f"There can be at most {MAX_CLASSES} classes.")
    if name is None:
        letters = [*string.ascii_uppercase, *(f"A{letter}" for letter in string.ascii_uppercase)]
        name = next(letter for letter in letters if all(c.name != letter for c in existing))
    colour = next(colour for colour in COLOURS if all(c.colour != colour for c in existing))
    marker = min(MARKERS, key=lambda marker: sum(c.marker == marker for c in existing))
    return ClassStyle(name, colour, marker)


def styled(
    names: Iterable[str | None], existing: Sequence[ClassStyle] = ()
) -> tuple[ClassStyle, ...]:
    """Return the existing classes followed by one new class per name."""
    classes = list(existing)
    for name in names:
        classes.append(new_class(classes, name))
    return tuple(classes)
