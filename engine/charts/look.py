"""The colours and proportions that the screen and the figures share."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.core.arrays import Floats
from engine.model.rules import Ambiguity

# A region is its class colour at this opacity; doubt veils it with up to this much background.
REGION_OPACITY = 0.40
DEEPEST_VEIL = 0.68
# Over all but the points in focus.
FOCUS_VEIL = 0.6
# Sizes are in screen pixels at 100%.
MARKER_RADIUS = 4.6
RING_RADIUS = 8.5
HATCH_SPACING = 8
HATCH_OPACITY = 0.5
# Of the line between two categories' bands.
BAND_EDGE_OPACITY = 0.25
# As a share of the ring's radius.
RING_WIDTH = 0.15
# In a legend, beside a class's marker.
KEY_SIZES = {"ring": 1.3, "speck": 0.5}
# More points than this in view hide each other, and are drawn as a crowd of plain dots.
MOST_MARKERS = 3000
# In matplotlib's notation: rising lines, both diagonals, falling lines.
HATCHES = {Ambiguity.UNCLAIMED: "/", Ambiguity.CONTESTED: "x", Ambiguity.TIED: "\\"}
# On a dark background: the least contrast of a line or marker, and of a hollow marker's thin rim.
MARK_CONTRAST, HOLLOW_CONTRAST = 4.5, 7.0
# There, a region's colour keeps within these luminances, and is greyer the greater the doubt.
_DARK_REGIONS = (0.05, 0.205)
_DOUBT_GREY, _GREY_SHARES = "#30333a", (0.16, 0.55)


@dataclass(frozen=True)
class Look:
    """A layer's colour is "#rrggbb", or the name of one of these roles."""

    background: str
    ink: str
    faint: str
    accent: str
    rim: str
    focus: str
    is_dark: bool = False

    def colour(self, colour: str, contrast: float = MARK_CONTRAST) -> str:
        """One that would be lost on a dark background is made lighter."""
        own = colour if colour.startswith("#") else str(getattr(self, colour))
        is_lifted = self.is_dark and colour != "background"
        return _lifted(own, self.background, contrast) if is_lifted else own

    def tints(self, colour: str, doubts: Floats) -> Floats:
        """A class's region as rows of red, green and blue. Doubt runs from 0 to 1, a pure guess."""
        background, doubts = rgb(self.background), doubts[:, None]
        if self.is_dark:
            deep = _deepened(rgb(colour))
            return deep + (rgb(_DOUBT_GREY) - deep) * np.interp(doubts, (0, 1), _GREY_SHARES)
        opacities = REGION_OPACITY * (1 - DEEPEST_VEIL * doubts)
        return background + (rgb(colour) - background) * opacities


LIGHT = Look("#ffffff", "#23272e", "#737a86", "#c2185b", rim="#ffffff", focus="#2457b8")
DARK = Look(
    "#181a1f", "#eef0f3", "#a0a7b2", "#ff9cc2", rim="#e6e8ec", focus="#8ab4ff", is_dark=True
)


def rgb(colour: str) -> Floats:
    """Red, green and blue, from 0 to 255."""
    return np.array(list(bytes.fromhex(colour[1:7])), float)


def _luminance(colours: Floats) -> Floats:
    """As WCAG defines it, for contrast ratios."""
    shares = colours / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    luminance: Floats = linear @ [0.2126, 0.7152, 0.0722]
    return luminance


@lru_cache(maxsize=512)
def _lifted(colour: str, background: str, contrast: float) -> str:
    """Brighter until it has this contrast and, if that is not enough, whiter."""
    own = rgb(colour)
    brightest = (own + 1) * 256 / (own.max() + 1) - 1
    steps = np.rint(np.vstack([np.linspace(own, brightest), np.linspace(brightest, [255] * 3)]))
    enough = _luminance(steps) + 0.05 >= contrast * (_luminance(rgb(background)) + 0.05)
    return "#" + bytes(steps[enough.argmax()].astype(np.uint8)).hex()


def _deepened(colour: Floats) -> Floats:
    """Dark enough for light ink to show on it, as if under more coats of the same paint.

    Mixed with black instead, orange would turn brown and yellow olive.
    """
    coats = np.geomspace(0.3, 12, 400)[:, None]
    steps = 255 * (colour.clip(8, 235) / 255) ** coats
    wanted = np.clip(1.4 * _luminance(colour) ** 2, *_DARK_REGIONS)
    deep: Floats = steps[np.abs(_luminance(steps) - wanted).argmin()]
    return deep


def veil(confidence: Floats, classes: int) -> Floats:
    """The background's opacity over a region: none when certain, deepest at a pure guess."""
    doubt = (1 - confidence) / (1 - 1 / classes)
    opacity: Floats = DEEPEST_VEIL * doubt.clip(0, 1)
    return opacity


def marker_radius(points: int) -> float:
    """Markers shrink as they crowd, so that the regions still show."""
    return MARKER_RADIUS * (1.0 if points <= 500 else 0.8 if points <= 1500 else 0.62)


def shrinkage(side: float) -> float:
    """How much smaller markers are in a plot whose shorter side is this long."""
    return 1.0 if side > 260 else 0.75 if side > 130 else 0.55


def marker_outline(radius: float, hollow: bool) -> tuple[float, float]:
    """The radius and the width of a marker's rim, so that hollow and filled look as large."""
    return (radius * 0.9, radius * 0.36) if hollow else (radius * 1.1, radius * 0.2)


def ring_radius(marker: float) -> float:
    return marker * RING_RADIUS / MARKER_RADIUS


def crowd_diameter(points: int) -> int:
    return 4 if points < 10_000 else 3 if points < 60_000 else 2
