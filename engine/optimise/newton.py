"""Newton's step d, which solves H·d = −∇J, and what it tells of the distance to the optimum."""

import math

import numpy as np

from engine.core.algebra import solve_symmetric
from engine.core.arrays import Floats
from engine.optimise.loss import Evaluation, Loss


def newton_direction(loss: Loss, theta: Floats, at: Evaluation) -> tuple[Floats, int]:
    """d, and the extra passes over the data that it took."""
    if at.hessian is None:
        return _hessian_free_direction(loss, theta, at)
    return solve_symmetric(ridged(loss, at.hessian), -at.gradient), 0


def ridged(loss: Loss, hessian: Floats) -> Floats:
    """Collinear points make H singular. A tiny ridge picks the shortest of the equal directions."""
    diagonal = np.abs(hessian.diagonal())
    # Scaled features share a size, beside which one that is mere rounding gets no weight.
    ordered = sorted(diagonal.tolist())
    typical = min(ordered[len(ordered) // 2] or ordered[-1], 1.0)
    ridge = 1e-11 * diagonal if loss.raw else 1e-13 * diagonal + 1e-11 * typical
    result = hessian.copy()
    result.flat[:: loss.size + 1] += ridge + 1e-25 * loss.units**2
    return result


def distance_left(loss: Loss, theta: Floats) -> float:
    """About the largest share by which a parameter is off its optimum.

    A small gradient alone does not tell: where the loss is flat, the optimum may be far away.
    """
    step = newton_direction(loss, theta, loss.evaluate(theta, hessian=True))[0] * loss.units
    sizes = np.abs(theta * loss.units)
    # A parameter near zero is judged beside the others.
    return float((np.abs(step) / (sizes + 0.3 * np.sqrt(np.mean(sizes**2)) + 0.01)).max())


def is_close(loss: Loss, theta: Floats, at: Evaluation, step: Floats) -> bool:
    """Whether θ + step is the optimum. This close, a step squares the loss left to gain."""
    is_small = abs(at.gradient @ step) < 1e-6 * at.value + 1e-15
    return bool(is_small and loss.extents @ np.abs(step) < 2e-3 and loss.allows(theta + step))


def is_held_back(loss: Loss, at: Evaluation, trial: Evaluation, step: Floats) -> bool:
    """Whether a step that promised next to nothing has left much of its slope.

    One far-out point can curve the loss so sharply that Newton's steps creep. They lengthen again
    once the model is sure of that point.
    """
    gain, left = -at.gradient @ step, -trial.gradient @ step
    if at.hessian is None or left < 0.1 * gain or loss.extents @ np.abs(step) < 0.5:
        return False
    return bool(step @ at.hessian @ step > gain / 2)


def _hessian_free_direction(loss: Loss, theta: Floats, at: Evaluation) -> tuple[Floats, int]:
    """Preconditioned conjugate gradients, taking H·v from the change in the gradient along v."""
    gradient = at.gradient
    direction, residual = np.zeros_like(theta), -gradient
    search = loss.rough_solve(residual, at.value)
    size = float(residual @ search)
    goal, passes = size * min(0.1, math.sqrt(abs(size))), 0
    while size > goal and passes < 200:
        passes += 1
        nudge = 1e-6 / np.linalg.norm(search)
        curved = (loss.evaluate(theta + nudge * search).gradient - gradient) / nudge
        if (curvature := search @ curved) <= 0:
            break
        direction += size / curvature * search
        residual = residual - size / curvature * curved
        evened = loss.rough_solve(residual, at.value)
        size, before = float(residual @ evened), size
        search = evened + size / before * search
    return direction if direction.any() else -gradient, passes
