"""Labelled points. A data set never changes; edits make a new one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Bools, Floats, Ints, blocks, gather
from engine.core.caching import cached_property
from engine.core.errors import InputError
from engine.core.limits import MAX_CLASSES, MAX_FEATURES, MAX_MAGNITUDE, MAX_ROWS
from engine.data.encoding import Encoding
from engine.data.styles import ClassStyle, styled
from engine.data.table import WholeTable


@dataclass(frozen=True, eq=False)
class Dataset:
    """`points` has a row per point; `labels` index into `classes`, which may hold empty classes.

    A ticket is a number that a point draws from its first position and keeps when it moves.
    Folds and the test share are dealt by ticket, so they depend neither on the order of the
    rows nor on a drag.

    Unless `order_known`, the classes were merely sorted by name, and their order ranks nothing.

    `features` name the columns of `points`. Those of a category are indicators, as `variables`
    say. If blanks are to be filled (`fills`), they are NaN. Each point comes from the row `sources`
    of a `table`, if that has more to it than the points do, or is new there (−1).
    """

    points: Floats
    labels: Ints
    tickets: Ints
    classes: tuple[ClassStyle, ...]
    features: tuple[str, ...] = ("x", "y")
    label_name: str = "class"
    order_known: bool = True
    variables: Encoding | None = None
    fills: bool = False
    table: WholeTable | None = None
    sources: Ints | None = None

    def __post_init__(self) -> None:
        for size, limit, things in (
            (len(self.labels), MAX_ROWS, "points"),
            (len(self.features), MAX_FEATURES, "features"),
            (len(self.classes), MAX_CLASSES, "classes"),
        ):
            if size > limit:
                raise InputError(f"That makes {size:,} {things}, and the limit is {limit:,}.")
        for array in (self.points, self.labels, self.tickets):
            array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def encoding(self) -> Encoding:
        return self.variables or Encoding.of_numbers(self.features)

    @property
    def cell_count(self) -> int:
        """A measure of size, with what is not in use."""
        return self.points.size + (len(self.table) * len(self.table.columns) if self.table else 0)

    @cached_property
    def fill(self) -> Floats | None:
        """What these points put in a blank."""
        return self.encoding.typical(self.points) if self.fills else None

    @cached_property
    def counts(self) -> Ints:
        """The number of points in each class."""
        return np.bincount(self.labels, minlength=len(self.classes))

    @property
    def class_names(self) -> tuple[str, ...]:
        return tuple(style.name for style in self.classes)

    def subset(self, rows: Ints | Bools) -> "Dataset":
        points = gather(self.points, np.arange(len(self))[rows])
        labels, tickets = self.labels[rows], self.tickets[rows]
        sources = None if self.sources is None else self.sources[rows]
        return replace(self, points=points, labels=labels, tickets=tickets, sources=sources)


def make_dataset(
    points: ArrayLike,
    labels: ArrayLike,
    classes: Sequence[ClassStyle],
    features: Sequence[str] = ("x", "y"),
    label_name: str = "class",
) -> Dataset:
    """Build a data set from raw values, which it takes over, and deal its tickets."""
    values = checked_points(np.asarray(points, float).reshape(-1, len(features)))
    codes = np.asarray(labels, np.int8)
    return Dataset(values, codes, draw_tickets(values), tuple(classes), tuple(features), label_name)


def empty_dataset() -> Dataset:
    """The blank canvas: no points, and two classes to start with."""
    return make_dataset([], [], styled([None, None]))


def checked_points(points: Floats, blanks: bool = False) -> Floats:
    known = points[~np.isnan(points)] if blanks else points
    if known.size and not max(known.max(), -known.min()) <= MAX_MAGNITUDE:
        raise InputError(
            f"Values must be numbers between -{MAX_MAGNITUDE:g} and {MAX_MAGNITUDE:g}."
        )
    return points


def scramble(numbers: Ints) -> Ints:
    """Mix 64-bit numbers so that close inputs give unrelated outputs."""
    mixed = numbers.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(32)
    mixed *= np.uint64(0xD6E8FEB86659FD93)
    mixed ^= mixed >> np.uint64(32)
    return mixed


def row_hashes(points: Floats) -> Ints:
    """One 64-bit number per row, equal for equal rows."""
    hashes = np.empty(len(points), np.uint64)
    salts = scramble(np.arange(1, points.shape[1] + 1))[:, None]
    for rows in blocks(len(points), points.shape[1]):
        # Adding zero turns -0.0 into 0.0. A NaN's bits differ between processors.
        values = np.add(points[rows].T, 0.0, order="C")
        bits = np.fmin(values, np.inf, out=values).view(np.uint64)
        hashes[rows] = scramble(bits ^ (bits >> np.uint64(31)) ^ salts).sum(0, dtype=np.uint64)
    return hashes


def draw_tickets(points: Floats) -> Ints:
    return row_hashes(points).astype(np.uint32)
