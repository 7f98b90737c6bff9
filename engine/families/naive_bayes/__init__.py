"""Naive Bayes, with a Gaussian for each number and counts for each category."""

from engine.families.gaussian import PRIORS
from engine.insight.tabs import Count
from engine.settings.family import Family
from engine.settings.setting import Setting
from engine.settings.tab import Options, Tab

SMOOTHING = Setting(
    "smoothing",
    1.0,
    "Smoothing",
    "The count added to each category in each class, so that an unseen one is not impossible.",
    bounds=(0, 1000),
    stops=(0, 0.1, 0.5, 1, 2, 5, 10),
)


class _Curves(Options, frozen=True):
    page: Count = 0


FAMILY = Family(
    (__name__, "engine.families.gaussian"),
    "Naive Bayes",
    "A bell curve or counts per class and feature, as if the features were independent.",
    "Gaussian",
    main_settings=(PRIORS,),
    more_settings=(SMOOTHING,),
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
