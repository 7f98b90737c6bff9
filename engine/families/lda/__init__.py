"""Fisher's linear discriminant analysis."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from msgspec import Meta

from engine.families.gaussian import PRIORS
from engine.insight.tabs import Count, PartOptions
from engine.settings.family import Family
from engine.settings.tab import Tab


class _Projection(PartOptions, frozen=True):
    direction: Count = 0
    ellipses: Literal["own", "pooled", "none"] = "own"


class _Axis(PartOptions, frozen=True):
    angle: Annotated[float, Meta(ge=-1e12, le=1e12)] = 0.0
    snap: Literal["fisher", "principal", "means"] | None = None

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """The axis follows its snap until it is given an angle."""
        return super().changed({"snap": None, **changes} if "angle" in changes else changes)


FAMILY = Family(
    (__name__, "engine.families.linear"),
    "Fisher LDA",
    "Straight boundaries between Gaussian classes of one shared shape.",
    "Gaussian",
    main_settings=(PRIORS,),
    tabs=(
        Tab(
            "projection",
            "Projection",
            "The classes along Fisher's direction, and the scatter matrices.",
            _Projection,
            "projection.show",
            readings=(
                *("direction", "directions", "J", "share", "error", "threshold"),
                *("ellipses", "singular", "part"),
            ),
            joined_by=("axis",),
            page_title="Fisher's direction",
        ),
        Tab(
            "axis",
            "Turn the axis",
            "Choose a direction by hand, and see how well it separates the classes.",
            _Axis,
            "axis.show",
            readings=(
                *("angle", "J", "best_J", "J_share", "error", "part"),
                *("fisher_angle", "principal_angle", "means_angle"),
                *("fisher_gap", "principal_gap", "means_gap"),
            ),
        ),
    ),
    shortcut="Ctrl+3",
    cares_about_scale=False,
    bisects=True,
    is_linear=True,
)
