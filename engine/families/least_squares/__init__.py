"""Least squares on the classes' indicators."""

from engine.insight.tabs import HAND, PartOptions
from engine.settings.family import Family
from engine.settings.tab import Tab

FAMILY = Family(
    (__name__, "engine.families.linear"),
    "Least squares",
    "Fits each class's 0/1 indicator by linear regression. The highest fit wins.",
    "Linear",
    tabs=(
        Tab(
            "indicators",
            "Indicators",
            "Each class's fitted indicator along a line through the classes.",
            PartOptions,
            show="indicators_tab.panel",
            readings=("masked",),
        ),
        HAND,
    ),
    gives_probabilities=False,
    cares_about_scale=False,
    fits_strategies=True,
    bisects=True,
    is_linear=True,
)
