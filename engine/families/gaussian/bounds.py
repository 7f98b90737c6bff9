"""Gaussian scores are polynomials in the position on screen, of twice the features' degree."""

from dataclasses import replace

import numpy as np

from engine.core.jobs import checkpoint
from engine.families.gaussian.classifier import Gaussians
from engine.regions.field import Field

_ROUNDING = float(np.finfo(float).eps)


def score_field(gaussians: Gaussians, features: Field) -> Field:
    squares = [_squared_distance(gaussians, i, features) for i in range(len(gaussians.means))]
    level, slopes, error = map(
        np.concatenate, zip(*((s.level, s.slopes, s.error) for s in squares), strict=True)
    )
    level, slopes = gaussians.peaks - level / 2, -slopes / 2
    error += 4 * _ROUNDING * np.abs(gaussians.peaks)
    if gaussians.linear_part is not None:
        linear = features.combined(*gaussians.linear_part).with_twice_the_degree()
        level, slopes, error = level + linear.level, slopes + linear.slopes, error + linear.error
    if gaussians.sides is None:
        # Only differences decide, and far from the means they change much less than the scores do.
        yes, no = np.arange(len(level)), np.abs(slopes).sum(1).argmin(keepdims=True)
    else:
        yes, no = gaussians.sides
    differences = level[yes] - level[no], slopes[yes] - slopes[no], error[yes] + error[no]
    return Field(features.viewport, squares[0].degree, *differences)


def _squared_distance(gaussians: Gaussians, index: int, features: Field) -> Field:
    checkpoint()
    mean = gaussians.means[index]
    error = features.error + (len(mean) + 4) * _ROUNDING * np.abs(mean)
    offsets = replace(features, level=features.level - mean, error=error)
    return offsets.combined(gaussians.whitening(index), np.zeros(len(mean))).squared_length()
