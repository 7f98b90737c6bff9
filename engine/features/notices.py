"""What the user should know about how the features were scaled."""

import numpy as np

from engine.core.wording import joined
from engine.data.dataset import Dataset
from engine.data.notices import Notice, Remedy
from engine.features.preparation import Prepared, in_own_coordinates
from engine.features.steps import Scale
from engine.features.wild import wild_notices

STANDARDISE = Remedy("Standardise features", {"scale": "standard"})
_UNEVEN_SPREADS = 20


def scaling_notices(data: Dataset, prepared: Prepared) -> list[Notice]:
    """`data` includes any test rows, so that a remedy selects the right ones."""
    wild = wild_notices(data, prepared.wild)
    return [*wild, *_uneven_scales(data, prepared), *_moved_origins(data, prepared)]


def _moved_origins(data: Dataset, prepared: Prepared) -> tuple[Notice, ...]:
    settings, scale = prepared.problem.settings, prepared.steps[0]
    assert isinstance(scale, Scale)
    moved = np.flatnonzero(scale.centre)
    if not (in_own_coordinates(settings) and len(moved)) or settings.reduce:
        return ()
    names = [f"“{data.features[i]}” from {scale.centre[i]:.12g}" for i in moved]
    text = (
        "So far from zero, the data's own coordinates would lose their digits. "
        f"The model measures {joined(names, len(names))}."
    )
    return (Notice("moved-origin", text, STANDARDISE),)


def _uneven_scales(data: Dataset, prepared: Prepared) -> tuple[Notice, ...]:
    settings, spreads = prepared.problem.settings, prepared.summary.deviation
    cares = settings.keeps_angles and settings.family.favours_wide_features(settings)
    # A few clicks in a row are thin by chance, not by their units.
    if not cares or len(data) < 10 or not spreads.any():
        return ()
    wide, narrow = spreads.argmax(), np.where(spreads > 0, spreads, np.inf).argmin()
    if spreads[wide] / _UNEVEN_SPREADS < spreads[narrow]:
        return ()
    text = (
        f"“{data.features[wide]}” has a spread of {spreads[wide]:.3g} and "
        f"“{data.features[narrow]}” only {spreads[narrow]:.3g}, so the model almost ignores it."
    )
    return (Notice("uneven-scales", text, STANDARDISE),)
