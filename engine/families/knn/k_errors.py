"""Training, test and cross-validated error against k."""

from dataclasses import dataclass

import numpy as np

from engine.charts.chart import Area, Chart, Dots, Guide, Layer, Line, Text
from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.data.dataset import Dataset
from engine.families.knn import LARGEST_K
from engine.families.knn.choice import KCurve, k_curve, mistakes_by_k
from engine.features.plane import Bounds
from engine.insight.sheet import percent
from engine.pipeline.evaluation import NO_FOLDS
from engine.pipeline.training import Fit
from engine.settings.settings import Settings

MOST_K = 200


@dataclass(frozen=True, eq=False)
class KErrors:
    """Each array has an entry per k, from 1 up. All are errors of the native vote."""

    made_from: tuple[Dataset, Settings, int]
    curve: KCurve
    training: Floats
    test: Floats | None

    @property
    def spread(self) -> Floats:
        """The standard deviation of the folds' errors."""
        spread: Floats = self.curve.fold_errors.std(0, ddof=1)
        return spread


def k_errors(fit: Fit, largest: int = LARGEST_K, previous: KErrors | None = None) -> KErrors:
    """A `previous` result is returned as it is if only k or the strategy has changed."""
    settings = fit.model.settings.changed({"k": 1, "strategy": "native", "last_takes_rest": False})
    made_from = fit.data, settings, largest
    if previous is not None and previous.made_from == made_from:
        return previous
    curve = k_curve(fit.training, settings, largest)
    if curve is None:
        raise InputError(NO_FOLDS)

    def errors(asked: Dataset) -> Floats:
        return mistakes_by_k(fit.training, asked, settings, len(curve.errors)) / len(asked)

    test = errors(fit.data.subset(fit.is_test)) if fit.is_test.any() else None
    return KErrors(made_from, curve, errors(fit.training), test)


def k_chart(errors: KErrors, used: int) -> Chart:
    crossed, best = 100 * errors.curve.errors, errors.curve.best
    k = np.arange(1.0, len(crossed) + 1)
    low, high = (np.clip(crossed + side * 100 * errors.spread, 0, 100) for side in (-1, 1))
    lines = [
        Line(k, 100 * errors.training, "ink", label="training"),
        Line(k, crossed, "accent", 2.2, label="cross-validated ± 1 sd"),
    ]
    if errors.test is not None:
        lines.append(Line(k, 100 * errors.test, "faint", label="test"))
    top = 1.25 * max(4.0, high.max(), *(line.y.max() for line in lines))
    lowest = crossed[best - 1]
    layers: list[Layer] = [
        Area(np.r_[k, k[::-1]], np.r_[low, high[::-1]], "accent", 0.15),
        *lines,
        Dots(k[best - 1 : best], np.array([lowest]), "accent", "star", 6),
        Text(best, 0.98 * top, f"best: k = {best}, {percent(lowest / 100)}", "accent", (0.5, 0)),
    ]
    if used <= len(k):
        layers.insert(1, Guide("x", used, "ink", "in use"))
    bounds = Bounds(0.4, len(k) + 0.6, -0.04 * top, top)
    return Chart(tuple(layers), x_label="k", y_label="error, %", bounds=bounds)
