"""The questions that one position is asked on its way to a leaf."""

from itertools import pairwise

import numpy as np

from engine.core.arrays import sample_rows
from engine.core.wording import counted
from engine.families.tree.marks import region_layers
from engine.families.tree.trees import trees_of
from engine.families.tree.wording import Wording
from engine.insight.answers.probe import Probe, Working
from engine.insight.sheet import Cell, Sheet

MOST_LISTED = 200


def working(probe: Probe) -> Working:
    model, tree = probe.fit.model, trees_of(probe.fit.model.classifier)
    wording, leaf = Wording.of(model), int(tree.leaves(probe.features)[0, 0])
    path, rows = tree.path(leaf), []
    for split, child in pairwise(path[-MOST_LISTED - 1 :]):
        value = float(probe.features[tree.feature[split], 0])
        question = wording.condition(tree, split, at=value) + " ?"
        answer = "yes" if child == split + 1 else "no"
        rows.append([question, wording.value(tree, split, value), answer, f"{tree.sizes[child]:,}"])
    left = Cell("Points left", help="The training points that gave the same answers so far.")
    text = (
        f"After {counted(len(path) - 1, 'question')}, the probe is in a leaf with "
        f"{counted(int(tree.sizes[leaf]), 'training point')}. "
        f"“{probe.classes[probe.winner].name}” has {tree.counts[probe.winner, leaf]:,} of them."
    )
    text += f" The last {MOST_LISTED} questions are listed." * (len(path) > MOST_LISTED + 1)
    text += "".join(f" {line}." for line in wording.definitions()[:4])
    points = probe.fit.data.points[sample_rows(len(probe.fit.data), 2_000)]
    bounds = probe.plane.bounds_around(np.c_[probe.plane.positions(points), probe.position])
    layers = region_layers(tree, leaf, model, probe.plane, bounds)
    return Working(
        text, Sheet(("Question", "Here", "Answer", left), rows, (0, 1, 2)), probe.chart, layers
    )
