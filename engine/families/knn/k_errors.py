"""Training, test and cross-validated error against k."""

from dataclasses import dataclass, replace

import numpy as np

from engine.charts.chart import Area, Chart, Dots, Guide, Layer, Line, Text
from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.core.limits import MAX_ROWS
from engine.data.dataset import Dataset
from engine.families.knn import LARGEST_K
from engine.families.knn.choice import KCurve, k_curve, mistakes_by_k
from engine.families.knn.neighbourhood import neighbourhood
from engine.features.plane import Bounds
from engine.insight.panel import Button, Number, Panel, Plot, Question, Remark, Reply
from engine.insight.sheet import figure, percent
from engine.pipeline.evaluation import FEW_FOLDS, NO_FOLDS
from engine.pipeline.training import Fit

MOST_K = 200
_NO_VOTE = Chart(
    (Text(0, 0, "Point at the canvas\nto see who votes there.", "faint"),),
    "The vote",
    show_axes=False,
)


@dataclass(frozen=True, eq=False)
class KErrors:
    """Each array has an entry per k, from 1 up. All are errors of the native vote."""

    curve: KCurve
    training: Floats
    test: Floats | None

    @property
    def has_small_folds(self) -> bool:
        """Their errors differ mostly by their smallness: one point's is 0% or 100%."""
        folds = len(self.curve.fold_errors)
        return folds > FEW_FOLDS or folds == self.curve.tested

    @property
    def spread(self) -> Floats:
        """The standard deviation of the folds' errors, or the pooled error's standard error."""
        curve = self.curve
        if self.has_small_folds:
            return np.sqrt(curve.errors * (1 - curve.errors) / curve.tested)
        spread: Floats = curve.fold_errors.std(0, ddof=1)
        return spread


def k_errors(fit: Fit, largest: int = LARGEST_K) -> KErrors:
    settings = fit.model.settings
    curve = k_curve(fit.training, settings, largest)
    if curve is None:
        raise InputError(NO_FOLDS)

    def errors(asked: Dataset) -> Floats:
        return mistakes_by_k(fit.training, asked, settings, len(curve.errors)) / len(asked)

    test = errors(fit.data.subset(fit.is_test)) if fit.is_test.any() else None
    return KErrors(curve, errors(fit.training), test)


def k_chart(errors: KErrors, used: int) -> Chart:
    crossed, best = 100 * errors.curve.errors, errors.curve.best
    k = np.arange(1.0, len(crossed) + 1)
    low, high = (np.clip(crossed + side * 100 * errors.spread, 0, 100) for side in (-1, 1))
    spread = "standard error" if errors.has_small_folds else "sd"
    lines = [
        Line(k, 100 * errors.training, "ink", label="training"),
        Line(k, crossed, "accent", 2.2, label=f"cross-validated ± 1 {spread}"),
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


def _use(k: float) -> Reply:
    return Reply(settings={"k": round(k)})


def _chart_up_to(k: float) -> Reply:
    return Reply({"largest": round(k)})


def show(question: Question) -> Panel:
    fit, largest = question.fit, min(max(question.options.largest, 5), MOST_K)
    # Neither k, the strategy nor the threshold changes the curves.
    bare = fit.model.settings.changed({"k": 1, "strategy": "native", "last_takes_rest": False})
    bare = bare.at_threshold(None)
    errors = question.remembered(
        "errors", lambda: k_errors(fit, largest), (fit.data, bare, largest)
    )
    k, best, last = int(fit.facts["k"]), errors.curve.best, len(errors.training)
    curve = question.remembered("curve", lambda: k_chart(errors, k), (errors, k))
    readings = {"largest": largest, "k": k, "best_k": best, "best_error": errors.curve.errors.min()}
    summary = f"k = {k:,} is beyond the chart."
    if k <= last:
        training, crossed = errors.training[k - 1], errors.curve.errors[k - 1]
        readings |= {"training_error": training, "cv_error": crossed}
        summary = f"Error: {percent(training)} training, "
        summary += f"{percent(crossed)} ± {percent(errors.spread[k - 1])} cross-validated"
    summary = "At threshold 0.5. " * bool(fit.model.threshold) + summary
    vote, sentences, layers = _NO_VOTE, [], tuple[Layer, ...]()
    if question.position is not None:
        near = neighbourhood(fit, question.outcome.plane, question.position)
        vote, layers, radius = near.chart, near.layers, near.distances[-1]
        sentences = near.remarks or [f"The ball's radius is {figure(radius)}."]
        readings |= {"voters": len(near.rows), "radius": radius}
    sentences += ["This tab shows the native vote."] * bool(fit.model.classifier.strategy)
    controls = (
        Number("k in use", "How many nearest points vote.", k, (1, MAX_ROWS), _use, prefix="k = "),
        Button("Use best k", "The smallest with the least error.", _use(best), enabled=k != best),
        Remark(summary),
        Number("Largest k", "On the chart.", largest, (5, MOST_K), _chart_up_to, prefix="up to "),
    )
    parts = (
        Plot(
            "Error against k",
            curve,
            5,
            lambda x, _: _use(min(max(x, 1), last)),
            "Click to use a k.",
        ),
        Plot("The vote under the mouse", replace(vote, caption=" ".join(sentences)), 2),
    )
    return Panel(controls, parts, layers, figure=lambda: [curve], readings=readings)
