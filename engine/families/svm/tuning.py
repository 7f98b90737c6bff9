"""For the Tune tab: where the automatic γ lies."""

from typing import Any

from engine.families.svm import GAMMA
from engine.families.svm.fit import automatic_gamma
from engine.pipeline.training import Fit
from engine.settings.setting import Setting


def automatic(setting: Setting[Any], fit: Fit) -> float | None:
    return automatic_gamma(fit.model.transform(fit.training.points)) if setting is GAMMA else None
