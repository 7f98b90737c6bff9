"""The plane through feature space that the canvas shows."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, blocks
from engine.data.dataset import Dataset, draw_tickets, scramble
from engine.data.encoding import Encoding, filled
from engine.features.bands import AxisBands, Bands, jitter
from engine.features.column_choice import plane_columns
from engine.features.held import Held, held_at, slice_caption, usual_cells
from engine.features.moments import moments
from engine.features.preparation import is_reduced
from engine.features.projection import plane_directions
from engine.features.steps import Scale, Summary, transform
from engine.features.wild import summarise_tame
from engine.settings.settings import Settings

# With one feature, the points lie at this height, under probability curves that run from 0 to 1.
LINE_HEIGHT = -0.1
REDUCED = "The model sees only this plane, so the regions show all that it does."
# With one category and nothing else, the points are spread a little upwards too.
_LINE_THICKNESS = 0.15
_TICKETS_TRIED = 1024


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

    def contains(self, positions: Floats) -> Bools:
        """For each position, given as a row of u above a row of v."""
        u, v = positions
        inside: Bools = (u >= self.left) & (u <= self.right) & (v >= self.bottom) & (v <= self.top)
        return inside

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

    If u and v are columns, `columns` has the first term of each, and the others are `held`. An axis
    that is a category has `bands` and a row of zeros in `axes`: its indicators jump from one band
    to the next, so such a plane is not flat. `caption` says what the picture leaves out, and is
    empty when it leaves out nothing. Blanks appear as `fill` has them.
    """

    origin: Floats
    axes: Floats
    readout: Floats
    x_label: str
    y_label: str
    columns: tuple[int, ...] = ()
    caption: str = ""
    fill: Floats | None = None
    bands: AxisBands = (None, None)
    held: tuple[Held, ...] = ()
    # With one feature and two classes, their points lie at the heights 0 and 1.
    pair: tuple[int, ...] = ()

    @property
    def is_line(self) -> bool:
        return len(self.columns) == 1

    @property
    def has_bands(self) -> bool:
        return any(self.bands)

    def same_as(self, other: "Plane") -> bool:
        is_parallel = self.bands == other.bands and np.array_equal(self.axes, other.axes)
        return is_parallel and np.array_equal(self.origin, other.origin)

    def holding(self, hold: str) -> "Plane":
        """The slice moved to where the setting `hold` says."""
        if not self.held:
            return self
        held, origin = held_at(self.held, hold), self.origin.copy()
        for each in held:
            terms = Encoding((each.variable,)).encode([np.array([each.cell])])[0]
            origin[each.first_term : each.first_term + len(terms)] = terms
        return replace(self, origin=origin, caption=slice_caption(held), held=held)

    def points(self, u: Floats, v: Floats) -> Floats:
        """The points at these positions, one per row."""
        offsets: Floats = self.axes[0][:, None] * u + self.axes[1][:, None] * v
        points = (offsets + self.origin[:, None]).T
        for bands, places in zip(self.bands, (u, v), strict=True):
            if bands is not None:
                points[:, bands.terms] = bands.indicators(places)
        return points

    def point_at(self, position: Position) -> Floats:
        """The point at one position, as a table of one row."""
        return self.points(np.array(position[:1], float), np.array(position[1:], float))

    def positions(
        self, points: Floats, tickets: Ints | None = None, labels: Ints | None = None
    ) -> Floats:
        """Where points appear, as a row of u above a row of v.

        Their `tickets` spread them within their bands. Without, they lie in the middle.
        """
        points = filled(points, self.fill)
        if self.columns:
            places = [
                points[:, term] if bands is None else points[:, bands.terms] @ row[bands.terms]
                for term, bands, row in zip(self.columns, self.bands, self.readout, strict=False)
            ]
            if self.is_line:
                places.append(np.full(len(points), LINE_HEIGHT))
                for height, label in enumerate(() if labels is None else self.pair):
                    places[1][labels == label] = height
            if tickets is None or not self.has_bands:
                return np.stack(places)
            room = np.array([[1.0], [_LINE_THICKNESS]]) if self.is_line else self._is_banded
            return np.stack(places) + jitter(tickets) * room
        positions = np.empty((2, len(points)))
        for rows in blocks(len(points), len(self.origin)):
            positions[:, rows] = self.readout @ (points[rows] - self.origin).T
        return positions

    def positions_of(self, data: Dataset) -> Floats:
        return self.positions(data.points, data.tickets, data.labels)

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
        across, up = self.bands
        return Bounds(
            *(across.span if across else (float(low[0]), float(high[0]))),
            *(up.span if up else (bottom, top)),
        )

    def within_bands(self, bounds: Bounds) -> Bounds:
        """The nearest view that does not run past the first or the last category."""
        across, up = self.bands
        return Bounds(
            *(across.within(*bounds[:2]) if across else bounds[:2]),
            *(up.within(*bounds[2:]) if up else bounds[2:]),
        )

    @property
    def _is_banded(self) -> Floats:
        return np.array([[bands is not None] for bands in self.bands], float)

    def tickets_at(self, positions: Floats) -> Ints:
        """For new points, which then appear about at these positions within their bands."""
        points = self.points(*positions)
        if not self.has_bands:
            return draw_tickets(points)
        wanted = positions - self.positions(points)
        keys = draw_tickets(positions.T)[:, None] + np.arange(_TICKETS_TRIED)
        tried = scramble(keys).astype(np.uint32)
        misses = ((jitter(tried) - wanted[:, :, None]) ** 2 * self._is_banded[:, None]).sum(0)
        tickets: Ints = tried[np.arange(len(tried)), misses.argmin(1)]
        return tickets

    def shifted(self, points: Floats, tickets: Ints, shift: Floats) -> Floats:
        """Points moved along a plane of columns. A blank stays one unless its own cell moves."""
        moved, starts = points.copy(), self.positions(points, tickets)
        for term, bands, start, step in zip(self.columns, self.bands, starts, shift, strict=False):
            if bands is not None:
                crosses = bands.at(start + step) != bands.at(start)
                moved[crosses, bands.terms] = bands.indicators(start[crosses] + step)
            elif step:
                moved[:, term] = start + step
        return moved


