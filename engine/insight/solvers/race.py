"""Recorded runs on one timeline: the charts, the words and the pictures of each moment."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.charts.chart import Chart, Dots, Key, Layer, Line
from engine.core.arrays import Floats
from engine.core.caching import cached_property
from engine.core.special import logit
from engine.data.styles import ClassStyle
from engine.insight.sheet import figure
from engine.insight.solvers.descent import MEASURES, SOLVER_TITLES, Descent, Run
from engine.insight.subproblem import part_names
from engine.model.model import Model
from engine.optimise.settings import LINE_SEARCH, LOSS_TOTAL, SOLVER, STEP

# None of these is among the first classes' colours, and each shows on light and on dark.
SOLVER_STYLES = {
    "newton": ClassStyle("Newton", "#e0357b", "circle"),
    "batch": ClassStyle("Batch", "#8a63e8", "square"),
    "sgd": ClassStyle("Stochastic", "#a5743f", "triangle"),
    "cg": ClassStyle("Conjugate", "#12a5b0", "diamond"),
}
_MOST_DOTS = 40
_MOST_EVEN_TICKS = 60
_LEAST_NORM = 1e-12
FINISH_SHARE = 0.001


def unsafe_setting(run: Run) -> str:
    """A few words, to follow the solver's name, on a setting that can make it diverge."""
    settings = run.settings
    if settings.applies("step") and settings[STEP] != "auto":
        return f", step size {settings[STEP]:g}" + " on the sum" * (settings[LOSS_TOTAL] == "sum")
    return ", no line search" * (settings.applies("line_search") and not settings[LINE_SEARCH])


def solver_key(run: Run) -> Key:
    style = SOLVER_STYLES[run.settings[SOLVER]]
    return Key(style.name + unsafe_setting(run), style.colour, style.marker)


def trail(run: Run, x: Floats, y: Floats, index: int, width: float = 1.8) -> Iterator[Layer]:
    """A run's line as far as one step, which is marked, and the rest of it as a thin line."""
    key = solver_key(run)
    colour, marker = key.colour, key.symbol
    if index < len(x) - 1:
        yield Line(x[index:], y[index:], colour, 0.7)
    yield Line(x[: index + 1], y[: index + 1], colour, width)
    if len(x) <= _MOST_DOTS:
        yield Dots(x[:index], y[:index], colour, marker, 2.4)
    yield Dots(x[index : index + 1], y[index : index + 1], colour, marker, 4.5)


