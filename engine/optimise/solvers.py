"""Four ways to minimise a loss. Each yields its start and then its steps.

Ascending the log-likelihood and descending the loss are the same walk.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.optimise.loss import Evaluation, Loss
from engine.optimise.newton import distance_left, is_close, is_held_back, newton_direction
from engine.optimise.settings import BATCH_SIZE, ITERATIONS, LINE_SEARCH, LOSS_TOTAL, SOLVER, STEP
from engine.settings.settings import Settings

Status = Literal["running", "converged", "stopped", "diverged"]

_UPDATES_PER_ROUND = 4_000
_RUNAWAY = 1e30
_ROUNDING = 1e-14
# Only separable classes bring the loss this low. Further steps would be lost in rounding.
NO_LOSS = 1e-13
NEAR_ENOUGH = 0.02


@dataclass(frozen=True, eq=False)
class Step:
    """Where a solver stands, after `passes` sweeps over the data. Newton gives its `direction`."""

    iteration: int
    passes: float
    theta: Floats
    at: Evaluation
    status: Status = "running"
    direction: Floats | None = None
    # Whether a run that is not convex ended with its loss falling fast, and points still wrong.
    is_steep: bool = False

    @property
    def loss(self) -> float:
        return self.at.value

    @property
    def gradient_norm(self) -> float:
        return math.hypot(*self.at.gradient)


@dataclass(frozen=True)
class Tuning:
    """A `step` or `iterations` of None leaves the choice to the solver."""

    step: float | None = None
    iterations: int | None = None
    batch_size: int = 32
    line_search: bool = True
    seed: int = 0


def falls_enough(at: Evaluation, trial: Evaluation, promised: float) -> bool:
    """Whether the loss fell by a little of what its slope promised, give or take rounding."""
    return trial.value <= at.value * (1 + _ROUNDING) + _ROUNDING - 1e-4 * promised


def newton(loss: Loss, theta: Floats, tuning: Tuning) -> Iterator[Step]:
    """θ ← θ − H⁻¹∇J, halving the step until the loss falls."""
    at, passes = loss.evaluate(theta, hessian=True), 0
    for iteration in itertools.count():
        direction, extra = newton_direction(loss, theta, at)
        yield Step(iteration, passes, theta, at, direction=direction)
        passes += extra + (iteration == 0)
        # ∇J·H⁻¹∇J is twice the loss still to gain, whatever the features' units.
        gain = abs(float(at.gradient @ direction))
        for length in (0.5**halvings for halvings in range(120)):
            trial, passes = loss.evaluate(theta + length * direction, length == 1), passes + 1
            if falls_enough(at, trial, length * gain) or not tuning.line_search:
                break
        else:
            return
        arrived = gain < 1e-9 * at.value + 1e-15 and not is_held_back(loss, at, trial, direction)
        theta, at = theta + length * direction, trial
        if arrived or not math.isfinite(at.value):
            yield Step(iteration + 1, passes, theta, at, "converged" if arrived else "running")
            return
        if length < 1:
            at, passes = loss.evaluate(theta, hessian=True), passes + 1


def _batch(loss: Loss, theta: Floats, tuning: Tuning) -> Iterator[Step]:
    """θ ← θ − α·∇J. The automatic α grows while the loss falls, and halves when it would not."""
    step = tuning.step or loss.safe_step(loss.count)
    at, passes = loss.evaluate(theta), 0
    for iteration in itertools.count():
        yield Step(iteration, passes, theta, at)
        for _ in range(120):
            moved = theta - step * at.gradient
            trial, passes = loss.evaluate(moved), passes + 1
            if tuning.step or trial.value <= at.value - step / 4 * (at.gradient @ at.gradient):
                break
            step /= 2
        else:
            return
        theta, at, step = moved, trial, tuning.step or step * 1.2


def _stochastic(loss: Loss, theta: Floats, tuning: Tuning) -> Iterator[Step]:
    """θ ← θ − αₜ·(∇J of a shuffled batch), with αₜ = α·(1 − t/T)² over a round of T updates.

    Long early steps cover the distance, and the vanishing late ones average the noise away. Left
    to itself, a round that ends short is followed by one with a larger α: the lower the loss, the
    flatter it is. Scoring a step costs a whole pass, so after the first few only some are yielded.
    """
    count, size = loss.count, min(tuning.batch_size, loss.count)
    first_step = step = tuning.step or 2 * loss.safe_step(size)
    run, due = max(tuning.iterations or 0, _UPDATES_PER_ROUND), 0
    first_loss = loss.evaluate(theta).value
    for iteration, rows in enumerate(_batches(count, size, tuning.seed)):
        round_ends = iteration > 0 and iteration % run == 0
        if round_ends or iteration in (due, tuning.iterations):
            settled = round_ends and loss.is_convex and distance_left(loss, theta) <= NEAR_ENOUGH
            at, passes = loss.evaluate(theta), iteration * size / count
            yield Step(iteration, passes, theta, at, "converged" if settled else "running")
            due = iteration + 1 + iteration // 16
            if round_ends and tuning.step:
                return
            if round_ends:
                step = first_step * first_loss / at.value
        gradient = loss.evaluate(theta, rows=rows).gradient
        move = step * (1 - iteration % run / run) ** 2 * gradient
        if not tuning.step:
            # One point between two close thresholds can have a huge gradient.
            move /= max(1.0, math.hypot(*move))
        while not loss.allows(theta - move):
            move /= 2
        theta = theta - move
        if not np.abs(theta).max() < _RUNAWAY:
            yield Step(iteration + 1, math.inf, theta, Evaluation(math.inf, move, None, 0.0))


def _batches(count: int, size: int, seed: int) -> Iterator[Ints]:
    """Shuffle after shuffle, cut into batches, so that every point has an equal say."""
    random = np.random.default_rng(seed)
    waiting = random.permutation(count)
    while True:
        if len(waiting) < size:
            waiting = np.concatenate([waiting, random.permutation(count)])
        yield waiting[:size]
        waiting = waiting[size:]


def _conjugate(loss: Loss, theta: Floats, tuning: Tuning) -> Iterator[Step]:
    """Polak–Ribière: d ← −∇J + β·d, restarting from −∇J when d stops leading downhill."""
    at, passes = loss.evaluate(theta), 0
    direction, length = -at.gradient, loss.safe_step(loss.count)
    for iteration in itertools.count():
        yield Step(iteration, passes, theta, at)
        length, found, spent = _search_line(loss, theta, at, direction, length)
        if not length:
            return
        theta, passes = theta + length * direction, passes + spent
        beta = found.gradient @ (found.gradient - at.gradient) / (at.gradient @ at.gradient)
        direction, at = max(float(beta), 0.0) * direction - found.gradient, found
        if direction @ at.gradient > -0.01 * (at.gradient @ at.gradient):
            direction = -at.gradient


def _search_line(
    loss: Loss, theta: Floats, at: Evaluation, direction: Floats, length: float
) -> tuple[float, Evaluation, int]:
    """Find where the slope along `direction` has all but vanished, by guarded secants."""
    first_slope = float(at.gradient @ direction)
    low, low_slope, low_at, high, high_slope = 0.0, first_slope, at, math.inf, math.inf
    for spent in range(1, 61):
        trial = loss.evaluate(theta + length * direction)
        slope = float(trial.gradient @ direction) if math.isfinite(trial.value) else math.inf
        if slope < 0 and not loss.is_convex and not falls_enough(low_at, trial, 0):
            # It has stepped over a ridge.
            slope = math.inf
        if abs(slope) <= -0.1 * first_slope and trial.value <= at.value + _ROUNDING:
            return length, trial, spent
        if slope < 0:
            low, low_slope, low_at = length, slope, trial
        else:
            high, high_slope = length, slope
        if math.isinf(high):
            length *= min(10.0, first_slope / min(first_slope - slope, -1e-300))
        else:
            length = low + (high - low) * min(max(low_slope / (low_slope - high_slope), 0.1), 0.9)
    return low, low_at, spent


@dataclass(frozen=True)
class Solver:
    """At a gradient norm of `tolerance`, a run is checked for having converged."""

    walk: Callable[[Loss, Floats, Tuning], Iterator[Step]]
    tolerance: float
    iterations: int


SOLVERS = {
    "newton": Solver(newton, 0.0, 200),
    "batch": Solver(_batch, 1e-6, 3_000),
    "sgd": Solver(_stochastic, 3e-4, 3 * _UPDATES_PER_ROUND),
    "cg": Solver(_conjugate, 1e-8, 2_000),
}


def points_per_step(settings: Settings, count: int) -> int:
    if settings[SOLVER] != "sgd":
        return count
    size = settings[BATCH_SIZE]
    return max(1, min(32, count // 4)) if size == "auto" else min(size, count)


def tuning_for(settings: Settings, count: int) -> Tuning:
    step, most, batch = settings[STEP], settings[ITERATIONS], points_per_step(settings, count)
    times = batch if settings[LOSS_TOTAL] == "sum" else 1
    step_size = None if step == "auto" else step * times
    iterations = None if most == "auto" else most
    return Tuning(step_size, iterations, batch, settings[LINE_SEARCH], settings.seed)


def steps(loss: Loss, settings: Settings, start: Floats) -> Iterator[Step]:
    """The chosen solver's steps on a convex loss, until it is at the optimum or gives up."""
    solver, tuning = SOLVERS[settings[SOLVER]], tuning_for(settings, loss.count)
    budget, tolerance = tuning.iterations or solver.iterations, solver.tolerance
    walk = solver.walk(loss, start, tuning)
    step = next(walk)
    lowest, status = step.loss, step.status
    while status == "running":
        if step.loss < NO_LOSS:
            status = "stopped"
        elif step.status == "converged" or (
            step.gradient_norm <= tolerance and _is_near(loss, step)
        ):
            status = "converged"
        elif step.iteration >= budget or (following := next(walk, None)) is None:
            status = _ending(loss, tuning, step, lowest)
        elif is_runaway(following):
            status = "diverged"
        else:
            yield step
            tolerance /= 4 if step.gradient_norm <= tolerance else 1
            step = following
            # Noise makes a stochastic run rise and fall, so it is only held to where it began.
            if settings[SOLVER] != "sgd":
                lowest = min(lowest, step.loss)
    yield replace(step, status=status)


def is_runaway(step: Step) -> bool:
    return not (math.isfinite(step.loss) and np.abs(step.theta).max() < _RUNAWAY)


def _is_near(loss: Loss, step: Step) -> bool:
    return distance_left(loss, step.theta) <= NEAR_ENOUGH


def _ending(loss: Loss, tuning: Tuning, step: Step, lowest: float) -> Status:
    """Of a run that can go no further. Rounding or its own limit may end one that is there."""
    if step.direction is not None and is_close(loss, step.theta, step.at, step.direction):
        return "converged"
    if (tuning.step or not tuning.line_search) and step.loss > lowest * 1.001:
        return "diverged"
    return (
        "converged" if step.iteration != tuning.iterations and _is_near(loss, step) else "stopped"
    )
