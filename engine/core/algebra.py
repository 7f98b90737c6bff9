"""Factorising matrices of up to about a thousand rows, without holding up a cancel."""

import numpy as np

from engine.core.arrays import Floats
from engine.core.jobs import awaited, checkpoint, started

_QUICK_EIGEN = 300
_QUICK_INVERSE = 48


def eigen(symmetric: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues in rising order, and the eigenvectors as columns."""
    if len(symmetric) <= _QUICK_EIGEN:
        return np.linalg.eigh(symmetric)
    return awaited(started(lambda: np.linalg.eigh(symmetric)))


def solve_symmetric(matrix: Floats, vector: Floats) -> Floats:
    """With the diagonal brought to 1 first, or rows of very different sizes would drown some."""
    unit = np.abs(matrix.diagonal()) ** -0.5
    solved: Floats = unit * np.linalg.solve(matrix * unit * unit[:, None], unit * vector)
    return solved


def inverse_root(matrix: Floats) -> Floats:
    """W with WᵀW = matrix⁻¹. Raises `LinAlgError` unless the matrix is positive definite."""
    return _invert_lower(np.linalg.cholesky(matrix))


def _invert_lower(lower: Floats) -> Floats:
    """By halves. numpy has no triangular inverse, and scipy takes longer to load than most fits."""
    if len(lower) <= _QUICK_INVERSE:
        return np.linalg.inv(lower)
    checkpoint()
    half, inverse = len(lower) // 2, np.zeros_like(lower)
    inverse[:half, :half] = first = _invert_lower(lower[:half, :half])
    inverse[half:, half:] = second = _invert_lower(lower[half:, half:])
    inverse[half:, :half] = -second @ lower[half:, :half] @ first
    return inverse
