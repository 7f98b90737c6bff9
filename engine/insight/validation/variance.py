"""Bias and variance: the same model, fitted again to other samples."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.charts.chart import Chart, Display, Line
from engine.charts.look import MOST_MARKERS
from engine.charts.scene import scene_chart, view_around
from engine.core.arrays import Floats, Ints, sample_rows
from engine.core.errors import InputError
from engine.core.polygons import with_gaps
from engine.core.wording import counted, percent, sample_note, without_flags
from engine.features.plane import Bounds
from engine.insight.bars import Bar, bar_chart
from engine.insight.compare.bayes import Bayes, bayes_for, drawn_classes
from engine.insight.panel import Control, Number, Panel, Plot, Question, Reply, Switch
from engine.insight.sheet import NOTHING
from engine.insight.tabs import FEWEST_REFITS, MOST_REFITS
from engine.insight.validation.learning_curve import learning_chart, learning_curve, refitted
from engine.insight.validation.resampling import Resampler
from engine.model.model import Model
from engine.pipeline.outcome import Outcome
from engine.regions.outlines import Outliner
from engine.regions.points import predict_points
from engine.regions.tracing import Grid

_GRID_SAMPLES = 40_000
# More than this would take longer to paint than a frame.
_MOST_CORNERS = 80_000
# While the points still await their classes, so many give the first training error.
_FIRST_POINTS = 500
_OPACITY = 0.5
_FULL_BAR = 0.2
_MEANINGS = {
    "variance": "Variance: how often a refit differs from the majority.",
    "bias": "Bias: how often the majority differs from Bayes.",
}
_COLOURS = {"variance": "accent", "bias": "ink"}


class Refit(NamedTuple):
    """`answers` are its classes for the points that all refits are asked about."""

    model: Model
    answers: Ints


class Truth(NamedTuple):
    """The Bayes rule, with its `answers` and its `error` on the same points."""

    bayes: Bayes
    answers: Ints
    error: float


def majority(answers: Ints) -> Ints:
    """The commonest class in each column. A tie goes to the first."""
    votes = [(answers == label).sum(0) for label in range(int(answers.max()) + 1)]
    winners: Ints = np.argmax(votes, 0)
    return winners


def _resampler(question: Question, recipe_classes: Ints | None) -> Resampler:
    """The same one for as long as only the model changes."""
    fit, settings = question.fit, question.outcome.settings
    is_fresh = recipe_classes is not None and not question.options.bootstrap
    source = (question.recipe, recipe_classes) if is_fresh else (None, None)
    key = fit.data, source[0], settings.seed, settings.test_share
    return question.remembered(
        "resampler", lambda: Resampler(fit.training, settings.seed, *source), key
    )


def _truth(question: Question, resampler: Resampler) -> Truth | None:
    if (bayes := bayes_for(question.recipe, question.fit.data)) is None:
        return None
    answers = bayes.rule(resampler.asked.points.T)
    return Truth(bayes, answers, float((answers != resampler.asked.labels).mean()))


def _refits(
    question: Question, resampler: Resampler
) -> tuple[list[Refit | InputError], list[Floats], bool]:
    """The refits so far, their boundaries, and whether more is to come.

    In a new view the refits stay, and each keeps its old line until it has been traced again.
    """
    fit, plane, wanted = question.fit, question.outcome.plane, question.options.refits
    # A repeated point would sit in several folds, and so mislead a cross-validation inside the fit.
    settings = fit.chosen if resampler.recipe is None else fit.model.settings
    refits: list[Refit | InputError] = question.remembered("refits", list, (fit, resampler))
    lines: dict[int, Floats] = question.remembered("lines", dict, (fit, resampler, plane))
    grid = replace(Grid.of_about(_GRID_SAMPLES, question.bounds, 3 / 2), halvings=5)

    def add(index: int) -> None:
        if index == len(refits):
            model = refitted(resampler.sample(index), settings)
            if isinstance(model, InputError):
                refits.append(model)
            else:
                refits.append(Refit(model, predict_points(model, resampler.asked.points).labels))
        if isinstance(refit := refits[index], Refit):
            rings = Outliner(refit.model, plane).regions(grid)[0]
            lines[index] = with_gaps([line for ring in rings for line in ring.borders()])

    traced = question.gradually("traced", range(wanted), add, (fit, resampler, plane, grid))
    return refits[:wanted], [lines[i] for i in lines if i < wanted], len(traced) < wanted


def _refit_layers(lines: Sequence[Floats], apart: bool) -> list[Line]:
    """The screen paints one long line faster. In a figure only separate lines darken each other."""
    within = np.cumsum([line.shape[1] for line in lines]) <= _MOST_CORNERS
    if not (shown := lines[: max(1, int(within.sum()))]):
        return []
    label = counted(len(shown), "refit")
    opacity = _OPACITY * min(1, 20 / len(shown)) ** 0.5
    # Intricate lines are thinner, or they would bury the points.
    width = float(np.interp(np.mean([line.shape[1] for line in shown]), (80, 200), (1.8, 1.0)))
    return [
        Line(x, y, "accent", width, label=label * (index == 0), opacity=opacity)
        for index, (x, y) in enumerate(shown if apart else [np.hstack(shown)])
    ]


def _bayes_layers(bayes: Bayes, bounds: Bounds) -> list[Line]:
    """A rim in the background's colour lifts it out of the refits."""
    line = replace(bayes.boundary(bounds, 2.6), label="Bayes boundary")
    return [Line(line.x, line.y, "background", 4.4, opacity=0.8), line]


