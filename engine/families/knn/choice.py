"""The k-NN error for every k at once, from one neighbour search per fold."""

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.core.jobs import one_round
from engine.data.dataset import Dataset
from engine.data.notices import Notice
from engine.data.splits import fold_sizes, folds
from engine.families.knn import LARGEST_K, METRIC, WEIGHTED, K
from engine.families.knn.fit import Neighbours
from engine.families.knn.voting import TIE, Ballot, break_tie, leaders
from engine.features.preparation import prepare
from engine.features.steps import transform
from engine.model.rules import Cutoff, Highest, first_true
from engine.settings.settings import Settings


def k_curve(data: Dataset, settings: Settings) -> Floats | None:
    """The native vote's cross-validated error from k = 1 up. None if no point can be left out."""
    dealt = folds(data, settings.seed, settings.folds)
    sizes = fold_sizes(dealt)
    if len(sizes) == 0:
        return None
    largest = min(LARGEST_K, len(data) - int(sizes.max()))
    mistakes = np.zeros(largest)
    for fold in range(len(sizes)):
        with one_round("Choosing k", fold, len(sizes)):
            known, unseen = data.subset(dealt != fold), data.subset(dealt == fold)
            mistakes += mistakes_by_k(known, unseen, settings, largest)
    return mistakes / int(sizes.sum())


def choose_settings(data: Dataset, settings: Settings) -> tuple[Settings, list[Notice]]:
    if settings[K] != "cv":
        return settings, []
    if (errors := k_curve(data, settings)) is not None:
        return settings.changed({"k": int(errors.argmin()) + 1}), []
    text = "No class has two points, so k cannot be cross-validated: k = 1 is used."
    return settings.changed({"k": 1}), [Notice("no-folds", text)]


def mistakes_by_k(known: Dataset, asked: Dataset, settings: Settings, largest: int) -> Ints:
    """How many of `asked` a vote among `known` gets wrong, for k = 1 to `largest`."""
    prepared = prepare(known, settings)
    problem = prepared.problem
    model = Neighbours(
        problem.features,
        problem.labels,
        problem.classes,
        largest,
        settings[METRIC],
        settings[WEIGHTED],
    )
    mistakes = np.zeros(largest, np.intp)
    is_plain = problem.classes != 2 or settings.threshold == Settings.threshold.default
    cutoff = None if is_plain else Cutoff(Highest(), settings.threshold)
    for batch, found in model.index.search(transform(prepared.steps, asked.points)):
        for part in blocks(len(batch), found.rows.shape[1] * problem.classes):
            ballot = model.index.ballot(found.distances[0][:, part], found.rows[0][:, part])
            winners = prepared.present.take(_winners_by_k(ballot, cutoff))
            mistakes += (winners != asked.labels[batch[part]]).sum(1)
    return mistakes


def _winners_by_k(ballot: Ballot, cutoff: Cutoff | None) -> Ints:
    """The winner for each k and query, given candidates in order of distance."""
    distances = ballot.distances
    say = ballot.say(np.isfinite(distances))
    say = say if ballot.copies is None else say * ballot.copies
    is_class = ballot.labels[:, None] == np.arange(ballot.classes, dtype=np.uint8)[:, None]
    votes = np.multiply(is_class, say[:, None], dtype=np.float32 if say.dtype == bool else float)
    for rank in range(1, len(votes)):
        votes[rank] += votes[rank - 1]
    # Candidates tied with the k-th vote too, so a run of ties shares the count at its end.
    tied_with_next = distances[1:] <= distances[:-1] * (1 + TIE)
    for rank in np.flatnonzero(tied_with_next.any(1))[::-1]:
        np.copyto(votes[rank], votes[rank + 1], where=tied_with_next[rank])
    if cutoff is not None:
        return cutoff.passes(votes[: ballot.k, 1] / votes[: ballot.k].sum(1, dtype=float))
    leading = leaders(votes[: ballot.k].transpose(1, 0, 2))
    winners = first_true(leading)
    ranks, queries = np.nonzero(leading.sum(0, dtype=np.uint8) > 1)
    if len(ranks):
        nearest = ballot.least_by_class(distances, ballot.labels)
        winners[ranks, queries] = break_tie(
            np.where(leading[:, ranks, queries], nearest[:, queries], np.inf)
        )
    return winners
