"""The trees' vote at one position."""

import numpy as np

from engine.core.wording import share_of
from engine.families.tree.trees import trees_of
from engine.insight.answers.probe import Probe, Working
from engine.insight.sheet import Cell, figure


def working(probe: Probe) -> Working:
    forest = trees_of(probe.fit.model.classifier)
    counts, trees = forest.counts[:, forest.leaves(probe.features)[:, 0]], len(forest.roots)
    favourites = np.bincount(counts.argmax(0), minlength=len(counts))
    votes = (counts / counts.sum(0)).sum(1)
    shared = "A tree shares its one vote as the classes share the probe's leaf."
    sheet = probe.sheet(
        {
            Cell("Trees", help="How many trees put this class first."): list(map(str, favourites)),
            Cell("Votes", help=shared): [figure(vote) for vote in votes],
        }
    )
    share = share_of(figure(votes[probe.winner]), f"{trees:,}", "vote")
    text = f"“{probe.classes[probe.winner].name}” has {share}. {shared}"
    if np.count_nonzero(votes >= votes.max() - trees * forest.tolerance) > 1:
        text += probe.unless_threshold(" A tie goes to the first class.")
    return Working(text, sheet, probe.chart)
