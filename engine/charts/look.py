"""The colours and proportions that the screen and the figures share."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Look:
    """A layer's colour is "#rrggbb", or the name of one of these roles."""

    background: str
    ink: str
    faint: str
    accent: str
    rim: str

    def colour(self, colour: str) -> str:
        return colour if colour.startswith("#") else str(getattr(self, colour))


LIGHT = Look(background="#ffffff", ink="#23272e", faint="#737a86", accent="#c2185b", rim="#ffffff")
DARK = Look(background="#181a1f", ink="#e6e8ec", faint="#8b929e", accent="#ff6fa5", rim="#c9cdd4")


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
