"""A network's cross-entropy, with its gradient by backpropagation.

θ holds the layers in order, each as a table with a row per unit: its bias, then its weights.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from engine.core.arrays import Floats, Ints, is_row
from engine.core.caching import cached_property
from engine.core.jobs import checkpoint
from engine.families.network import ACTIVATION, HIDDEN
from engine.families.network.classifier import Dense, Network
from engine.features.problem import Problem
from engine.optimise.loss import Evaluation, Loss

# Smaller log-odds count as this. The Hessian multiplies their odds, and underflow is very slow.
_NEGLIGIBLE = -100.0


class NetworkLoss(Loss):
    """The features are centred, which changes no minimum and helps every solver."""

    is_convex = False

    def __init__(self, problem: Problem) -> None:
        settings = problem.settings
        sizes = [len(problem.features), *map(int, settings[HIDDEN].split(",")), problem.classes]
        self.shapes = [(units, 1 + inputs) for inputs, units in pairwise(sizes)]
        columns = [np.tile(np.arange(width), units) for units, width in self.shapes]
        super().__init__(problem, np.concatenate(columns) > 0)
        self.point_size = sum(sizes)
        self.activation, self._seed = settings[ACTIVATION], settings.seed
        self.centre, self._spread = _centre_and_spread(problem)

    def tables(self, theta: Floats) -> Iterator[Floats]:
        end = 0
        for units, width in self.shapes:
            start, end = end, end + units * width
            yield theta[start:end].reshape(units, width)

    def network(self, theta: Floats) -> Network:
        """For the centred features."""
        return Network(tuple(Dense(t[:, 1:], t[:, 0]) for t in self.tables(theta)), self.activation)

    def sums(self, theta: Floats, rows: slice | Ints, hessian: bool) -> Evaluation:
        network, is_own = self.network(theta), is_row(self.labels[rows], self.classes)
        *inputs, scores = network.forward(self.features[:, rows] - self.centre[:, None])
        scores -= scores.max(0)
        p = np.exp(np.maximum(scores, _NEGLIGIBLE))
        totals = p.sum(0)
        p /= totals
        log_own = (scores * is_own).sum(0) - np.log(totals)

        # The loss changes with the scores by p − [y = c], and with a weight by δ times its input.
        gradient = np.empty(self.size)
        deltas = _backpropagate(network, inputs, p - is_own)
        for table, delta, a in zip(self.tables(gradient), deltas, inputs, strict=True):
            table[:, 0], table[:, 1:] = delta.sum(1), delta @ a.T
        curvature = self._gauss_newton(network, inputs, p) if hessian else None
        return Evaluation(-float(log_own.sum()), gradient, curvature, float(np.exp(log_own.min())))

    def _gauss_newton(self, network: Network, inputs: list[Floats], p: Floats) -> Floats:
        """Σ Jᵀ(diag p − p pᵀ)J, with J the scores' Jacobian: the Hessian if they were linear in θ.

        Unlike the Hessian itself, it never curves downwards.
        """
        roots, end = _roots(p), 0
        slopes = np.empty((self.size, len(roots), p.shape[1]))
        for deltas, a in zip(_backpropagate(network, inputs, roots), inputs, strict=True):
            delta = deltas.swapaxes(0, 1)
            start, end = end, end + len(delta) * (1 + len(a))
            table = slopes[start:end].reshape(len(delta), 1 + len(a), *slopes.shape[1:])
            table[:, 0] = delta
            np.multiply(delta[:, None], a[:, None], out=table[:, 1:])
        flat = slopes.reshape(self.size, -1)
        return flat @ flat.T

    @cached_property
    def extents(self) -> Floats:
        extents = np.ones(self.size)
        # A narrow feature is not blown up, if the scaling or the penalty means it to count little.
        least = min(max(self.l2**0.5, 1e-20), 1.0) if self.raw else 1.0
        next(self.tables(extents))[:, 1:] = np.where(
            self._spread > 0, np.maximum(self._spread, least), 1
        )
        return extents

    def start(self) -> Floats:
        """Random hidden units, whose sums vary by about 1. No class is favoured anywhere yet."""
        theta, varies = np.zeros(self.size), self._spread > (0 if self.raw else 1e-9)
        *hidden, _ = self.tables(theta)
        for depth, table in enumerate(hidden):
            used = np.flatnonzero(varies) if depth == 0 else np.arange(table.shape[1] - 1)
            random = np.random.default_rng([self._seed, depth])
            table[:, 0] = random.normal(0, 0.5, len(table))
            table[:, 1 + used] = random.normal(
                0, 1 / max(len(used), 1) ** 0.5, (len(used), len(table))
            ).T
        return theta / self.extents

    def safe_step(self, batch_size: int) -> float:
        """A network's curvature has no bound, so this suits only inputs of the usual size."""
        return float(0.25 / self.extents.max() ** 2 / (1 + 4 / batch_size + self.l2 / self.count))


def _backpropagate(network: Network, inputs: list[Floats], delta: Floats) -> list[Floats]:
    """From the derivative δ by the scores, that by each layer's sums: δₗ = f′ ⊙ Wₗ₊₁ᵀ δₗ₊₁."""
    deltas = [delta]
    for layer, responses in zip(network.layers[:0:-1], inputs[:0:-1], strict=True):
        deltas.insert(0, network.slope(responses) * (layer.weights.T @ deltas[0]))
    return deltas


def _roots(p: Floats) -> Floats:
    """C − 1 vectors r per point with Σ r rᵀ = diag p − p pᵀ: each class against the later ones."""
    from_here, roots = p[::-1].cumsum(0)[::-1], np.zeros((len(p) - 1, *p.shape))
    for c, later in enumerate(from_here[1:]):
        length = np.sqrt(p[c] * later / from_here[c])
        roots[c, c], roots[c, c + 1 :] = length, p[c + 1 :] * (-length / later)
    return roots


def _centre_and_spread(problem: Problem) -> tuple[Floats, Floats]:
    centre, spread = np.empty((2, len(problem.features)))
    for index, values in enumerate(problem.features):
        checkpoint()
        usual = (
            values.clip(*np.quantile(values, [0.05, 0.95])) if problem.has_wild_values else values
        )
        # Measured from one of its own values, a constant feature has a spread of exactly zero.
        offsets = usual - usual[0]
        centre[index], spread[index] = usual[0] + offsets.mean(), offsets.std()
    return centre, spread
