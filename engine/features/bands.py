"""An axis that is a category: a band of width 1 for each of its values, centred on 0, 1, 2…"""

import math
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.data.dataset import scramble

# The share of a band's width over which its points are spread.
_SPREAD = 0.7


@dataclass(frozen=True)
class Bands:
    """`first_term` indicates the second of the `names`. The outermost bands run on for ever."""

    names: tuple[str, ...]
    first_term: int

    @property
    def terms(self) -> slice:
        return slice(self.first_term, self.first_term + len(self.names) - 1)

    @property
    def span(self) -> tuple[float, float]:
        return -0.5, len(self.names) - 0.5

    @property
    def edges(self) -> Floats:
        """Where one band meets the next."""
        return np.arange(0.5, len(self.names) - 1)

    def at(self, places: Floats) -> Ints:
        """The category at each of these places along the axis."""
        found: Ints = self.edges.searchsorted(places, "right")
        return found

    def indicators(self, places: Floats) -> Floats:
        """The terms of the category at each place, a row per place."""
        rows: Floats = np.eye(len(self.names))[:, 1:][self.at(places)]
        return rows

    def within(self, low: float, high: float) -> tuple[float, float]:
        """This stretch of the axis, moved and cut down until it shows only the bands."""
        start, end = self.span
        width = min(high - low, end - start)
        low = min(max(low, start), end - width)
        return low, low + width

    def ticks(self, low: float, high: float, most: float) -> dict[float, str]:
        """The names in the middle of what shows of their bands, thinned out to about `most`."""
        every = max(1, math.ceil((high - low) / max(most, 1)))
        ticks = {}
        for place in range(0, len(self.names), every):
            start, end = max(place - 0.5, low), min(place + 0.5, high)
            if end - start >= 0.5 * min(1, high - low):
                ticks[(start + end) / 2] = " ".join(self.names[place].split())
        return ticks


# Across, then up. An axis of numbers has None.
AxisBands = tuple[Bands | None, Bands | None]


def jitter(tickets: Ints) -> Floats:
    """How far points lie from the middle of their bands, as a row across above a row up."""
    bits = scramble(tickets.astype(np.uint64) + np.uint64(1))
    shares = np.stack([bits >> np.uint64(32), bits & np.uint64(0xFFFFFFFF)]) / 2.0**32
    offsets: Floats = (shares - 0.5) * _SPREAD
    return offsets
