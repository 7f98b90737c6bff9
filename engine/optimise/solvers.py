"""Four ways to minimise a convex objective. Each yields its start and then its steps.

Ascending the log-likelihood and descending the loss are the same walk.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from engine.core.algebra import solve_symmetric
from engine.core.arrays import Floats, Ints
from engine.core.jobs import checkpoint
from engine.optimise.objective import Evaluation, Objective

Status = Literal["running", "converged", "stopped", "diverged"]

# Above this many parameters, Newton's equations are solved without forming the Hessian.
LARGEST_HESSIAN = 1_050
_UPDATES_PER_ROUND = 4_000
_RUNAWAY = 1e30
_ROUNDING = 1e-14
# Only separable classes bring the loss this low. Further steps would be lost in rounding.
_NO_LOSS = 1e-13
NEAR_ENOUGH = 0.02


@dataclass(frozen=True, eq=False)
class Step:
    """Where a solver stands. `passes` counts the sweeps over the data that it has paid for.

    `optimum` is set when the next step is too small to need checking. Who wants only the answer
    can take it, and save a pass.
    """

    iteration: int
    passes: float
    theta: Floats
    at: Evaluation
    status: Status = "running"
    optimum: Floats | None = None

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


def newton_direction(objective: Objective, theta: Floats, at: Evaluation) -> tuple[Floats, int]:
    """Solve H·d = −g. Also return the extra passes over the data that this took."""
    if at.hessian is None:
        return _hessian_free_direction(objective, theta, at)
    return solve_symmetric(ridged(objective, at.hessian), -at.gradient), 0


def ridged(objective: Objective, hessian: Floats) -> Floats:
    """Collinear points make H singular. A tiny ridge picks the shortest of the equal directions."""
    result = hessian.copy()
    result.flat[:: len(result) + 1] += objective.ridge(hessian)
    return result


def distance_left(objective: Objective, theta: Floats) -> float:
    """About the largest share by which a parameter is off its optimum, going by Newton's step.

    A small gradient alone does not tell: where the loss is flat, the optimum may be far away.
    """
    at = objective.evaluate(theta, objective.size <= LARGEST_HESSIAN)
    step = newton_direction(objective, theta, at)[0] * objective.units
    sizes = np.abs(theta * objective.units)
    # A parameter near zero is judged beside the others.
    return float((np.abs(step) / (sizes + 0.3 * np.sqrt(np.mean(sizes**2)) + 0.01)).max())


def falls_enough(at: Evaluation, trial: Evaluation, promised: float) -> bool:
    """Whether the loss fell by a little of what its slope promised, give or take rounding."""
    return trial.value <= at.value * (1 + _ROUNDING) + _ROUNDING - 1e-4 * promised


def _hessian_free_direction(
    objective: Objective, theta: Floats, at: Evaluation
) -> tuple[Floats, int]:
    """Preconditioned conjugate gradients, taking H·v from the change in the gradient along v."""
    gradient = at.gradient
    direction, residual = np.zeros_like(theta), -gradient
    search = objective.rough_solve(residual, at.value)
    size = float(residual @ search)
    goal, passes = size * min(0.1, math.sqrt(abs(size))), 0
    while size > goal and passes < 200:
        passes += 1
        nudge = 1e-6 / np.linalg.norm(search)
        bent = (objective.evaluate(theta + nudge * search).gradient - gradient) / nudge
        if (curvature := search @ bent) <= 0:
            break
        direction += size / curvature * search
        residual = residual - size / curvature * bent
        evened = objective.rough_solve(residual, at.value)
        size, before = float(residual @ evened), size
        search = evened + size / before * search
    return direction if direction.any() else -gradient, passes


def _newton(objective: Objective, theta: Floats, tuning: Tuning) -> Iterator[Step]:
    """θ ← θ − H⁻¹g, halving the step until the loss falls."""
    hessian = objective.size <= LARGEST_HESSIAN
    at, passes = objective.evaluate(theta, hessian), 0
    for iteration in itertools.count():
        direction, extra = newton_direction(objective, theta, at)
        # g·H⁻¹g is twice the loss still to gain, whatever the features' units.
        gain = abs(float(at.gradient @ direction))
        last = gain < 1e-9 * at.value + 1e-15
        # This close, a step squares the loss left to gain, so there is no need to look again.
        is_close = gain < 1e-6 * at.value + 1e-15 and objective.extents @ np.abs(direction) < 2e-3
        sure = is_close and objective.allows(theta + direction)
        yield Step(iteration, passes, theta, at, optimum=theta + direction if sure else None)
        passes += extra + (iteration == 0)
        for length in (0.5**halvings for halvings in range(120)):
            # A full step is usually taken, so its Hessian is worth computing on the way.
            trial = objective.evaluate(
                theta + length * direction, hessian and length == 1 and not last
            )
            passes += 1
            if falls_enough(at, trial, length * gain) or not tuning.line_search:
                break
        else:
            return
        last = last and not _is_held_back(objective, at, trial, direction)
        theta, at = theta + length * direction, trial
        if last or not math.isfinite(at.value):
            yield Step(iteration + 1, passes, theta, at, "converged" if last else "running")
            return
        if hessian and at.hessian is None:
            at, passes = objective.evaluate(theta, True), passes + 1


def _is_held_back(objective: Objective, at: Evaluation, trial: Evaluation, step: Floats) -> bool:
    """Whether a step that promised next to nothing has left much of its slope.

    One far-out point can curve the loss so sharply that Newton's steps creep. They lengthen again
    once the model is sure of that point.
    """
    gain, left = -at.gradient @ step, -trial.gradient @ step
    if at.hessian is None or left < 0.1 * gain or objective.extents @ np.abs(step) < 0.5:
        return False
    return bool(step @ at.hessian @ step > gain / 2)


def _batch(objective: Objective, theta: Floats, tuning: Tuning) -> Iterator[Step]:
    """θ ← θ − α·g. The automatic α grows while the loss falls, and halves when it would not."""
    step = tuning.step or objective.safe_step(objective.count)
    at, passes = objective.evaluate(theta), 0
    for iteration in itertools.count():
        yield Step(iteration, passes, theta, at)
        for _ in range(120):
            moved = theta - step * at.gradient
            trial, passes = objective.evaluate(moved), passes + 1
            if tuning.step or trial.value <= at.value - step / 4 * (at.gradient @ at.gradient):
                break
            step /= 2
        else:
            return
        theta, at, step = moved, trial, tuning.step or step * 1.2


def _stochastic(objective: Objective, theta: Floats, tuning: Tuning) -> Iterator[Step]:
    """θ ← θ − αₜ·(g of a shuffled batch), with αₜ = α·(1 − t/T)² over a round of T updates.

    Long early steps cover the distance, and the vanishing late ones average the noise away. Left
    to itself, a round that ends short is followed by one with a larger α: the lower the loss, the
    flatter it is.
    Scoring a step costs a whole pass, so after the first few only some are yielded.
    """
    count, size = objective.count, min(tuning.batch_size, objective.count)
    first_step = step = tuning.step or 2 * objective.safe_step(size)
    run, due = max(tuning.iterations or 0, _UPDATES_PER_ROUND), 0
    first_loss = objective.evaluate(theta).value
    for iteration, rows in enumerate(_batches(count, size, tuning.seed)):
        round_ends = iteration > 0 and iteration % run == 0
        if round_ends or iteration in (due, tuning.iterations):
            settled = round_ends and distance_left(objective, theta) <= NEAR_ENOUGH
            at, passes = objective.evaluate(theta), iteration * size / count
            yield Step(iteration, passes, theta, at, "converged" if settled else "running")
            due = iteration + 1 + iteration // 16
            if round_ends and tuning.step:
                return
            if round_ends:
                step = first_step * first_loss / at.value
        checkpoint()
        move = step * (1 - iteration % run / run) ** 2 * objective.batch_gradient(theta, rows)
        if not tuning.step:
            # One point between two close thresholds can have a huge gradient.
            move /= max(1.0, math.hypot(*move))
        while not objective.allows(theta - move):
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


def _conjugate(objective: Objective, theta: Floats, tuning: Tuning) -> Iterator[Step]:
    """Polak–Ribière: d ← −g + β·d, restarting from −g when d stops leading downhill."""
    at, passes = objective.evaluate(theta), 0
    direction, length = -at.gradient, objective.safe_step(objective.count)
    for iteration in itertools.count():
        yield Step(iteration, passes, theta, at)
        length, found, spent = _search_line(objective, theta, at, direction, length)
        if not length:
            return
        theta, passes = theta + length * direction, passes + spent
        beta = found.gradient @ (found.gradient - at.gradient) / (at.gradient @ at.gradient)
        direction, at = max(float(beta), 0.0) * direction - found.gradient, found
        if direction @ at.gradient > -0.01 * (at.gradient @ at.gradient):
            direction = -at.gradient


def _search_line(
    objective: Objective, theta: Floats, at: Evaluation, direction: Floats, length: float
) -> tuple[float, Evaluation, int]:
    """Find where the slope along `direction` has all but vanished, by guarded secants."""
    first_slope = float(at.gradient @ direction)
    low, low_slope, low_at, high, high_slope = 0.0, first_slope, at, math.inf, math.inf
    for spent in range(1, 61):
        trial = objective.evaluate(theta + length * direction)
        slope = float(trial.gradient @ direction) if math.isfinite(trial.value) else math.inf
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

    walk: Callable[[Objective, Floats, Tuning], Iterator[Step]]
    tolerance: float
    iterations: int


SOLVERS = {
    "newton": Solver(_newton, 0.0, 200),
    "batch": Solver(_batch, 1e-6, 3_000),
    "sgd": Solver(_stochastic, 3e-4, 3 * _UPDATES_PER_ROUND),
    "cg": Solver(_conjugate, 1e-8, 2_000),
}


def solve(name: str, objective: Objective, start: Floats, tuning: Tuning) -> Iterator[Step]:
    """Yield a solver's steps. All are finite, and the last one's status says how it ended."""
    solver = SOLVERS[name]
    budget = tuning.iterations or solver.iterations
    walk = solver.walk(objective, start, tuning)
    step = next(walk)
    # Noise makes a stochastic run rise and fall, so it is only held to where it began.
    lowest = first = step.loss
    tolerance = solver.tolerance
    while True:
        if step.loss < _NO_LOSS:
            yield replace(step, status="stopped", optimum=None)
            return
        arrived = step.optimum is not None and step.iteration >= budget
        if step.gradient_norm <= tolerance:
            arrived, tolerance = distance_left(objective, step.theta) <= NEAR_ENOUGH, tolerance / 4
        if arrived or step.status == "converged":
            yield replace(step, status="converged")
            return
        if step.optimum is not None:
            yield step
            step = next(walk, replace(step, status="converged"))
            continue
        following = next(walk, None) if step.iteration < budget else None
        if following is None:
            bar = first if name == "sgd" else lowest
            unguarded = tuning.step or not tuning.line_search
            rose = unguarded and step.loss > bar * 1.001
            # Rounding, or the solver's own limit, may end a run that is as good as there.
            is_cut_short = step.iteration == tuning.iterations
            if not (is_cut_short or rose) and distance_left(objective, step.theta) <= NEAR_ENOUGH:
                yield replace(step, status="converged")
            else:
                yield replace(step, status="diverged" if rose else "stopped")
            return
        if not (math.isfinite(following.loss) and np.abs(following.theta).max() < _RUNAWAY):
            yield replace(step, status="diverged")
            return
        yield step
        step, lowest = following, min(lowest, following.loss)
