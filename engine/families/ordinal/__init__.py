"""Ordinal logistic regression (proportional odds): one score, cut by increasing thresholds."""

from engine.insight.tabs import EQUATION, HAND, SURFACE, TRAINING
from engine.optimise.settings import L2, SOLVER_SETTINGS, is_stochastic, minds_units
from engine.settings.family import Family

FAMILY = Family(
    (__name__, "engine.families.linear"),
    "Ordinal logistic",
    "Parallel bands, for classes that are ranked in their list order.",
    "Linear",
    main_settings=(L2,),
    more_settings=SOLVER_SETTINGS,
    tabs=(TRAINING, SURFACE, HAND, EQUATION),
    shortcut="Ctrl+2",
    favours_wide_features=minds_units,
    ranks_classes=True,
    needs_row_order=is_stochastic,
    bisects=True,
    is_linear=True,
)
