"""Quadratic discriminant analysis."""

from engine.families.gaussian import PRIORS
from engine.settings.family import Family

FAMILY = Family(
    (__name__, "engine.families.gaussian"),
    "QDA",
    "Curved boundaries between Gaussian classes, each of its own shape.",
    "Gaussian",
    main_settings=(PRIORS,),
    cares_about_scale=False,
    fits_strategies=True,
    bisects=True,
)
