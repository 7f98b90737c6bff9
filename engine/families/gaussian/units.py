"""The Gaussians as people read them: in the data's own units, where the features have any."""

import numpy as np

from engine.core.arrays import Floats
from engine.families.gaussian.classifier import gaussians_of
from engine.features.steps import Scale
from engine.model.model import REST, Model


def has_own_units(model: Model) -> bool:
    """The Gaussians of polynomial terms and of a plane's axes stay as the model sees them."""
    return len(model.steps) == 1


def units(model: Model) -> Scale:
    """A feature, as it is shown, is centre + spread · what the classifier sees."""
    width = gaussians_of(model.classifier).means.shape[1]
    return model.scale if has_own_units(model) else Scale(np.zeros(width), np.ones(width))


def means_and_deviations(model: Model) -> tuple[Floats, Floats]:
    gaussians, unit = gaussians_of(model.classifier), units(model)
    return unit.centre + unit.spread * gaussians.means, unit.spread * np.sqrt(gaussians.variances)


def log_determinants(model: Model) -> Floats:
    gaussians = gaussians_of(model.classifier)
    of_units = 2 * (gaussians.variances > 0) @ np.log(units(model).spread)
    logs: Floats = gaussians.log_determinants + of_units
    return logs


def gaussian_names(model: Model) -> list[str]:
    names = [style.name for style in model.trained_classes]
    rests = len(gaussians_of(model.classifier).means) - len(names)
    return names + [f"{REST.name} (not {name})" for name in names[:rests]]