def column_plane(encoding: Encoding, summary: Summary | None, settings: Settings) -> Plane:
    """The plane of one or two columns. Any others are held, within data that has this summary."""
    chosen, width = plane_columns(settings, encoding), len(encoding.terms)
    axes, readout = np.zeros((2, 2, width))
    names, bands = ["", "probability"], list[Bands | None]((None, None))
    for axis, column in enumerate(chosen):
        variable, span = encoding.variables[column], encoding.spans[column]
        names[axis], readout[axis, span] = variable.name, np.arange(len(variable.terms)) + 1
        if variable.categories:
            bands[axis] = Bands(variable.categories, span.start)
        else:
            axes[axis] = readout[axis]
    terms = tuple(encoding.spans[column].start for column in chosen)
    plane = Plane(
        np.zeros(width), axes, readout, names[0], names[1], terms, bands=(bands[0], bands[1])
    )
    if len(encoding.names) <= 2:
        return plane
    columns = usual_cells(encoding, summary or Summary(*np.zeros((4, width))))
    others = tuple(each for each in columns if each.first_term not in terms)
    plane = replace(plane, held=others).holding(settings.hold)
    return replace(plane, caption=REDUCED, held=()) if is_reduced(settings, encoding) else plane


def plane_for(data: Dataset, settings: Settings) -> Plane:
    """The plane that the settings choose through this (training) data."""
    plane = _plane_through(data, filled(data.points, data.fill), settings)
    present = tuple(np.flatnonzero(data.counts).tolist())
    return replace(plane, fill=data.fill, pair=present if len(present) == 2 else ())


def _plane_through(data: Dataset, points: Floats, settings: Settings) -> Plane:
    width, encoding = len(data.features), data.encoding
    if len(encoding.names) <= 2 or len(data) == 0:
        return column_plane(encoding, None, settings)
    summary = summarise_tame(points, settings.keeps_angles)[0]
    if settings.plane == "columns":
        return column_plane(encoding, summary, settings)
    scale = summary.scale(not settings.keeps_angles)
    if settings.scale == "none":
        scale = Scale(summary.mean, summary.exact_scale().spread)
    scaled = transform([scale], points)
    total = moments(scaled).scatter
    directions, fishers = plane_directions(scaled, data.labels, total, settings)
    # Slice where the data lies: the least-squares guess of each feature from (u, v).
    total += np.eye(width) * (1e-9 * total.trace() or 1.0)
    axes = np.linalg.solve(directions @ total @ directions.T, directions @ total)
    labels = (
        ("principal component 1", "principal component 2"),
        ("Fisher direction", "widest remaining direction"),
        ("Fisher direction 1", "Fisher direction 2"),
    )[fishers]
    caption = (
        f"The regions are a slice through {len(encoding.names)} features: "
        "directions off this plane are held at the data's mean."
    )
    caption = REDUCED if is_reduced(settings, encoding) else caption
    return Plane(scale.centre, axes * scale.spread, directions / scale.spread, *labels, (), caption)
