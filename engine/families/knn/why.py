"""The vote at one position, voter by voter."""

from collections.abc import Sequence

import numpy as np

from engine.charts.chart import Layer
from engine.core.wording import share_of
from engine.families.knn import WEIGHTED
from engine.families.knn.neighbourhood import neighbourhood
from engine.insight.answers.probe import Probe, Working
from engine.insight.sheet import Cell, Sheet, class_cell, figure

_MOST_LISTED = 200


def working(probe: Probe) -> Working:
    near, settings = neighbourhood(probe.fit, probe.plane, probe.position), probe.fit.model.settings
    headers = (
        "Class",
        Cell("Rank"),
        Cell("Distance", help="As the model measures it, after any standardising."),
        Cell("Vote", help="1 or, when weighted, the nearest distance divided by this one."),
    )
    farthest = float(near.distances.max())
    rows: list[Sequence[str | Cell]] = [
        [
            class_cell(near.classes[label]),
            str(rank),
            figure(distance, beside=farthest),
            figure(weight),
        ]
        for rank, label, distance, weight in zip(
            range(1, _MOST_LISTED + 1), near.labels, near.distances, near.weights, strict=False
        )
    ]
    won, total = figure(near.votes[near.winner]), figure(near.votes.sum())
    share = share_of(won, total, "weighted vote" if settings[WEIGHTED] else "vote")
    sentences = [f"“{near.classes[near.winner].name}” has {share}.", *near.remarks]
    if len(near.rows) > _MOST_LISTED:
        sentences.append(f"The nearest {_MOST_LISTED} are listed.")
    strong = tuple(np.flatnonzero(near.labels[:_MOST_LISTED] == near.winner).tolist())
    sheet = Sheet(headers, rows, strong=strong)
    return Working(" ".join(sentences), sheet, near.chart, near.layers)


def duel_layers(probe: Probe) -> tuple[Layer, ...]:
    """All one-vs-rest models have the same voters."""
    return neighbourhood(probe.fit, probe.plane, probe.position).layers
