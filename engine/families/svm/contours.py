"""The margins as lines on a plane.

Each class gets one line, beyond which its points are outside all their margins. With two classes
these are f = −1 and f = 1. With more, each is made of pieces of the binary machines' margins.
"""

from collections.abc import Iterator

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from engine.charts.chart import Guide, Layer, Line
from engine.core.arrays import Floats
from engine.families.svm.fast import FlatKernel
from engine.families.svm.machine import Machine, machine_of
from engine.features.plane import Bounds, Plane
from engine.model.model import Model
from engine.model.strategies import Duel, OneVsOne

_USUAL_SAMPLES, _MOST_SAMPLES = 64, 256
# The space between samples that is wanted, and the widest that is true, in units in which γ is 1.
_FINE, _COARSEST = 0.2, 0.8
# Lines that would take more multiplications than this are left out.
_MOST_WORK = 4e9


def margin_lines(model: Model, plane: Plane, bounds: Bounds) -> Iterator[Layer]:
    machine = machine_of(model.classifier)
    if plane.is_line:
        # The curves are the scores, and those of one-vs-one are votes.
        if not isinstance(machine.strategy, OneVsOne):
            yield Guide("y", 1.0)
        return
    if (sampled := _sampled(model, machine, plane, bounds)) is None:
        return
    u, v, values = sampled
    duels = machine.strategy.duels if machine.strategy else [Duel(1, 0)]
    # The classes' grids are traced as one, with a row of gaps after each.
    stacked = np.full((len(model.present), len(v) + 1, len(u)), np.nan)
    for label, least in enumerate(stacked[:, :-1]):
        wins = [index for index, duel in enumerate(duels) if duel.positive == label]
        losses = [
            index
            for index, duel in enumerate(duels)
            if duel.positive != label and duel.negative in (label, None)
        ]
        least[:] = np.minimum(
            values[wins].min(0, initial=np.inf), -values[losses].max(0, initial=-np.inf)
        )
    points = _traced(stacked.reshape(-1, len(u)))
    if points is None:
        return
    # Half a row is added so that rounding cannot hand a grid's first row to the class before.
    owners = np.floor((points[:, 1] + 0.5) / (len(v) + 1))
    rows = points[:, 1] - owners * (len(v) + 1)
    x, y = np.interp(points[:, 0], np.arange(len(u)), u), np.interp(rows, np.arange(len(v)), v)
    for label, style in enumerate(model.trained_classes):
        if (own := owners == label).any():
            own[1:] |= own[:-1] & np.isnan(owners[1:])
            yield Line(x[own], y[own], style.colour, 1.4, dashed=True)


def _traced(grid: Floats) -> Floats | None:
    """The (column, row) of points along the level 1. `contour_generator` takes longer to set up."""
    rows, columns = np.indices(grid.shape, float)
    tracer = SerialContourGenerator(
        columns,
        rows,
        np.asarray(grid, np.float64),
        ~np.isfinite(grid),
        corner_mask=True,
        line_type=LineType.ChunkCombinedNan,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    points = tracer.lines(1)[0][0]
    return points if isinstance(points, np.ndarray) else None


def _sampled(
    model: Model, machine: Machine, plane: Plane, bounds: Bounds
) -> tuple[Floats, Floats, Floats] | None:
    """Positions across and up, and each machine's f there. None where no grid would be true."""
    middle = np.array([[bounds.left + bounds.right], [bounds.bottom + bounds.top]]) / 2
    size = np.array([[bounds.width], [bounds.height]])
    if machine.kernel.kind != "rbf" or model.settings.degree > 1:
        if _USUAL_SAMPLES**2 * machine.width * (100 + len(machine.vectors)) > _MOST_WORK:
            return None
        u, v = middle + size * np.linspace(-0.5, 0.5, _USUAL_SAMPLES)
        points = plane.points(np.tile(u, len(v)), np.repeat(v, len(u)))
        return u, v, machine.values(model.transform(points)).reshape(-1, len(v), len(u))
    # A row or a column of this kernel is the view's whole height or width.
    seen = model.transform(plane.points(*(middle + size * [[0, 0, 0.5], [0, 0.5, 0]])))
    steps = 2 * (seen[:, 1:] - seen[:, :1])
    flat = FlatKernel.of(machine.vectors, machine.kernel.gamma, seen[:, 0], steps)
    strides = np.array(flat.strides)
    counts = np.clip(strides / _FINE, _USUAL_SAMPLES, _MOST_SAMPLES).astype(int)
    if (strides / counts).max() > _COARSEST:
        return None
    if counts.prod() * np.count_nonzero(machine.weights) > _MOST_WORK:
        return None
    rows, columns = (np.linspace(-0.5, 0.5, count) for count in counts)
    values = flat.sums(machine.weights, rows, columns) + machine.bias[:, None, None]
    return middle[0] + size[0] * columns, middle[1] + size[1] * rows, values
