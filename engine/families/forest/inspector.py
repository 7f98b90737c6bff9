"""The Forest tab."""

from dataclasses import replace

import numpy as np

from engine.charts.chart import Chart, Display, Dots, Guide, Layer, Line, Scene
from engine.core.wording import percent, rounded_percent, sample_note
from engine.families.forest.bootstrap import draws, point_keys
from engine.families.forest.measures import ErrorCurves, error_curves, importances
from engine.families.tree import CRITERION
from engine.families.tree.marks import split_layers
from engine.families.tree.trees import Trees, trees_of
from engine.families.tree.wording import Wording
from engine.features.plane import Bounds
from engine.insight.bars import MOST_BARS, Bar, bar_chart
from engine.insight.panel import (
    Button,
    Control,
    Panel,
    Part,
    Playback,
    Plot,
    Question,
    Remark,
    Reply,
    Stack,
)
from engine.model.model import Model

_PER_PAGE = 6
# Past so many points times trees, the errors come from a sample. A vote has a share per class.
_MOST_VOTES, _MOST_SHARES = 250_000, 2_000_000


def panel(question: Question) -> Panel:
    subproblem, options = question.subproblem, question.options
    forest, problem = trees_of(subproblem.classifier), subproblem.problem
    count = len(forest.roots)
    voting = count if options.step == "end" else min(options.step + 1, count)
    picked = options.tree if options.tree is not None and options.tree < count else None
    rule = subproblem.model.rule if subproblem.part is None else forest.rule
    most = min(_MOST_VOTES, _MOST_SHARES // problem.classes) // count
    curves = question.remembered("errors", lambda: error_curves(forest, problem, most, rule))
    model, title, focus = None, "", subproblem.focus
    layers: tuple[Layer, ...] = ()
    readings: dict[str, float] = {"trees": voting}
    if voting < count:
        model, title = subproblem.model_with(forest.some(0, voting)), f"{voting} of {count} trees"
    elif picked is not None:
        tree = forest.some(picked)
        model, title = subproblem.model_with(tree), f"Tree {picked + 1} and its sample"
        if subproblem.part is not None or problem.settings.degree > 1:
            layers = split_layers(tree, model, question.outcome.plane, question.bounds)
        keys = question.remembered("keys", lambda: point_keys(problem))
        focus = subproblem.rows[draws(keys, picked) > 0]
        readings["left_out"] = 1 - len(focus) / len(subproblem.rows)

    def grown_to(x: float, _: float) -> Reply:
        return Reply({"step": "end" if round(x) >= count else max(0, round(x) - 1)})

    last_page, error = (count - 1) // _PER_PAGE, curves.out_of_bag[voting - 1]
    page = min(options.page, last_page)
    help = "Out of bag, a point is judged by the trees that never saw it. Click to stop at a tree."
    controls: list[Control] = [
        question.part_choice,
        Button("Previous", "Show the trees before these.", Reply({"page": page - 1}), page > 0),
        Button("Next", "Show the trees after these.", Reply({"page": page + 1}), page < last_page),
        Playback("step", voting - 1, count - 1),
        Remark(
            "No point is out of bag" if np.isnan(error) else f"Out-of-bag error {percent(error)}"
        ),
    ]
    parts: list[Part] = [
        _gallery(question, forest, page, picked if voting == count else None),
        Plot("Error", _error_chart(curves, voting, len(problem.labels)), 3, grown_to, help),
        question.remembered("importance", lambda: _importance(question, forest)),
    ]
    readings |= {} if np.isnan(error) else {"oob_error": error}
    return Panel(controls, parts, layers, focus, model, title, readings=readings)


def _alone(question: Question, forest: Trees, index: int) -> Model:
    """One tree as a model. Under a strategy, it is that of the binary problem."""
    whole, part = question.subproblem.model, question.subproblem.part
    return replace(whole if part is None else whole.binary(part), classifier=forest.some(index))


def _gallery(question: Question, forest: Trees, page: int, picked: int | None) -> Stack:
    outcome, shown = question.outcome, range(len(forest.roots))[page * _PER_PAGE :][:_PER_PAGE]

    def scenes() -> list[Scene]:
        nothing, plain = outcome.data.subset(np.arange(0)), Display(boundaries=False, legend=False)
        models = (_alone(question, forest, index) for index in shown)
        return [Scene(outcome.plane, nothing, model, display=plain) for model in models]

    def plot(index: int, scene: Scene) -> Plot:
        title = f"Tree {index + 1}" + " ✓" * (index == picked)
        chart = Chart((scene,), title, bounds=question.bounds, show_axes=False)
        reply = Reply({"tree": None if index == picked else index, "step": "end"})
        help = "Click to see this tree and its sample on the canvas, and again for the forest."
        return Plot("Tree", chart, 1, lambda *_: reply, help, follows_drag=False)

    key = outcome, question.options.part, page
    plots = list(map(plot, shown, question.remembered("gallery", scenes, key)))
    return Stack(plots, 4)


def _error_chart(curves: ErrorCurves, voting: int, points: int) -> Chart:
    trees, out_of_bag = np.arange(1.0, len(curves.training) + 1), 100 * curves.out_of_bag
    layers: tuple[Layer, ...] = (
        Line(trees, out_of_bag, "accent", 2.0, label="out of bag"),
        Line(trees, 100 * curves.training, "faint", label="training"),
        Guide("x", voting),
        Dots(trees[[voting - 1]], out_of_bag[[voting - 1]], "accent"),
    )
    top = 100 * np.nanmax([*curves.out_of_bag, *curves.training, 0.01])
    return Chart(
        layers,
        x_label="trees",
        y_label="error, %",
        bounds=Bounds(0, 1.04 * len(trees) + 0.5, -0.04 * top, 1.1 * top),
        caption=sample_note(curves.points, points),
    )


def _importance(question: Question, forest: Trees) -> Plot:
    terms = Wording.of(question.subproblem.model).terms
    shares = importances(forest, len(terms), question.outcome.settings[CRITERION])
    order = np.argsort(-shares, kind="stable")[:MOST_BARS]
    bars = [Bar(terms[i].name, shares[i], rounded_percent(shares[i], 0)) for i in order]
    title = "Importance" + f", top {MOST_BARS} of {len(terms)}" * (len(terms) > MOST_BARS)
    help = (
        "Each feature's share of the fall in impurity. It is measured on the training points, "
        "and flatters features with many distinct values."
    )
    return Plot("Importance", bar_chart(title, bars, 1.0), 3, help=help)
