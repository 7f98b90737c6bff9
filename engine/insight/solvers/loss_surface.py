"""Contours of the loss over two parameters, with the others held at the optimum.

The loss is convex, so each contour is a convex ring around the optimum, which a ray from there
crosses once. Rays follow a narrow valley far better than a grid does.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.charts.chart import Area, Chart, Dots, Key, Layer, Line
from engine.core.arrays import Floats, sample_rows
from engine.core.jobs import checkpoint
from engine.core.wording import sample_in_words
from engine.features.plane import Bounds
from engine.insight.solvers.descent import Descent, Start
from engine.insight.solvers.race import SOLVER_STYLES, Race, solver_key, trail
from engine.optimise.loss import Loss
from engine.optimise.newton import newton_direction, ridged

_CONTOURS = 8, 18
_FIRST_RAYS, _ROUNDS, _RAYS_PER_ROUND = 24, 7, 12
_ROUGH_RAYS = 12
_STRIDE = 1.3
# In units of the first view's half height: how far the rays go, which is well out of sight.
_FARTHEST = 60
# A step this many times as far from the optimum as the start is left out of view.
_ASTRAY = 2.5
_NUMBERS_PER_VISIT = 20_000
_FEWEST_POINTS = 1_000

Height = Callable[[Floats], float]


@dataclass(frozen=True, eq=False)
class LossSurface:
    """`rings[k]` is a row of x above a row of y, where the loss is `levels[k]`.

    They were estimated from `sampled` of the `points`. Unless it `has_optimum`, `optimum` is only
    where Newton's method stopped. If it `is_rough`, it was made from few rays.
    """

    pair: tuple[int, int]
    optimum: Floats
    has_optimum: bool
    lowest: float
    levels: Floats
    rings: Floats
    reach: float
    sampled: int
    points: int
    is_rough: bool

    @property
    def centre(self) -> Floats:
        return self.optimum[list(self.pair)]

    def start_at(self, x: float, y: float) -> Start:
        """The parameters that this spot of the surface stands for."""
        theta = self.optimum.copy()
        theta[list(self.pair)] = x, y
        return tuple(theta.tolist())

    def frame(self, race: Race) -> Bounds:
        """Around the optimum and the paths. Of a path that goes far astray, only the near part."""
        paths = np.vstack([run.thetas[:, list(self.pair)] for run in race.runs.values()])
        near = max(_ASTRAY * float(np.abs(paths[0] - self.centre).max()), self.reach / 2)
        shown = np.vstack([paths[np.abs(paths - self.centre).max(1) <= near], self.centre])
        low, high = shown.min(0), shown.max(0)
        margin = 0.15 * max(float((high - low).max()), self.reach / 2)
        (left, bottom), (right, top) = low - margin, high + margin
        return Bounds(left, right, bottom, top)

    def zoomed(self, frame: Bounds, zoom: float) -> Bounds:
        """About the optimum, which comes to the middle as the view closes in."""
        corners = np.reshape(frame, (2, 2))
        middle = corners.mean(1, keepdims=True)
        moved = middle + (self.centre[:, None] - middle) * max(0, 1 - 1 / zoom**2)
        return Bounds(*(moved + (corners - middle) / zoom).ravel().tolist())


class Bowl(NamedTuple):
    """The quadratic J + ∇J·d + d·H·d/2 that Newton's method fits at θ, over two parameters.

    Like the surface, it is a slice through its own `lowest` point. `at` is θ.
    """

    at: Floats
    lowest: Floats
    hessian: Floats


def newtons_bowl(loss: Loss, theta: Floats, pair: tuple[int, int]) -> Bowl | None:
    """None where the Hessian is too large to form, or the loss too flat to have a bowl."""
    at, chosen = loss.evaluate(theta, hessian=True), list(pair)
    if at.hessian is None:
        return None
    lowest = theta + newton_direction(loss, theta, at)[0]
    hessian = ridged(loss, at.hessian)[np.ix_(chosen, chosen)]
    is_bowl = np.isfinite(lowest).all() and np.linalg.eigvalsh(hessian)[0] > 0
    return Bowl(theta[chosen], lowest[chosen], hessian) if is_bowl else None


def _bowl_layers(bowl: Bowl, surface: LossSurface) -> Iterator[Layer]:
    """The outer ring passes through θ, until θ is so near the lowest point that it would vanish."""
    curvatures, axes = np.linalg.eigh(bowl.hessian)
    step, turns = bowl.at - bowl.lowest, np.linspace(0, 2 * np.pi, 121)
    size = max(np.sqrt(step @ bowl.hessian @ step), np.sqrt(curvatures[0]) * surface.reach / 5)
    ring = axes * (size / np.sqrt(curvatures)) @ np.array([np.cos(turns), np.sin(turns)])
    colour = SOLVER_STYLES["newton"].colour
    for share in (1, 2 / 3, 1 / 3):
        x, y = _within_reach(bowl.lowest + share * ring.T, surface).T
        yield Area(x, y, colour, 0.06)
        yield Line(x, y, colour, 1.1, label="Newton's bowl" * (share == 1))
    x, y = _within_reach(bowl.lowest[None], surface).T
    yield Dots(x, y, colour, "ring", 7, label="its lowest point")


def _within_reach(spots: Floats, surface: LossSurface) -> Floats:
    """Very far spots, as of a diverged path, are brought in along their own directions."""
    near: Floats = spots / np.maximum(
        1, np.abs(spots).max(1, keepdims=True) / (1e3 * surface.reach)
    )
    return near


def _height(
    loss: Loss, optimum: Floats, slope: Floats, pair: tuple[int, int]
) -> tuple[Height, int]:
    """The loss above that at the optimum, by offset from there.

    Big data is sampled, and the sample's loss tilted to have the true `slope` at the optimum.
    """
    sample = loss.on(sample_rows(loss.count, max(_FEWEST_POINTS, _NUMBERS_PER_VISIT // loss.size)))
    chosen, base = list(pair), sample.evaluate(optimum)
    tilt = (slope - base.gradient)[chosen]

    def height(offset: Floats) -> float:
        theta = optimum.copy()
        theta[chosen] += offset
        return sample.evaluate(theta).value - base.value + float(tilt @ offset)

    return height, sample.count


def _crossings(height: Height, angle: float, rises: Floats, first: float, far: float) -> Floats:
    """How far along a ray the loss has risen by each of `rises`."""
    checkpoint()
    direction = np.array([np.cos(angle), np.sin(angle)])
    known = {first: height(first * direction)}
    while known[radius := min(known)] > rises[0] and radius > 1e-9 * far:
        known[radius / _STRIDE] = height(radius / _STRIDE * direction)
    while known[radius := max(known)] < rises[-1] and radius < far:
        known[radius * _STRIDE] = height(radius * _STRIDE * direction)
    radii, heights = np.array(sorted(known.items())).T
    # The rise goes as r² near the optimum and as r far from it: nearly straight in logarithms.
    logs = np.log(np.maximum.accumulate(heights.clip(1e-6 * rises[0], 1e6 * rises[-1])))
    crossings: Floats = np.exp(np.interp(np.log(rises), logs, np.log(radii)))
    return crossings


def _rings(rays: dict[float, Floats]) -> tuple[Floats, Floats]:
    """The rays' angles in order, and each ring's corners as complex offsets."""
    angles = np.array(sorted(rays))
    return angles, np.array([rays[angle] for angle in angles]).T * np.exp(1j * angles)


def _roughness(corners: Floats, reach: float) -> Floats:
    """For each gap between rays, about how far from the truth a straight edge across it can be."""
    edges = np.roll(corners, -1, 1) - corners
    turns = np.abs(np.angle(edges * np.roll(edges, 1, 1).conj()))
    nearness = np.minimum(1, 2 * reach / np.abs(corners)) ** 2
    worst: Floats = (np.abs(edges) * (turns + np.roll(turns, -1, 1)) * nearness).max(0)
    return worst


def _rises(height: Height, reach: float) -> Floats:
    """Doubling, from a small ring around the optimum to one that is out of sight."""
    ways = [np.array([np.cos(turn), np.sin(turn)]) for turn in np.arange(8) * np.pi / 4]
    top = max([1e-6, *filter(np.isfinite, (height(5 * reach * way) for way in ways))])
    least = max(1e-12, min(top, *(height(reach / 5 * way) for way in ways)))
    count = np.clip(np.log2(top / least) + 2, *_CONTOURS)
    return top * 0.5 ** np.arange(int(count))[::-1]


def loss_surface(descent: Descent, pair: tuple[int, int], is_rough: bool = False) -> LossSurface:
    loss, (optimum, exists) = descent.loss, descent.optimum()
    centre, (lowest, slope, *_) = optimum[list(pair)], loss.evaluate(optimum)
    height, sampled = _height(loss, optimum, slope, pair)
    reach = max(0.9 * float(np.abs(centre).max()), 0.2 / float(loss.units[list(pair)].min()))
    rises = _rises(height, reach)
    rays: dict[float, Floats] = {}
    angles: Floats = np.linspace(
        0, 2 * np.pi, _ROUGH_RAYS if is_rough else _FIRST_RAYS, endpoint=False
    )
    for _ in range(1 if is_rough else _ROUNDS + 1):
        for angle in angles:
            rays[angle] = _crossings(height, angle, rises, reach, _FARTHEST * reach)
        angles, offsets = _rings(rays)
        middles = angles + np.diff(angles, append=2 * np.pi) / 2
        angles = middles[np.argsort(-_roughness(offsets, reach))[:_RAYS_PER_ROUND]]
    closed = np.hstack([offsets, offsets[:, :1]])
    rings = np.stack([closed.real, closed.imag], 1) + centre[:, None]
    return LossSurface(
        pair, optimum, exists, lowest, lowest + rises, rings, reach, sampled, loss.count, is_rough
    )


def _contours(surface: LossSurface) -> Iterator[Layer]:
    for x, y in surface.rings:
        yield Area(x, y, "#3d8bd1", 0.04)
    for x, y in surface.rings:
        yield Line(x, y, "faint", 0.7)


def surface_chart(
    surface: LossSurface, race: Race, moment: int, bounds: Bounds, bowl: Bowl | None = None
) -> Chart:
    across, up = surface.pair
    names, layers = race.descent.parameter_names, list(_contours(surface))
    if bowl is not None:
        layers += _bowl_layers(bowl, surface)
    # The chosen solver's path goes on top.
    for run in sorted(race.runs.values(), key=lambda run: run is race.own):
        path = _within_reach(run.thetas[:, [across, up]], surface)
        layers += trail(run, path[:, 0], path[:, 1], race.index(run, moment), 1.5)
    start, (x, y) = race.own.thetas[:1], surface.centre[:, None]
    layers += [
        Dots(start[:, across], start[:, up], "ink", "circle", 5, hollow=True),
        Dots(x, y, "ink", "plus", 3.2),
    ]
    keys = (
        *map(solver_key, race.runs.values()),
        Key("optimum" if surface.has_optimum else "Newton's end", "ink", "plus"),
    )
    return Chart(
        tuple(layers),
        x_label=f"{race.descent.symbol}: {names[across]}",
        y_label=f"{race.descent.symbol}: {names[up]}",
        bounds=bounds,
        equal_axes=True,
        keys=keys,
        caption=describe(surface),
    )


def describe(surface: LossSurface) -> str:
    others = len(surface.optimum) - 2
    text = "Each contour doubles the loss above the lowest."
    if not surface.has_optimum:
        text = "There is no optimum: the loss keeps falling beyond the cross."
    if others:
        held = "The other parameter is" if others == 1 else f"The other {others:,} parameters are"
        text += f" {held} held as at the cross."
    if surface.is_rough:
        text += " Smoother contours are on their way."
    if surface.sampled < surface.points:
        text += f" The contours are of {sample_in_words(surface.sampled, surface.points)}."
    return text