@dataclass(frozen=True, eq=False)
class Race:
    """One run or four. A moment is an index into `ticks`, at each of which some solver steps."""

    descent: Descent
    runs: dict[str, Run]
    measure: str = "iterations"

    @property
    def own(self) -> Run:
        """The chosen solver's run."""
        return self.runs[self.descent.settings[SOLVER]]

    @cached_property
    def ticks(self) -> Floats:
        return np.unique(np.concatenate([run.measures[self.measure] for run in self.runs.values()]))

    @property
    def last(self) -> int:
        return len(self.ticks) - 1

    @cached_property
    def finishes(self) -> dict[str, int]:
        """For each racer that gets there, the kept step from which its loss stays near the lowest.

        Each solver stops at a tolerance of its own, so their last steps cannot be compared.
        """
        lows = [run.losses[-1] for run in self.runs.values() if run.status == "converged"]
        if not (lows and len(self.runs) > 1 and self.descent.loss.is_convex):
            return {}
        line = min(lows) * (1 + FINISH_SHARE)
        return {
            solver: int(np.flatnonzero(run.losses > line).max(initial=-1)) + 1
            for solver, run in self.runs.items()
            if run.losses[-1] <= line and run.status != "diverged"
        }

    @property
    def is_unfinished(self) -> bool:
        return any(run.is_unfinished for run in self.runs.values())

    def progress(self, moment: int) -> str:
        text = f"step {self.iteration(moment):,.0f} of {self.own.iterations[-1]:,.0f}"
        return text + " so far" * self.own.is_unfinished

    @property
    def has_usual_start(self) -> bool:
        return np.array_equal(self.own.thetas[0], self.descent.loss.start())

    def iteration(self, moment: int) -> float:
        """The one that the chosen solver has reached."""
        return float(self.own.iterations[self.index(self.own, moment)])

    def index(self, run: Run, moment: int) -> int:
        return run.index_at(self.measure, self.ticks[moment])

    def moment_of(self, iteration: float) -> int:
        """When the chosen solver reaches this iteration, or the last kept one before it."""
        if math.isinf(iteration):
            return self.last
        position = self.own.measures[self.measure][self.own.index_at("iterations", iteration)]
        return int(np.searchsorted(self.ticks, position))

    def theta(self, moment: int) -> Floats:
        theta: Floats = self.own.thetas[self.index(self.own, moment)]
        return theta

    def stand_in(self, moment: int) -> Model | None:
        """The model at this moment, or None if that is the fitted one."""
        own = self.own
        ended = self.index(own, moment) == len(own.thetas) - 1
        if ended and (self.has_usual_start or own.status == "converged"):
            return None
        return self.descent.model_at(self.theta(moment))

    def title(self, moment: int) -> str:
        solver, subproblem = SOLVER_TITLES[self.descent.settings[SOLVER]], self.descent.subproblem
        text = f"{solver}, {self.progress(moment)}"
        if subproblem.part is None:
            return text
        return f"{text} for {part_names(subproblem.model)[subproblem.part]}"

    def boundaries(self, moment: int) -> tuple[Line, ...]:
        """Each solver's boundary, where it is one straight line that the regions do not show."""
        descent = self.descent
        boundary = getattr(descent.own, "boundary", None)
        is_flat = descent.settings.degree == 1 and not descent.subproblem.outcome.plane.has_bands
        is_straight = descent.loss.classes == 2 and is_flat
        is_hidden = len(self.runs) > 1 or descent.subproblem.part is not None
        if not (boundary and is_straight and is_hidden):
            return ()
        lines: list[Line] = []
        for solver, run in self.runs.items():
            weights, bias = boundary(descent.loss, run.thetas[self.index(run, moment)])
            bias -= logit(descent.settings.threshold)
            lines += descent.axes.level_line(weights, bias, SOLVER_STYLES[solver].colour, 2.2)
        return tuple(lines)

    @property
    def _in_decades(self) -> bool:
        """One solver takes ten steps, and another thousands."""
        return self.last > _MOST_EVEN_TICKS

    def _across(self, positions: Floats) -> Floats:
        """Zero has no logarithm, so the start is then drawn just before the first step."""
        return np.log10(np.maximum(positions, self.ticks[1] / 2)) if self._in_decades else positions

    def moment_near(self, x: float) -> int:
        """For a position across the charts."""
        return int(np.abs(self._across(self.ticks) - x).argmin())

    def charts(self, moment: int, legend: bool = True) -> tuple[Chart, Chart]:
        """The loss and the gradient norm."""
        runs, now = self.runs.values(), self.index(self.own, moment)
        losses = [run.losses for run in runs]
        norms = [np.maximum(run.gradient_norms, _LEAST_NORM) for run in runs]
        blows_up = bool(np.concatenate(losses).max() > 10 * self.own.losses[0])
        loss = self._chart(
            f"Loss {figure(self.own.losses[now], 4)}", runs, losses, moment, blows_up
        )
        title = f"Gradient norm {figure(self.own.gradient_norms[now], 2)}"
        keys = tuple(map(solver_key, runs)) if legend else ()
        return replace(loss, keys=keys), self._chart(title, runs, norms, moment, True)

    @cached_property
    def weight_sizes(self) -> Floats:
        """The length of the chosen solver's weights at each step."""
        sizes: Floats = np.linalg.norm(self.own.thetas[:, self.descent.loss.is_weight], axis=1)
        return sizes

    def weight_chart(self, moment: int) -> Chart:
        """Where the likelihood has no maximum, this never levels off."""
        name = "Size of the weights" if self.descent.loss.raw else "Size of scaled weights"
        title = f"{name} {figure(self.weight_sizes[self.index(self.own, moment)])}"
        return self._chart(title, [self.own], [self.weight_sizes], moment, False)

    def _chart(
        self, title: str, runs: Iterable[Run], series: list[Floats], moment: int, log_y: bool
    ) -> Chart:
        layers: list[Layer] = []
        for run, y in zip(runs, series, strict=True):
            x = self._across(run.measures[self.measure])
            layers += trail(run, x, y, self.index(run, moment))
            if (finish := self.finishes.get(run.settings[SOLVER])) is not None:
                layers.append(Dots(x[[finish]], y[[finish]], solver_key(run).colour, "ring", 7))
        name = MEASURES[self.measure]
        return Chart(tuple(layers), title, name, log_y=log_y, decades_x=self._in_decades)
