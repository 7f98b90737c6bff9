"""Bounds on a network's scores over a tile.

Each unit is carried through the layers as a plane over the tile, give or take an error. Intervals
alone would forget that units rise and fall together, and widen severalfold at each layer.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.families.network.classifier import Network
from engine.regions.field import Field
from engine.regions.tiles import Tiles

# Well above what rounding does to a unit's response and to a sum of 32 of them, as a share.
_ROUNDING = 1e-13


class _Planes(NamedTuple):
    """A row per unit and a column per tile. `rises` are to the tile's edge, down and across."""

    middle: Floats
    rises: Floats
    error: Floats

    @property
    def spread(self) -> Floats:
        spread: Floats = np.abs(self.rises[0]) + np.abs(self.rises[1]) + self.error
        return spread


def _tanh(sums: _Planes) -> _Planes:
    """The tangent, and Taylor's remainder.

    |tanh″| is at most 0.77 and at most 2·tanh′, which grows by at most e²ˢ over a distance s.
    """
    middle, spread = np.tanh(sums.middle), sums.spread
    slope, near = 1 - middle**2, np.minimum(spread, 30)
    remainder = np.minimum((slope + _ROUNDING) * np.exp(2 * near), 0.385) * near**2
    # Across a wide range, all that is left to say is that tanh stays within 2 of any value of it.
    slope *= remainder < 2
    return _Planes(
        middle, slope * sums.rises, slope * sums.error + np.minimum(remainder, 2) + _ROUNDING
    )


def _relu(sums: _Planes) -> _Planes:
    """Exact on either side of the kink. Across it, halfway between the chord and the kink."""
    spread = sums.spread
    above, below = np.maximum(sums.middle + spread, 0), np.maximum(spread - sums.middle, 0)
    slope = above / (above + below + 1e-300)
    gap = slope * below / 2
    error = slope * sums.error + gap + _ROUNDING * above
    return _Planes(slope * sums.middle + gap, slope * sums.rises, error)


@dataclass(frozen=True, eq=False)
class _Scores:
    """`first` is the field of the first layer's sums."""

    network: Network
    first: Field

    @property
    def width(self) -> int:
        return max(4 * max(self.network.sizes[1:]), self.first.width)

    def at(self, tiles: Tiles) -> Floats:
        later = Network(self.network.layers[1:], self.network.activation)
        return later.score(later.activate(self.first.at(tiles)))

    def bounds(self, tiles: Tiles) -> tuple[Floats, Floats]:
        planes = self._first_planes(tiles)
        activate = _tanh if self.network.activation == "tanh" else _relu
        for weights, bias in self.network.layers[1:]:
            middle, rises, error = activate(planes)
            error = np.abs(weights) @ error + _ROUNDING * np.abs(bias)[:, None]
            planes = _Planes(weights @ middle + bias[:, None], weights @ rises, error)
        return planes.middle, planes.spread

    def _first_planes(self, tiles: Tiles) -> _Planes:
        first = self.first
        if not first.is_straight:
            middle, spread = first.bounds(tiles)
            return _Planes(middle, np.zeros((2, *middle.shape)), spread)
        # The field's slopes are for a view that runs from −1 to 1.
        halves = 2 * tiles.half_spans / [[first.viewport.height], [first.viewport.width]]
        return _Planes(
            first.at(tiles), first.slopes.T[:, :, None] * halves[:, None], first.error[:, None]
        )


def score_field(network: Network, features: Field) -> _Scores:
    return _Scores(network, features.combined(*network.layers[0]))
