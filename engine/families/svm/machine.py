"""A fitted SVM: one binary machine, or all those of a strategy, which share their vectors."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, blocks
from engine.core.caching import cached_property
from engine.families.svm.fast import Expansion
from engine.families.svm.kernels import Kernel, decay
from engine.model.classifier import Classifier
from engine.model.rules import Highest, Rule

# With more vectors than this, finding each one's margin takes too long for a frame.
_FEW_VECTORS = 100


@dataclass(frozen=True, eq=False)
class Machine(Classifier):
    """f(x) = bias + weights · kernel(vectors, x), with a row of weights α·y per binary machine.

    Each vector has a class in `labels`, and stands for `copies` equal training points.
    """

    kernel: Kernel
    cost: float
    vectors: Floats
    labels: Ints
    copies: Ints
    weights: Floats
    bias: Floats
    rule: Rule = Highest()

    def score(self, features: Floats) -> Floats:
        return self.per_side(self.values(features))

    def per_side(self, values: Floats) -> Floats:
        """Two classes score −f and f. A strategy takes each machine's f."""
        return values if self.strategy else np.concatenate([-values, values])

    def values(self, features: Floats) -> Floats:
        """Each machine's f at each point."""
        if self.kernel.kind == "linear":
            return self.normals @ features + self.bias[:, None]
        values = np.empty((len(self.bias), features.shape[1]))
        for part in blocks(features.shape[1], len(self.labels)):
            values[:, part] = self.weights @ self.similarities(features[:, part])
        return values + self.bias[:, None]

    def similarities(self, features: Floats) -> Floats:
        """The kernel of each vector with each point."""
        if self.kernel.kind == "rbf":
            return decay(self.exponent(features))
        return self.kernel(self.vectors, features)

    def exponent(self, features: Floats) -> Floats:
        """The RBF kernel's."""
        if self.expansion is None:
            return self.kernel.exponent(self.vectors, features)
        return self.expansion.exponent(features)

    @cached_property
    def expansion(self) -> Expansion | None:
        return Expansion.of(self.vectors, self.kernel.gamma)

    @cached_property
    def normals(self) -> Floats:
        """w = Σ αᵢ yᵢ xᵢ, of a linear kernel. As Σ αᵢ yᵢ = 0, centring only saves digits."""
        return self.weights @ (self.vectors - self.vectors[:, :1]).T

    @cached_property
    def norms(self) -> Floats:
        """Each machine's ‖w‖, in the kernel's feature space. The margin is 2 / ‖w‖ wide."""
        if self.kernel.kind == "linear":
            lengths: Floats = np.hypot.reduce(np.abs(self.normals), axis=1)
            return lengths
        squares = (self.weights * (self.values(self.vectors) - self.bias[:, None])).sum(1)
        roots: Floats = np.sqrt(squares.clip(0))
        return roots

    @cached_property
    def is_inside(self) -> Bools:
        """Which vectors lie inside some margin, or beyond it, and not just on one."""
        at_limit = np.abs(self.weights) >= self.cost * self.copies * (1 - 1e-9)
        if len(self.labels) <= _FEW_VECTORS:
            # Among a few round numbers, α can reach C just as the point reaches the margin.
            at_limit &= np.sign(self.weights) * self.values(self.vectors) < 1 - 1e-6
        return np.asarray(at_limit.any(0))

    @cached_property
    def tolerance(self) -> float:
        return 1e-12 * max(1.0, float(np.abs(self.bias).max()))

    @property
    def width(self) -> int:
        own = 0 if self.kernel.kind == "linear" else len(self.labels)
        return own + len(self.vectors) + len(self.bias)

    @property
    def stored_numbers(self) -> int:
        return self.vectors.size + int(np.count_nonzero(self.weights)) + self.bias.size

    def binary(self, index: int) -> "Machine":
        used = np.flatnonzero(self.weights[index])
        weights = self.weights[index, used]
        return replace(
            self,
            vectors=self.vectors[:, used],
            labels=(weights > 0).astype(np.int8),
            copies=self.copies[used],
            weights=weights[None],
            bias=self.bias[index : index + 1],
            rule=Highest(),
        )


def hinge(margins: Floats) -> Floats:
    """The loss of points with these y·f(x)."""
    return np.maximum(0, 1 - margins)


def machine_of(classifier: Classifier) -> Machine:
    assert isinstance(classifier, Machine)
    return classifier
