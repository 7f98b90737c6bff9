"""Short cuts to Newton's optimum, for fits whose steps nobody watches."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from engine.core.algebra import inverse_root
from engine.core.arrays import Floats, gather, sample_rows
from engine.features.problem import Problem
from engine.optimise.loss import LARGEST_HESSIAN, Loss
from engine.optimise.newton import is_close, ridged
from engine.optimise.solvers import NO_LOSS, SOLVERS, Tuning, falls_enough, newton

_MEMORY = 20
# The corrections need a few passes to tell, so a new Hessian gets this many for free.
_PATIENCE = 4
# The loss left to gain, as a share of the loss, at which the walk ends.
_GOAL = 1e-12
_MOST_PASSES = 1_000
# The first Hessian is of so many points for each parameter, or of this share of all, if more.
_SAMPLE_PER_PARAMETER, _SAMPLE_SHARE = 30, 1 / 8
# A Hessian that costs fewer gradients than this is worth computing at every step.
_CHEAP_HESSIAN = 1.7

Solve = Callable[[Floats], Floats]
# A step, the change in the gradient over it, and the product of the two.
Secants = deque[tuple[Floats, Floats, float]]


def find_optimum(loss: Loss, problem: Problem, start: Floats | None = None) -> Floats | None:
    """None if the short cuts fail, and the plain solver has to find it."""
    theta = _head_start(loss, problem) if start is None else start
    # The powers of a wild value change the curvature too quickly for any estimate of it.
    is_erratic = problem.has_wild_values and problem.settings.degree > 1
    if not is_erratic and _hessian_cost(loss, loss.count) >= _CHEAP_HESSIAN:
        theta, arrived = approach(loss, theta)
        if arrived:
            return theta
    for step in islice(newton(loss, theta, Tuning()), SOLVERS["newton"].iterations):
        # After a big change, such as other data, the old answer is a worse start than none.
        if step.iteration == 0 and start is None and step.loss > math.log(loss.classes):
            return find_optimum(loss, problem, loss.start())
        if step.direction is None or step.loss < NO_LOSS:
            return step.theta if step.status == "converged" else None
        if is_close(loss, step.theta, step.at, step.direction):
            return step.theta + step.direction
    return None


def _head_start(loss: Loss, problem: Problem) -> Floats:
    """The last fit, a sample's fit, or the family's guess."""
    family, known = problem.settings.family, next(iter(problem.warm_start), None)
    if known is not None and len(known) == loss.size:
        return known
    rows = np.arange(0, loss.count, 13)
    is_large = loss.count > max(4_000, 100 * loss.size)
    if is_large and np.bincount(loss.labels[rows], minlength=loss.classes).all():
        sample = replace(
            problem, features=gather(loss.features.T, rows).T, labels=loss.labels[rows]
        )
        known = find_optimum(family.module("fit").loss_for(sample), sample)
    elif (guess := family.find("fast.guess")) and loss.count > 4 * (len(loss.features) + 1):
        known = guess(loss)
    return known if known is not None and len(known) == loss.size else loss.start()


def _hessian_cost(loss: Loss, count: int) -> float:
    """How many gradients take as long as a Hessian of `count` points. The terms are nanoseconds."""
    per_point = 10.5 + 4 * loss.classes + 0.5 * len(loss.features) + 0.1 * loss.size
    hessian = count * (per_point + loss.size) + 0.03 * loss.size**2 * (count + loss.size)
    return (hessian + 200_000) / (loss.count * per_point + 150_000)


def approach(loss: Loss, theta: Floats) -> tuple[Floats, bool]:
    """Where limited-memory BFGS ends, and whether that is the optimum.

    Its estimate of the Hessian starts rough. Whenever the steps have cost as much as a better one
    would, that is computed: on a sample at first, and in the end on all the points.
    """
    if (at := loss.evaluate(theta)).value > math.log(loss.classes):
        at = loss.evaluate(theta := loss.start())
    solve: Solve = partial(loss.rough_solve, value=at.value)
    secants: Secants = deque(maxlen=_MEMORY)
    sample = max(_SAMPLE_PER_PARAMETER * loss.size, int(_SAMPLE_SHARE * loss.count))
    sample = min(sample, loss.count)
    passes, counted_from = 1, 0
    gains: list[float] = []
    while passes < _MOST_PASSES:
        cost = _hessian_cost(loss, sample) if loss.size <= LARGEST_HESSIAN else math.inf
        if passes >= counted_from + cost and _steps_left(gains, _GOAL * at.value) > cost + 2:
            rows = None if sample == loss.count else sample_rows(loss.count, sample)
            hessian = loss.evaluate(theta, True, rows).hessian
            assert hessian is not None
            try:
                solve = _solver(ridged(loss, hessian))
            except np.linalg.LinAlgError:
                break
            secants.clear()
            sample, counted_from, gains = loss.count, passes + _PATIENCE, []
        direction = bfgs_direction(at.gradient, secants, solve)
        gains.append(gain := -float(at.gradient @ direction))
        # The gain is only an estimate, where the penalty's curvature gives a bound.
        is_near = at.gradient @ at.gradient < 1e-6 * at.value * loss.l2 / loss.count
        if is_near and gain < _GOAL * at.value and loss.allows(theta + direction):
            return theta + direction, True
        if not gain > 1e-17 * at.value:
            break
        length = 1.0
        while passes < _MOST_PASSES:
            trial, passes = loss.evaluate(theta + length * direction), passes + 1
            if falls_enough(at, trial, length * gain):
                break
            # The lowest point of a parabola through what is known of the line.
            length *= max(0.1, length * gain / (trial.value - at.value + length * gain) / 2)
        else:
            break
        move, change = length * direction, trial.gradient - at.gradient
        if (product := float(move @ change)) > 0:
            secants.append((move, change, product))
        theta, at = theta + move, trial
    return theta, False


def _steps_left(gains: list[float], goal: float) -> float:
    """How many steps it would take to reach the goal at the pace of the last few."""
    recent = gains[-6:]
    if len(recent) < 2 or recent[-1] >= recent[0]:
        return math.inf
    return (len(recent) - 1) * math.log(goal / recent[-1]) / math.log(recent[-1] / recent[0])


def _solver(hessian: Floats) -> Solve:
    root = inverse_root(hessian)
    return lambda vector: root @ vector @ root


def bfgs_direction(gradient: Floats, secants: Secants, solve: Solve) -> Floats:
    """−H⁻¹∇J, with the estimate of H scaled and corrected to agree with the secants."""
    rest, shares = -gradient, []
    for move, change, product in reversed(secants):
        shares.append(move @ rest / product)
        rest -= shares[-1] * change
    direction = solve(rest)
    if secants:
        _, change, product = secants[-1]
        direction *= product / (change @ solve(change))
    for (move, change, product), share in zip(secants, reversed(shares), strict=True):
        direction += (share - change @ direction / product) * move
    return direction
