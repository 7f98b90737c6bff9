"""The Tree tab."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

import numpy as np

from engine.charts.chart import Chart, Dots, Layer, Line
from engine.core.arrays import Ints, blocks, sample_rows
from engine.core.caching import cached_property
from engine.core.jobs import checkpoint
from engine.core.wording import counted, sample_note
from engine.families.tree import CRITERION, MIN_LEAF
from engine.families.tree.diagram import Diagram, Picture
from engine.families.tree.gains import GainCurve, gain, gain_curve, impurity
from engine.families.tree.marks import region_layers, split_layers
from engine.families.tree.trees import LEAF, Trees, skips, trees_of
from engine.families.tree.wording import Wording
from engine.features.plane import Bounds
from engine.insight.bars import short
from engine.insight.panel import (
    Choice,
    CodeText,
    Control,
    Panel,
    Part,
    Playback,
    Plot,
    Question,
    Remark,
    Reply,
)
from engine.insight.sheet import figure, unitless

_VIEWS = {"gains": "Gains", "outline": "Whole tree", "rules": "Rules"}
_MOST_RULES = 500
# Gains come from a sample if the node's points, features and classes multiply to more than this.
_MOST_TALLIES, _MOST_POINTS = 2_000_000, 5_000


def order_of_growth(tree: Trees) -> Ints:
    """The splits level by level, from left to right."""
    return np.concatenate([tree.roots[:0], *map(np.sort, tree.levels)])


def pruned(tree: Trees, splits: Ints) -> Trees:
    """The tree with only these splits, among which must be the parent of each."""
    kept = np.sort(np.r_[0, tree.children(splits)])
    is_split = np.isin(kept, splits)
    threshold, gap = tree.threshold[kept] * is_split, tree.gap[kept] * is_split
    feature = np.where(is_split, tree.feature[kept], LEAF)
    return Trees(feature, threshold, gap, skips(is_split), tree.counts[:, kept], tree.roots)


def answers_to(tree: Trees, node: int) -> str:
    """A name for a node that outlasts an edit, as its number does not."""
    return "".join("y" if child == split + 1 else "n" for split, child in pairwise(tree.path(node)))


def node_after(tree: Trees, answers: str) -> int:
    node = 0
    for answer in answers:
        if tree.is_split[node]:
            node += 1 if answer == "y" else int(tree.skip[node])
    return node


@dataclass(frozen=True, eq=False)
class _View:
    """The tree as it is after the splits played so far, and the node that is looked into."""

    question: Question

    @cached_property
    def whole(self) -> Trees:
        return trees_of(self.question.subproblem.classifier)

    @cached_property
    def played(self) -> Ints:
        step, order = self.question.options.step, order_of_growth(self.whole)
        return order if step == "end" else order[:step]

    @cached_property
    def tree(self) -> Trees:
        is_grown = len(self.played) == self.whole.leaf_count - 1
        return self.whole if is_grown else pruned(self.whole, self.played)

    @cached_property
    def probe_path(self) -> list[int]:
        if (position := self.question.position) is None:
            return []
        features = self.question.fit.model.transform(self.question.outcome.plane.point_at(position))
        return self.tree.path(int(self.tree.leaves(features)[0, 0]))

    @property
    def is_picked(self) -> bool:
        options, position = self.question.options, self.question.position or ()
        return options.node is not None and options.picked_at in (None, position)

    @cached_property
    def node(self) -> int:
        """The newest split while it grows, the picked node, or the probe's last question."""
        if self.is_picked and (self.tree is self.whole or self.question.options.node):
            return node_after(self.tree, self.question.options.node)
        if self.tree is not self.whole and len(self.played):
            return node_after(self.tree, answers_to(self.whole, int(self.played[-1])))
        return self.probe_path[-2:][0] if self.probe_path else 0

    @cached_property
    def number(self) -> int:
        """The node's number in the whole tree."""
        return node_after(self.whole, answers_to(self.tree, self.node))

    @cached_property
    def members(self) -> Ints:
        """The problem's points that reach the node."""
        features = self.question.subproblem.problem.features
        if self.node == 0:
            return np.arange(features.shape[1])

        def all_leaves() -> Ints:
            parts = blocks(features.shape[1], len(features) // 8)
            return np.hstack([self.whole.leaves(features[:, part].copy())[0] for part in parts])

        leaves = self.question.remembered("leaves", all_leaves)
        return np.flatnonzero((self.number <= leaves) & (leaves < self.whole.end(self.number)))

    @property
    def gain(self) -> float:
        if not self.tree.is_split[self.node]:
            return 0.0
        sides = self.tree.counts[:, self.tree.children(np.array([self.node]))]
        return float(gain(sides[:, :1], sides[:, 1:], self.question.outcome.settings[CRITERION])[0])

    @cached_property
    def wording(self) -> Wording:
        subproblem = self.question.subproblem
        model = subproblem.model
        return Wording.of(model if subproblem.part is None else model.binary(subproblem.part))

    def plot(self, name: str, picture: Picture, share: int, help: str) -> Plot:
        chart, node_at = picture

        def picked(x: float, y: float) -> Reply:
            node = answers_to(self.tree, node_at(x, y))
            return Reply({"node": node, "picked_at": self.question.position or ()})

        help_text = f"{help} Click a node to see its box and points."
        return Plot(name, chart, share, picked, help_text, follows_drag=False)

    @property
    def summary(self) -> str:
        tree, node, settings = self.tree, self.node, self.question.outcome.settings
        mixed = figure(impurity(tree.counts[:, [node]], settings[CRITERION])[0])
        measure = CRITERION.choices[settings[CRITERION]]
        about = f"{counted(int(tree.sizes[node]), 'point')}, {measure} {mixed}"
        if node == 0:
            leaves = f"{tree.leaf_count:,} {'leaves' if tree.leaf_count > 1 else 'leaf'}"
            return f"{leaves}, depth {len(tree.levels)}. Root: {about}"
        return f"{about}: {self.wording.rule(tree, node)}"

    def rules(self) -> str:
        lines = list(islice(self.wording.rules(self.tree), _MOST_RULES))
        if self.tree.leaf_count > _MOST_RULES:
            lines.append(
                f"… and {self.tree.leaf_count - _MOST_RULES:,} more. The equation has all."
            )
        return "\n".join([*self.wording.definitions(), *lines])


def panel(question: Question) -> Panel:
    view, subproblem, options = _View(question), question.subproblem, question.options
    tree, splits = view.tree, view.whole.leaf_count - 1
    diagram = Diagram(tree, subproblem.styles, view.node, frozenset(view.probe_path))
    help = "Yes goes left. A bar shows a node's classes, and +5 stands for five more splits."
    parts: list[Part] = [view.plot("Diagram", diagram.close_up(view.wording), 4, help)]
    controls: list[Control] = [
        question.part_choice,
        Playback("step", len(view.played), splits),
        Remark(view.summary),
    ]
    if options.show == "gains":
        choice, plots = _gains(view)
        controls, parts = [*controls, choice], [*parts, *plots]
    elif options.show == "outline":
        help = "A row per depth. A node is as wide as its points are many."
        parts.append(view.plot("Whole tree", diagram.outline(view.wording), 4, help))
    else:
        parts.append(CodeText("Rules", view.rules(), 4))
    controls.append(Choice("show", "Show", "What stands beside the diagram.", _VIEWS, options.show))

    where = subproblem.model, question.outcome.plane, question.bounds
    layers: tuple[Layer, ...] = ()
    if subproblem.part is not None or question.outcome.settings.degree > 1:
        key = question.outcome, options.part, len(view.played), question.bounds
        layers = question.remembered("splits", lambda: split_layers(tree, *where), key)
    is_grown = tree is view.whole
    outlined = (
        view.probe_path[-1] if view.probe_path and is_grown and not view.is_picked else view.node
    )
    return Panel(
        controls,
        parts,
        layers + (region_layers(tree, outlined, *where) if outlined else ()),
        subproblem.rows[view.members] if view.is_picked and view.node else subproblem.focus,
        None if is_grown else subproblem.model_with(tree),
        "" if is_grown else f"After {len(view.played):,} of {counted(splits, 'split')}",
        readings={
            "leaves": tree.leaf_count,
            "depth": len(tree.levels),
            "node_points": tree.sizes[view.node],
            "gain": view.gain,
        },
    )


def _curves(view: _View) -> tuple[list[GainCurve], int]:
    """A curve for each feature, and how many of the node's points they come from."""
    problem, members = view.question.subproblem.problem, view.members
    most = min(_MOST_POINTS, max(200, _MOST_TALLIES // (len(problem.features) * problem.classes)))
    rows, curves = members[sample_rows(len(members), most)], []
    smallest = problem.settings[MIN_LEAF] * len(rows) // len(members)
    for values in problem.features:
        checkpoint()
        curves.append(
            gain_curve(values[rows], problem.labels[rows], problem.settings[CRITERION], smallest)
        )
    return curves, len(rows)


def _gains(view: _View) -> tuple[Choice, list[Plot]]:
    """The feature that the node splits on, beside the runner-up or a chosen one."""
    question, asked = view.question, int(view.tree.feature[view.node])
    key = question.outcome, question.options.part, view.number
    curves, sampled = question.remembered("gains", lambda: _curves(view), key)
    first, *others = sorted(range(len(curves)), key=lambda f: (f != asked, -curves[f].best))
    chosen = question.options.feature
    shown = [first, chosen] if chosen in others else [first, *others[:1]]
    terms = view.wording.terms
    titles = {f: f"{short(terms[f].name, 16)}: {unitless(curves[f].best, 2)}" for f in others}
    help = "The feature in the second plot. Each is listed with its best gain."
    plots = []
    for name, feature in zip(("Gain", "Gain of another feature"), shown, strict=False):
        chart = _gain_chart(view, curves, feature)
        chart = replace(chart, caption=sample_note(sampled, len(view.members)))
        plots.append(Plot(name, chart, 4 // len(shown), help=_GAIN))
    return Choice("feature", "Other feature", help, titles, shown[-1]), plots


_GAIN = (
    "How far a split at each threshold would lower this node's impurity. The dot is the one made."
)


def _gain_chart(view: _View, curves: Sequence[GainCurve], feature: int) -> Chart:
    curve, term, tree = curves[feature], view.wording.terms[feature], view.tree
    x = term.origin + term.unit * np.c_[curve.low, curve.high].ravel()
    layers: list[Layer] = [Line(x, curve.gains.repeat(2))]
    best, top = curve.best, max(each.best for each in curves)
    if tree.feature[view.node] == feature:
        best = view.gain
        x = np.r_[x, term.own(tree.threshold[view.node])]
        layers.append(Dots(x[-1:], np.array([best]), "accent"))
    left, right = (x.min(), x.max()) if len(x) else (0.0, 1.0)
    margin, top = max(0.03 * (right - left), 1e-11 * abs(right)) or 1.0, max(top, best) or 1.0
    bounds = Bounds(left - margin, right + margin, -0.04 * top, 1.12 * top)
    title = f"Best gain {unitless(best)}" if len(x) else "No split is possible"
    return Chart(tuple(layers), title, short(term.name, 24), bounds=bounds)
