"""For the Tune tab: every k from one search, and who votes under the mouse."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from engine.core.arrays import Ints
from engine.data.dataset import Dataset
from engine.families.knn import K
from engine.families.knn.choice import mistakes_by_k
from engine.families.knn.neighbourhood import neighbourhood
from engine.features.plane import Plane, Position
from engine.insight.panel import Panel, Plot
from engine.insight.sheet import figure
from engine.model.strategies import OneVsRest, strategy_for
from engine.pipeline.sweep import CountMistakes, Value
from engine.pipeline.training import Fit
from engine.settings.setting import Setting
from engine.settings.settings import Settings


def one_pass(setting: Setting[Any], settings: Settings, data: Dataset) -> CountMistakes | None:
    """Only where the native vote decides, as it also does under a full one-vs-rest."""
    classes = int(np.count_nonzero(data.counts))
    if setting is not K or strategy_for(settings, classes) not in (None, OneVsRest(classes)):
        return None

    def count(known: Dataset, asked: Dataset, values: Sequence[Value]) -> Ints:
        k = np.array(values, int)
        mistakes: Ints = mistakes_by_k(known, asked, settings, int(k.max()))[k - 1]
        return mistakes

    return count


def automatic(setting: Setting[Any], fit: Fit) -> float | None:
    return float(fit.facts["k"]) if setting is K else None


def under_mouse(fit: Fit, plane: Plane, position: Position) -> Panel:
    near = neighbourhood(fit, plane, position)
    radius = near.distances[-1]
    sentences = near.remarks or [f"The ball's radius is {figure(radius)}."]
    sentences += ["This is one vote among all classes."] * bool(fit.model.classifier.strategy)
    vote = Plot("The vote", replace(near.chart, caption=" ".join(sentences)))
    return Panel((), (vote,), near.layers, readings={"voters": len(near.rows), "radius": radius})
