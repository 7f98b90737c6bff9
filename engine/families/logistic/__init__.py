"""Logistic regression: binomial for two classes, multinomial (softmax) for more."""

from engine.insight.tabs import EQUATION, HAND, SURFACE, TRAINING
from engine.optimise.settings import L2, SOLVER_SETTINGS, is_stochastic, minds_units
from engine.settings.family import Family

FAMILY = Family(
    (__name__, "engine.families.linear"),
    "Logistic regression",
    "Straight boundaries, placed to make the labels most likely.",
    "Linear",
    main_settings=(L2,),
    more_settings=SOLVER_SETTINGS,
    tabs=(TRAINING, SURFACE, HAND, EQUATION),
    shortcut="Ctrl+1",
    favours_wide_features=minds_units,
    needs_row_order=is_stochastic,
    bisects=True,
    is_linear=True,
)
