"""Reaching Newton's optimum with fewer Hessians, for fits whose steps nobody watches.

Limited-memory BFGS corrects an estimate of the Hessian by how the gradient changed over the last
steps. The estimate starts rough. Whenever the steps have cost as much as a better one would, that
is computed: on a sample at first, and in the end on all the points.
"""

import math
from collections import deque
from collections.abc import Callable
from functools import partial

import numpy as np

from engine.core.algebra import inverse_root
from engine.core.arrays import Floats
from engine.optimise.objective import Evaluation, Objective
from engine.optimise.solvers import LARGEST_HESSIAN, Step, falls_enough, ridged

_MEMORY = 20
# The corrections need a few passes to tell, so a new Hessian gets this many for free.
_PATIENCE = 4
# The loss left to gain, as a share of the loss, at which the walk ends.
_GOAL = 1e-12
_MOST_PASSES = 1_000
_SAMPLE_PER_PARAMETER = 30

Solve = Callable[[Floats], Floats]
# A step, the change in the gradient over it, and the product of the two.
Secants = deque[tuple[Floats, Floats, float]]


def approach(objective: Objective, theta: Floats, at: Evaluation, least_curvature: float) -> Step:
    """Walk from `theta`. Unless the result has converged, Newton's method must go on from it."""
    solve: Solve = partial(objective.rough_solve, value=at.value)
    secants: Secants = deque(maxlen=_MEMORY)
    sample = min(_SAMPLE_PER_PARAMETER * objective.size, objective.count)
    iteration = passes = counted_from = 0
    gains: list[float] = []
    while passes < _MOST_PASSES:
        cost = objective.hessian_cost(sample) if objective.size <= LARGEST_HESSIAN else math.inf
        if passes >= counted_from + cost and _steps_left(gains, _GOAL * at.value) > cost + 2:
            try:
                solve = _solver(ridged(objective, objective.sample_hessian(theta, sample)))
            except np.linalg.LinAlgError:
                break
            secants.clear()
            sample, counted_from, gains = objective.count, passes + _PATIENCE, []
        direction = _direction(at.gradient, secants, solve)
        gains.append(gain := -float(at.gradient @ direction))
        # The gain is only an estimate, where the penalty's curvature gives a bound.
        is_near = at.gradient @ at.gradient < 1e-6 * at.value * least_curvature
        if is_near and gain < _GOAL * at.value and objective.allows(theta + direction):
            return Step(iteration + 1, passes, theta + direction, at, "converged")
        if not gain > 1e-17 * at.value:
            break
        length = 1.0
        while passes < _MOST_PASSES:
            trial, passes = objective.evaluate(theta + length * direction), passes + 1
            if falls_enough(at, trial, length * gain):
                break
            # The lowest point of a parabola through what is known of the line.
            length *= max(0.1, length * gain / (trial.value - at.value + length * gain) / 2)
        else:
            break
        move, change = length * direction, trial.gradient - at.gradient
        if (product := float(move @ change)) > 0:
            secants.append((move, change, product))
        theta, at, iteration = theta + move, trial, iteration + 1
    return Step(iteration, passes, theta, at, "stopped")


def _steps_left(gains: list[float], goal: float) -> float:
    """How many steps it would take to reach the goal at the pace of the last few."""
    recent = gains[-6:]
    if len(recent) < 2 or recent[-1] >= recent[0]:
        return math.inf
    return (len(recent) - 1) * math.log(goal / recent[-1]) / math.log(recent[-1] / recent[0])


def _solver(hessian: Floats) -> Solve:
    root = inverse_root(hessian)
    return lambda vector: root @ vector @ root


def _direction(gradient: Floats, secants: Secants, solve: Solve) -> Floats:
    """−H⁻¹g, with the estimate of H scaled and corrected to agree with the secants."""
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
