"""The plane through feature space that the canvas shows."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.data.dataset import Dataset
from engine.data.encoding import filled
from engine.features.preparation import is_reduced
from engine.features.projection import plane_columns, plane_directions, scatter
from engine.features.steps import Scale, transform
from engine.features.wild import summarise_tame
from engine.settings.settings import Settings

# With one feature, the points lie at this height, under probability curves that run from 0 to 1.
LINE_HEIGHT = -0.1
REDUCED = "The model sees only this plane, so the regions are the whole truth."


Position = tuple[float, float]


class Bounds(NamedTuple):
    """A rectangle of the plane."""

    left: float
    right: float
    bottom: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def widened_to(self, aspect: float) -> "Bounds":
        """The smallest rectangle around this one whose width is `aspect` times its height."""
        wider = max(0.0, self.height * aspect - self.width) / 2
        taller = max(0.0, self.width / aspect - self.height) / 2
        return Bounds(
            self.left - wider, self.right + wider, self.bottom - taller, self.top + taller
        )


BLANK_BOUNDS = Bounds(-5.0, 5.0, -5.0, 5.0)


@dataclass(frozen=True, eq=False)
class Plane:
    """Position (u, v) is the point origin + u·axes[0] + v·axes[1]; `readout` projects back.

    `columns` names the features that u and v are, if they are features. `caption` says what the
    picture leaves out, and is empty when it leaves out nothing. Blanks appear as `fill` has them.
    """

    origin: Floats
    axes: Floats
    readout: Floats
    x_label: str
    y_label: str
    columns: tuple[int, ...] = ()
    caption: str = ""
    fill: Floats | None = None
    # With one feature and two classes, their points lie at the heights 0 and 1.
    pair: tuple[int, ...] = ()

    @property
    def is_line(self) -> bool:
        return len(self.origin) == 1

    def same_as(self, other: "Plane") -> bool:
        return np.array_equal(self.origin, other.origin) and np.array_equal(self.axes, other.axes)

    def points(self, u: Floats, v: Floats) -> Floats:
        """The points at these positions, one per row."""
        offsets: Floats = self.axes[0][:, None] * u + self.axes[1][:, None] * v
        return (offsets + self.origin[:, None]).T

    def point_at(self, position: Position) -> Floats:
        """The point at one position, as a table of one row."""
        return self.points(np.array(position[:1], float), np.array(position[1:], float))

    def positions(self, points: Floats, labels: Ints | None = None) -> Floats:
        """Where points appear, as a row of u above a row of v."""
        points = filled(points, self.fill)
        if self.is_line:
            heights = np.full(len(points), LINE_HEIGHT)
            for height, label in enumerate(() if labels is None else self.pair):
                heights[labels == label] = height
            return np.stack([points[:, 0], heights])
        if self.columns:
            return np.stack([points[:, column] for column in self.columns])
        positions = np.empty((2, len(points)))
        for rows in blocks(len(points), len(self.origin)):
            positions[:, rows] = self.readout @ (points[rows] - self.origin).T
        return positions

    def bounds_around(self, positions: Floats) -> Bounds:
        """A view of these positions with a margin."""
        if positions.shape[1] == 0:
            low, high = np.array(BLANK_BOUNDS[::2]), np.array(BLANK_BOUNDS[1::2])
        else:
            low, high = positions.min(1), positions.max(1)
            span = np.where(high > low, high - low, (high - low).max() or 10.0)
            margin = np.maximum(span * 0.08, np.abs(high) * 1e-11)
            low, high = low - margin, high + margin
        bottom, top = (2 * LINE_HEIGHT, 1.12) if self.is_line else (float(low[1]), float(high[1]))
        return Bounds(float(low[0]), float(high[0]), bottom, top)


def column_plane(features: tuple[str, ...], held_at: Floats, settings: Settings) -> Plane:
    """The plane of two features, with any others held at the given values."""
    width = len(features)
    if width == 1:
        line = np.array([[1.0], [0.0]])
        return Plane(np.zeros(1), line, line, features[0], "probability", (0,))
    columns = (0, 1) if width == 2 else plane_columns(settings, width)
    axes, origin = np.eye(width)[list(columns)], held_at.copy()
    origin[list(columns)] = 0
    others = [index for index in range(width) if index not in columns]
    if not others:
        caption = ""
    elif settings.reduce:
        caption = REDUCED
    elif len(others) <= 3:
        held = ", ".join(f"{features[index]} = {held_at[index]:.4g}" for index in others)
        caption = f"The regions are a slice, with the other features at their means: {held}."
    else:
        caption = f"The regions are a slice, with the other {len(others)} features at their means."
    return Plane(origin, axes, axes, features[columns[0]], features[columns[1]], columns, caption)


def plane_for(data: Dataset, settings: Settings) -> Plane:
    """The plane that the settings choose through this (training) data."""
    plane = _plane_through(data, filled(data.points, data.fill), settings)
    present = tuple(np.flatnonzero(data.counts).tolist())
    return replace(plane, fill=data.fill, pair=present if len(present) == 2 else ())


def _plane_through(data: Dataset, points: Floats, settings: Settings) -> Plane:
    width = len(data.features)
    if width <= 2 or len(data) == 0:
        return column_plane(data.features, np.zeros(width), settings)
    summary = summarise_tame(points, settings.keeps_angles)[0]
    if settings.plane == "columns":
        return column_plane(data.features, summary.mean, settings)
    scale = summary.scale(not settings.keeps_angles)
    if settings.scale == "none":
        scale = Scale(summary.mean, summary.exact_scale().spread)
    scaled = transform([scale], points)
    directions, fishers = plane_directions(scaled, data.labels, settings)
    # Slice where the data lies: the least-squares guess of each feature from (u, v).
    total = scatter(scaled)
    total += np.eye(width) * (1e-9 * total.trace() or 1.0)
    axes = np.linalg.solve(directions @ total @ directions.T, directions @ total)
    labels = (
        ("principal component 1", "principal component 2"),
        ("Fisher direction", "widest remaining direction"),
        ("Fisher direction 1", "Fisher direction 2"),
    )[fishers]
    caption = (
        f"The regions are a slice through {width} features: "
        "directions off this plane are held at the data's mean."
    )
    caption = REDUCED if is_reduced(settings, width) else caption
    return Plane(scale.centre, axes * scale.spread, directions / scale.spread, *labels, (), caption)
