"""Regions on a plane with a category for an axis. Along that axis, a band's pixels are all alike.

So the model itself is asked, once for each band and each pixel along the other axis.
"""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.features.bands import Bands
from engine.regions.painting import Painting, Target
from engine.regions.tiles import Raster

# Confidence jumps at a band's edge, which wider steps would blur.
_CONFIDENCE_STEP = 2
_QUICK_NUMBERS = 1_000_000


class _Places(NamedTuple):
    """The places along one axis that differ, and which of them each pixel is."""

    distinct: Floats
    of_pixel: Ints


def _along(centres: Floats, bands: Bands | None) -> _Places:
    if bands is None:
        return _Places(centres, np.arange(len(centres)))
    categories, of_pixel = np.unique(bands.at(centres), return_inverse=True)
    return _Places(categories.astype(float), of_pixel)


def _places(target: Target) -> tuple[_Places, _Places]:
    view, (across, up) = target.viewport, target.plane.bands
    return _along(view.x(np.arange(view.width)), across), _along(view.y(np.arange(view.height)), up)


def paint(target: Target) -> Painting:
    model, (across, up) = target.model, _places(target)
    u, v = np.meshgrid(across.distinct, up.distinct)
    labels, ambiguity = np.empty((2, *u.shape), np.uint8)
    confidence = np.ones(u.shape, np.float32)
    for block in blocks(u.size, len(model.features)):
        found = model.predict(target.plane.points(u.ravel()[block], v.ravel()[block]))
        labels.ravel()[block], ambiguity.ravel()[block] = found.labels, found.ambiguity
        if model.has_probabilities:
            confidence.ravel()[block] = model.shading(found.per_class.T).max(0)
    rows, columns, step = up.of_pixel, across.of_pixel, _CONFIDENCE_STEP
    raster = Raster(*(grid.take(columns, 1).take(rows, 0) for grid in (labels, ambiguity)))
    return Painting(target, raster, confidence.take(columns[::step], 1).take(rows[::step], 0), step)


def is_slow(target: Target) -> bool:
    across, up = _places(target)
    width = max(target.model.classifier.width, len(target.model.features))
    return len(across.distinct) * len(up.distinct) * width > _QUICK_NUMBERS
