"""Fisher's directions, which give both a plane to draw and the LDA classifier.

With N points in C classes, where class c has N_c points and mean μ_c, and μ is the overall mean:

    S_W = Σ_c Σ_{x in c} (x − μ_c)(x − μ_c)ᵀ      the scatter within classes
    S_B = Σ_c N_c (μ_c − μ)(μ_c − μ)ᵀ             the scatter between them
    J(w) = wᵀS_B w / wᵀS_W w                      how well a direction w separates them

The best directions solve S_B w = λ S_W w, and λ is their J. There are at most min(C − 1, features)
of them.
"""

from dataclasses import dataclass

import numpy as np

from engine.core.algebra import eigen
from engine.core.arrays import Floats, Ints, blocks, is_row

# Below this share of all the scatter along a direction, that within classes counts as none.
_NO_SPREAD = 1e-11


@dataclass(frozen=True, eq=False)
class Fisher:
    """`means` and `directions` have one row each; directions have unit variance within classes."""

    counts: Ints
    means: Floats
    within: Floats
    between: Floats
    directions: Floats
    eigenvalues: Floats
    singular: bool

    @property
    def shares(self) -> Floats:
        """Each direction's share of the separation."""
        return self.eigenvalues / (self.eigenvalues.sum() or 1.0)

    def discriminants(self, priors: Floats | Ints) -> tuple[Floats, Floats]:
        """The weights and the bias of each class's log-posterior."""
        # With z the projected point and m_c a projected mean, the log-posterior is
        # −‖z − m_c‖²/2 + log prior_c. The ‖z‖² is common to all classes, and the rest is linear.
        centre = self.means.mean(0)
        projected = (self.means - centre) @ self.directions.T
        weights = projected @ self.directions
        bias = np.log(priors / priors.sum()) - (projected**2).sum(1) / 2 - weights @ centre
        return weights, bias


def analyse(features: Floats, labels: Ints, classes: int) -> Fisher:
    width, total = features.shape
    counts = np.bincount(labels, minlength=classes)

    # 1. The class means, and the two scatter matrices.
    means, within = np.zeros((classes, width)), np.zeros((width, width))
    for rows in blocks(total, width + classes):
        means += (is_row(labels[rows], classes) * 1.0) @ features[:, rows].T
    means /= counts[:, None]
    for rows in blocks(total, width):
        residuals = features[:, rows] - means.T.take(labels[rows], 1)
        within += residuals @ residuals.T
    offsets = np.sqrt(counts)[:, None] * (means - counts @ means / total)
    between = offsets.T @ offsets

    # 2. Whiten: find A with Aᵀ S_W A = I. That leaves the ordinary problem (Aᵀ S_B A) v = λ v.
    whiten, singular = _whitening(within, between)

    # 3. Aᵀ S_B A is the square of offsets·A, whose singular vectors are the more exact way to v.
    _, roots, vectors = np.linalg.svd(offsets @ whiten, full_matrices=False)
    kept = min(classes - 1, width)
    directions = vectors[:kept] @ whiten.T * np.sqrt(max(total - classes, 1))

    # 4. An eigenvector has no sign of its own. Point each towards the later classes.
    trend = (np.arange(classes) ** 1.5 * np.sqrt(counts)) @ offsets @ directions.T
    directions *= np.where(trend < 0, -1.0, 1.0)[:, None]
    return Fisher(counts, means, within, between, directions, roots[:kept] ** 2, singular)


def _whitening(within: Floats, between: Floats) -> tuple[Floats, bool]:
    """Return A with Aᵀ S_W A = I, and whether the classes differ where none has any spread."""
    total_scatter = (within + between).diagonal()
    # A constant feature says nothing, and gets no weight. The others are judged on one scale.
    varies = total_scatter > 0
    whiten = np.zeros(within.shape)
    if not varies.any():
        return whiten, True
    scatter, unit = within[varies][:, varies], np.sqrt(total_scatter[varies])
    spreads, axes = eigen(scatter / (unit * unit[:, None]))
    singular = False
    if spreads[0] < _NO_SPREAD:
        # Features that merely repeat others, as a full set of indicators does, do no harm.
        flat = axes[:, spreads < _NO_SPREAD] / unit[:, None]
        singular = bool(np.trace(flat.T @ between[varies][:, varies] @ flat) > 1e-9)
        # Some direction has no spread within classes. It may be the very one that separates
        # them, so a pseudo-inverse, which drops it, is wrong. A tiny round ridge keeps it.
        ridge = max(1e-8 * unit.min() ** 2, 1e-12 * unit.max() ** 2)
        unit = np.sqrt(unit**2 + ridge)
        spreads, axes = eigen((scatter + ridge * np.eye(len(unit))) / np.outer(unit, unit))
    whiten[varies, : len(unit)] = axes / np.sqrt(spreads) / unit[:, None]
    return whiten, singular
