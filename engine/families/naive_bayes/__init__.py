"""Gaussian naive Bayes."""

from engine.families.gaussian import PRIORS
from engine.insight.tabs import Count
from engine.settings.family import Family
from engine.settings.tab import Options, Tab


class _Curves(Options, frozen=True):
    page: Count = 0


FAMILY = Family(
    (__name__, "engine.families.gaussian"),
    "Naive Bayes",
    "A bell curve per class and feature, as if the features were independent.",
    "Gaussian",
    main_settings=(PRIORS,),
    tabs=(
        Tab(
            "curves",
            "Bell curves",
            "Each feature's curve in each class, over the values that it was fitted to.",
            _Curves,
            show="curves_tab.panel",
            follows="probe",
        ),
    ),
    cares_about_scale=False,
    fits_strategies=True,
    bisects=True,
)
