"""One round over some k-NN tiles: shorten their lists, and see whose class is already certain."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, blocks
from engine.families.knn.fast import depth
from engine.families.knn.fit import Neighbours
from engine.families.knn.lists import Lists, ShorterLists, batches
from engine.families.knn.space import Space
from engine.families.knn.vote_bounds import BoxBounds, VoteBounds
from engine.model.rules import Cutoff, Decision, Rule, unambiguous
from engine.regions.tiles import Tiles

# From this k on, it pays to count the sure voters and take them off the lists.
_MANY_VOTERS = 20


class Pruned(NamedTuple):
    """`decision` holds all over the tiles that are `sure`. `reach` has a row per group.

    Where a tile is `unanimous`, no other class gets a vote against the winner anywhere in it.
    """

    lists: Lists
    reach: Floats
    decision: Decision
    sure: Bools
    unanimous: Bools


def box_bounds(space: Space, tiles: Tiles, lists: Lists) -> Iterator[tuple[Ints, BoxBounds]]:
    """Batches of the lists, by their flat places."""
    middle, spread = _boxes(space, tiles)
    for items in batches(lists.counts.ravel(), len(middle)):
        rows, which, counted = lists.padded(items), items % len(tiles), lists.counted_in(items)
        yield items, BoxBounds(space, rows, middle.take(which, 1), spread.take(which, 1), counted)


def _boxes(space: Space, tiles: Tiles) -> tuple[Floats, Floats]:
    middle, spread = np.empty((2, len(space.coordinates), len(tiles)))
    for block in blocks(len(tiles), space.view.width):
        some = tiles[block]
        middle[:, block], spread[:, block] = space.view.at(some), space.view.spread(some)
    return middle, spread


def prune(
    classifier: Neighbours,
    batched: Iterator[tuple[Ints, VoteBounds]],
    tiles: int,
    rule: Rule,
    is_thorough: bool,
) -> Pruned:
    """Unless it `is_thorough`, only unanimous tiles are sure. Bounds for tile −1 are ignored."""
    index, slots = classifier.index, tiles + 1
    shorter, reach = ShorterLists(1, slots, index.padding), np.empty((1, slots))
    answers, (sure, unanimous) = np.zeros((2, slots), np.uint8), np.zeros((2, slots), bool)
    counts_voters = index.k >= _MANY_VOTERS and not index.weighted and index.copies is None
    for items, bounds in batched:
        reach[0, items], keep, ballot, counted = bounds.reach, bounds.maybe, bounds.ballot, None
        label = (ballot.labels * keep).max(0)
        unanimous[items] = ~(keep & (ballot.labels != label)).any(0)
        if is_thorough:
            answers[:, items], sure[items] = _decide(classifier, rule, bounds)
        else:
            answers[0, items] = label
        if counts_voters:
            countable = bounds.countable()
            keep, counted = keep & ~countable, ballot.tally(countable)
        shorter.add(items, bounds.rows, keep, counted)
    if not is_thorough:
        answers, sure = np.take(index.unanimous_decisions(rule), answers[0], 1), unanimous
    return Pruned(
        shorter.finish(), reach[:, :-1], Decision(*answers[:, :-1]), sure[:-1], unanimous[:-1]
    )


def _decide(classifier: Neighbours, rule: Rule, bounds: VoteBounds) -> tuple[Decision, Bools]:
    """The decision in the middle of each tile, and where it holds all over the tile."""
    ballot = bounds.ballot
    decision = classifier.index.decide_ballot(ballot, rule)
    if isinstance(rule, Cutoff):
        low, high = map(classifier.as_scores, bounds.shares(ballot))
        return decision, rule.holds(decision, low, high)
    sure = bounds.holds(ballot) & (not classifier.strategy or bounds.holds(ballot.claim))
    return decision, sure


def prune_pairs(space: Space, tiles: Tiles, lists: Lists, is_thorough: bool) -> Pruned:
    """The same for one-vs-one, which has a list for each class."""
    shorter = ShorterLists(len(lists.counts), len(tiles), lists.padding)
    reach, nearest, decisive = np.empty((3, *lists.counts.shape))
    for items, bounds in box_bounds(space, tiles, lists):
        shorter.add(items, bounds.rows, bounds.maybe, None)
        reach.ravel()[items] = bounds.reach
        nearest.ravel()[items] = bounds.distances.min(0)
        decisive.ravel()[items] = depth(bounds.distances, space.index.k)
    lists, winner, each = shorter.finish(), decisive.argmin(0), np.arange(len(tiles))
    # A class that is out of the winner's reach gets no vote against it.
    doubtful = nearest <= reach[winner, each]
    doubtful[winner, each] = False
    sure = unanimous = ~doubtful.any(0)
    reach = np.where(unanimous, reach[winner, each], reach)
    if is_thorough:
        sure = _wins_duels(space, lists, _boxes(space, tiles), winner, doubtful)
    return Pruned(lists, reach, unambiguous(winner.astype(np.uint8)), sure, unanimous)


def _wins_duels(
    space: Space, lists: Lists, boxes: tuple[Floats, Floats], winner: Ints, doubtful: Bools
) -> Bools:
    """Where the `winner` beats each of the classes marked `doubtful`, all over the tile."""
    rivals, tiles = np.nonzero(doubtful)
    own, others = winner[tiles] * len(winner) + tiles, rivals * len(winner) + tiles
    sure = np.ones(len(winner), bool)
    for batch in batches(lists.counts.take(own) + lists.counts.take(others), len(boxes[0])):
        rows = np.vstack([lists.padded(own[batch]), lists.padded(others[batch])])
        which = tiles[batch]
        bounds = BoxBounds(space, rows, boxes[0].take(which, 1), boxes[1].take(which, 1), None)
        ballot = bounds.ballot.one_against_rest(winner[which])
        sure[which[(ballot.winner == 0) | ~bounds.holds(ballot)]] = False
    return sure
