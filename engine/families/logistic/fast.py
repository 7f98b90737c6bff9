"""A start for Newton's method that saves it a few steps."""

import math

import numpy as np

from engine.core.arrays import Floats, blocks, is_row
from engine.families.linear.loss import LinearLoss


def guess(loss: LinearLoss) -> Floats:
    """The exact log-odds, if the classes were Gaussians of one shape."""
    totals = np.zeros((loss.classes, loss.width))
    for rows in blocks(loss.count, loss.point_size):
        totals += is_row(loss.labels[rows], loss.classes) @ loss.design(rows).T
    shares, means = totals[:, 0] / loss.count, totals[:, 1:] / totals[:, :1]
    within = loss.gram[1:, 1:] - (means.T * shares) @ means
    # The classes may have no spread of their own.
    within.flat[:: loss.width] += 0.02 * loss.gram.diagonal()[1:] + 1e-3
    weights = np.linalg.solve(within, means.T).T
    table: Floats = np.column_stack([np.log(shares) - (weights * means).sum(1) / 2, weights])
    table -= table.sum(0) / loss.classes
    # Between separable classes, the penalty holds the log-odds to about log(m / λ).
    typical = math.sqrt(abs(np.vdot(table @ loss.gram, table)) / loss.classes)
    most = 0.4 * math.log1p(loss.count / loss.l2) * (loss.classes - 1)
    table *= most / max(typical, most)
    return table[1] - table[0] if loss.classes == 2 else table.ravel()
