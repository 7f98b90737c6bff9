"""The working of the models that hold a vote: k-NN, one-vs-rest and one-vs-one."""

from collections.abc import Sequence

import numpy as np

from engine.charts.chart import Layer
from engine.core.special import sigmoid
from engine.core.wording import counted
from engine.families.knn.neighbourhood import neighbourhood
from engine.insight.bars import share_chart
from engine.insight.probe import Probe, Working
from engine.insight.sheet import NOTHING, Cell, Sheet, chance, class_cell, figure
from engine.insight.why_linear import SCORE, linear_of, sums
from engine.model.classifier import Ambiguity
from engine.model.strategies import OneVsOne

MOST_LISTED = 200


def neighbours(probe: Probe) -> Working:
    near, settings = neighbourhood(probe.fit, probe.plane, probe.position), probe.fit.model.settings
    headers = (
        "Class",
        Cell("Rank"),
        Cell("Distance", help="As the model measures it, after any standardising."),
        Cell("Vote", help="1 or, when weighted, the nearest distance divided by this one."),
    )
    rows: list[Sequence[str | Cell]] = [
        [class_cell(near.classes[label]), str(rank), figure(distance), figure(weight)]
        for rank, label, distance, weight in zip(
            range(1, MOST_LISTED + 1), near.labels, near.distances, near.weights, strict=False
        )
    ]
    sentences = [
        f"“{near.classes[near.winner].name}” has {figure(near.votes[near.winner])} of the "
        f"{figure(near.votes.sum())} {'weighted ' * settings.weighted}votes.",
        *near.remarks,
    ]
    if len(near.rows) > MOST_LISTED:
        sentences.append(f"The nearest {MOST_LISTED} are listed.")
    strong = tuple(np.flatnonzero(near.labels[:MOST_LISTED] == near.winner).tolist())
    sheet = Sheet(headers, rows, strong=strong)
    return Working(" ".join(sentences), sheet, near.chart, near.layers)


def one_vs_rest(probe: Probe) -> Working:
    scores, name = probe.scores, probe.classes[probe.winner].name
    says_yes = scores.says_yes[:, 0]
    # With C − 1 models, the last class has none.
    blank = [NOTHING] * (len(probe.classes) - len(says_yes))
    columns: dict[Cell, Sequence[str]] = {}
    layers: tuple[Layer, ...] = ()
    if probe.fit.model.settings.applies("k"):
        layers = neighbourhood(probe.fit, probe.plane, probe.position).layers
    else:
        columns[SCORE] = sums(probe, linear_of(probe).weights, linear_of(probe).bias) + blank
    words = (1,) if columns else ()
    own = [chance(share) for share in sigmoid(scores.log_odds[:, 0])]
    columns[Cell("P(yes)", help="This class against the rest: its own model's belief.")] = (
        own + blank
    )
    columns[Cell("Says")] = ["yes" if yes else "no" for yes in says_yes] + blank
    unclaimed = "the last class takes it" if blank else "the least firm no wins"
    text = {
        Ambiguity.NONE: f"Only the model of “{name}” says yes.",
        Ambiguity.UNCLAIMED: f"Unclaimed: no model says yes, so {unclaimed}.",
        Ambiguity.CONTESTED: f"Contested: {says_yes.sum()} models say yes, so the surest wins.",
    }[probe.ambiguity]
    text += " The probabilities are P(yes), scaled to add up to 1."
    if blank:
        text += " The last class counts as 1 less the highest."
    return Working(text, probe.sheet(columns, words), probe.chart, layers)


def one_vs_one(probe: Probe) -> Working:
    strategy, scores, classes = probe.fit.model.classifier.strategy, probe.scores, probe.classes
    assert isinstance(strategy, OneVsOne)
    votes, beaten = strategy.votes(scores)[:, 0], [list[str]() for _ in classes]
    for (positive, negative), yes in zip(strategy.duels, scores.says_yes[:, 0], strict=True):
        assert negative is not None
        winner, loser = (positive, negative) if yes else (negative, positive)
        beaten[winner].append(classes[loser].name)
    confidence = "The margins of its wins less those of its losses. It breaks a tie in the votes."
    columns: dict[Cell, Sequence[str]] = {
        Cell("Beats"): [", ".join(names) or NOTHING for names in beaten],
        Cell("Votes"): [f"{count:.0f}" for count in votes],
        Cell("Confidence", help=confidence): [figure(c) for c in strategy.confidence(scores)[:, 0]],
    }
    text = (
        f"Each of the {len(strategy.duels)} pairs casts one vote. "
        f"“{classes[probe.winner].name}” wins {votes.max():.0f} of its {len(classes) - 1} duels."
    )
    if probe.ambiguity == Ambiguity.TIED:
        others = counted(int((votes == votes.max()).sum()) - 1, "other")
        text += f" It is tied with {others}, so the summed confidence decides."
    chart = share_chart("Votes", classes, votes / (len(classes) - 1), [f"{v:.0f}" for v in votes])
    return Working(text, probe.sheet(columns, (1,)), chart)