def _summary(
    resampler: Resampler, readings: Mapping[str, float], tried: Sequence[Refit | InputError]
) -> Chart:
    """The bars keep their scale, so that they can be compared as a setting moves."""
    size, total = resampler.size, len(resampler.training)
    kind = "bootstrap sample" if resampler.recipe is None else "fresh draw"
    title = f"{counted(int(readings['refits']), kind)} of {size:,} points"
    shown = [name for name in _MEANINGS if name in readings]
    notes = [_MEANINGS[name] for name in shown]
    if size < total:
        notes.append(f"The model itself is trained on {total:,} points.")
    if refusals := [each for each in tried if isinstance(each, InputError)]:
        notes.insert(0, f"{len(refusals)} more failed: {without_flags(str(refusals[0]))}")
    bars = [Bar(n.title(), readings[n], percent(readings[n]), _COLOURS[n]) for n in shown]
    bars = bars or [Bar("Variance", 0, NOTHING)]
    chart = bar_chart(title, bars, max(_FULL_BAR, *(bar.length for bar in bars)))
    return replace(chart, caption=" ".join(notes))


def _before_refits(question: Question, resampler: Resampler) -> Chart:
    """What is known of a slow model at once."""
    outcome, training, note = question.outcome, question.fit.training, ""
    if (accuracy := outcome.accuracy()) is None:
        some = training.subset(sample_rows(len(training), _FIRST_POINTS))
        answers = predict_points(question.fit.model, some.points).labels
        accuracy, note = (answers == some.labels).mean(), sample_note(len(some), len(training))
    error = 1 - float(accuracy)
    bars = [Bar("Training", error, percent(error), "ink")]
    chart = bar_chart("Error of the model in use", bars, max(_FULL_BAR, error))
    samples = f"{question.options.refits} samples of {resampler.size:,} points"
    caption = f"{note} Working: the model is being fitted again to {samples}."
    return replace(chart, caption=caption.strip())


def _measures(refits: Sequence[Refit], truth: Truth | None) -> dict[str, float]:
    if len(refits) < FEWEST_REFITS:
        return {}
    answers = np.array([refit.answers for refit in refits])
    winners = majority(answers)
    bias = {} if truth is None else {"bias": float((winners != truth.answers).mean())}
    return {"variance": float((answers != winners).mean()), **bias}


