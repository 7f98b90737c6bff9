"""Why this class? The arithmetic that leads from one position to the model's answer."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.features.plane import Plane, Position
from engine.insight.probe import Probe, Working
from engine.insight.why_linear import discriminant, logistic, ordinal
from engine.insight.why_votes import neighbours, one_vs_one, one_vs_rest
from engine.pipeline.training import Fit

_WORKINGS: dict[str, Callable[[Probe], Working]] = {
    "logistic": logistic,
    "ordinal": ordinal,
    "lda": discriminant,
    "knn": neighbours,
    "ovr": one_vs_rest,
    "ovo": one_vs_one,
}


@dataclass(frozen=True, eq=False)
class Explanation:
    probe: Probe
    working: Working


def explain(fit: Fit, plane: Plane, position: Position) -> Explanation:
    settings, probe = fit.model.settings, Probe(fit, plane, position)
    kind = settings.strategy if fit.model.classifier.strategy else settings.algorithm
    return Explanation(probe, _WORKINGS[kind](probe))
