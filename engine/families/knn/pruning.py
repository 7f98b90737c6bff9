"""One round over some k-NN tiles: shorten their lists, and see whose class is already certain."""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, blocks
from engine.families.knn.fast import depth
from engine.families.knn.fit import Neighbours
from engine.families.knn.lists import Lists, ShorterLists, batches
from engine.families.knn.space import Space
from engine.families.knn.vote_bounds import VoteBounds
from engine.families.knn.voting import Ballot
from engine.model.rules import Cutoff, Decision, Rule
from engine.regions.tiles import Tiles


class Pruned(NamedTuple):
    """`decision` holds all over the tiles that are `sure`. `reach` has a row per group.

    Where a tile is `unanimous`, no other class gets a vote against the winner anywhere in it.
    """

    lists: Lists
    reach: Floats
    decision: Decision
    sure: Bools
    unanimous: Bools


def prune(
    classifier: Neighbours, space: Space, tiles: Tiles, lists: Lists, rule: Rule | None
) -> Pruned:
    """Without a `rule` to judge by, only shorten the lists."""
    middle, spread = np.empty((2, len(space.coordinates), len(tiles)))
    for block in blocks(len(tiles), space.view.width):
        some = tiles[block]
        middle[:, block], spread[:, block] = space.view.at(some), space.view.spread(some)
    in_pairs = len(lists.counts) > 1
    shorter, reach = ShorterLists(lists), np.empty(lists.counts.shape)
    nearest, decisive = np.empty((2, *reach.shape))
    decision = Decision(*np.zeros((2, len(tiles)), np.uint8))
    sure, unanimous = np.zeros((2, len(tiles)), bool)
    for items in batches(lists.counts.ravel(), len(middle)):
        which = items % len(tiles) if in_pairs else items
        bounds = VoteBounds(
            space, lists.padded(items), middle.take(which, 1), spread.take(which, 1)
        )
        shorter.add(items, bounds.rows, bounds.maybe)
        reach.ravel()[items] = bounds.reach
        if rule and in_pairs:
            nearest.ravel()[items] = bounds.distances.min(0)
            decisive.ravel()[items] = depth(bounds.distances, classifier.k)
        elif rule:
            ballot = classifier.index.ballot(bounds.distances, bounds.rows, bounds.edge[0])
            answer, sure[items] = _judge(classifier, rule, bounds, ballot)
            decision.labels[items], decision.ambiguity[items] = answer
            unanimous[items] = ~(bounds.maybe & (ballot.labels != ballot.winner)).any(0)
    lists = shorter.finish()
    if rule and in_pairs:
        winner = decision.labels[:] = decisive.argmin(0)
        each = np.arange(len(tiles))
        # A class that is out of the winner's reach gets no vote against it.
        doubtful = nearest <= reach[winner, each]
        doubtful[winner, each] = False
        unanimous = ~doubtful.any(0)
        reach = np.where(unanimous, reach[winner, each], reach)
        sure = _wins_duels(classifier, space, lists, (middle, spread), winner, doubtful)
    return Pruned(lists, reach, decision, sure, unanimous)


def _judge(
    classifier: Neighbours, rule: Rule, bounds: VoteBounds, ballot: Ballot
) -> tuple[Decision, Bools]:
    """The decision in the middle of each tile, and where it holds all over the tile."""
    if isinstance(rule, Cutoff):
        decision = rule.decide(classifier.as_scores(ballot.shares))
        low, high = map(classifier.as_scores, bounds.shares(ballot))
        return decision, rule.holds(decision, low, high)
    sure = bounds.holds(ballot) & (not classifier.strategy or bounds.holds(ballot.claim))
    return classifier.index.decide_ballot(ballot), sure


def _wins_duels(
    classifier: Neighbours,
    space: Space,
    lists: Lists,
    boxes: tuple[Floats, Floats],
    winner: Ints,
    doubtful: Bools,
) -> Bools:
    """Where the `winner` beats each of the classes marked `doubtful`, all over the tile."""
    rivals, tiles = np.nonzero(doubtful)
    own, others = winner[tiles] * len(winner) + tiles, rivals * len(winner) + tiles
    sure = np.ones(len(winner), bool)
    for batch in batches(lists.counts.take(own) + lists.counts.take(others), len(boxes[0])):
        rows = np.vstack([lists.padded(own[batch]), lists.padded(others[batch])])
        which = tiles[batch]
        bounds = VoteBounds(space, rows, *(part.take(which, 1) for part in boxes))
        ballot = classifier.index.ballot(bounds.distances, rows, bounds.edge[0])
        ballot = ballot.one_against_rest(winner[which])
        sure[which[(ballot.winner == 0) | ~bounds.holds(ballot)]] = False
    return sure