def _set_refits(count: float) -> Reply:
    return Reply({"refits": round(count)})


def _picture(outcome: Outcome, seen: Bounds) -> Chart:
    """The points, as far as both they and the canvas reach: lines are traced only that far."""
    scene = outcome.scene(
        Display(regions=False, boundaries=False, hatching=False, rings=False, marks=False)
    )
    view = view_around(scene, outcome.settings)
    around = view.bounds or seen
    low, high = np.maximum(seen[::2], around[::2]), np.minimum(seen[1::2], around[1::2])
    bounds = Bounds(low[0], high[0], low[1], high[1]) if (low < high).all() else seen
    chart = scene_chart(scene, bounds, view.equal_axes)
    return replace(chart, title=outcome.settings_in_use.title)


def show(question: Question) -> Panel:
    fit, options, recipe = question.fit, question.options, question.recipe
    classes = question.remembered(
        "classes", lambda: drawn_classes(recipe, fit.data), (recipe, fit.data)
    )
    resampler = _resampler(question, classes)
    truth = question.remembered("truth", lambda: _truth(question, resampler), (resampler, recipe))
    tried, lines, is_unfinished = _refits(question, resampler)
    refits = [refit for refit in tried if isinstance(refit, Refit)]
    if not refits and not is_unfinished:
        raise InputError(f"The model could not be fitted to any of the samples. {tried[0]}")
    curve = learning_curve(question, resampler, waits=len(tried) < FEWEST_REFITS)

    readings = {"refits": len(refits), "fresh": resampler.recipe is not None, "bayes": 0.0}
    readings |= _measures(refits, truth)
    if len(curve.sizes):
        readings["training_error"] = curve.training[-1].mean()
        readings["held_out_error"] = curve.held_out[-1].mean()
    limits = FEWEST_REFITS, MOST_REFITS
    help = "How many times the model is fitted again, each time to another sample."
    controls: list[Control] = [
        Number("Refits", help, options.refits, limits, _set_refits, suffix=" refits")
    ]
    if classes is not None:
        help = "Sample from your points with replacement, and not afresh from the generator."
        controls.append(Switch("bootstrap", "Bootstrap", help, options.bootstrap))
    bayes: list[Line] = []
    if truth is not None:
        help = "The best boundary there is for this generator."
        controls.append(Switch("bayes", "Bayes boundary", help, options.bayes))
        readings |= {"bayes": options.bayes, "bayes_error": truth.error}
        if options.bayes:
            key = truth.bayes, question.bounds
            bayes = question.remembered("bayes", lambda: _bayes_layers(*key), key)

    summary = _summary(resampler, readings, tried) if tried else _before_refits(question, resampler)
    learning = learning_chart(curve, None if truth is None else truth.error)

    view = question.outcome, question.bounds
    picture = question.remembered("picture", lambda: _picture(*view), view)

    def figure() -> list[Chart]:
        numbers = [f"{n.title()}: {percent(readings[n])}." for n in _MEANINGS if n in readings]
        refit_lines = tuple(_refit_layers(lines, apart=True))
        # Markers cover the lines, but a crowd would hide them.
        is_crowd = len(fit.data) > MOST_MARKERS
        layers = picture.layers + refit_lines if is_crowd else refit_lines + picture.layers
        caption = " ".join([f"{summary.title}.", *numbers, picture.caption]).strip()
        return [replace(picture, layers=(*layers, *bayes), caption=caption), learning]

    return Panel(
        controls,
        (Plot("Bias and variance", summary, 2), Plot("Learning curve", learning, 3)),
        (*_refit_layers(lines, apart=False), *bayes),
        hides_marks=True,
        figure=figure,
        readings=readings,
        is_unfinished=is_unfinished or curve.is_unfinished,
        is_costly=True,
        knows_bands=True,
    )
