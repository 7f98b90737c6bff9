"""The vote in an exported Python module."""

from collections.abc import Iterator

import numpy as np

from engine.core.arrays import blocks
from engine.core.jobs import progress
from engine.families.knn.fit import Neighbours
from engine.families.knn.json_part import training_rows
from engine.families.knn.search import ORDERS
from engine.files.models.python_file import Code
from engine.files.numbers import number_lines
from engine.model.model import Model
from engine.model.rules import Highest
from engine.model.strategies import OneVsOne, OneVsRest

_VOTE = '''
def distances_to_training(z):
    offsets = np.subtract(z.T[:, :, None], TRAINING.T[:, None, :], order="C")
    return np.linalg.norm(offsets, ord=NORM, axis=0)


def tally(distances, sides):
    """Each side's votes, and the distance to its nearest point. A side marks its own points."""
    rank = min(K, distances.shape[1]) - 1
    kth = np.partition(distances, rank, axis=1)[:, [rank]]
    say = 1.0 * (distances <= kth * (1 + TOLERANCE))  # All who tie with the k-th vote.
    if WEIGHTED:  # By 1 / distance. A point exactly on the query silences those that are not.
        closest = distances.min(axis=1, keepdims=True)
        say *= np.divide(closest, distances, out=np.ones_like(say), where=distances > 0)
    votes = np.column_stack([say[:, side].sum(axis=1) for side in sides])
    return votes, np.column_stack([distances[:, side].min(axis=1) for side in sides])


def elect(votes, nearest):
    """The side with the most votes; in a tie, the one with the nearest point, then the first."""
    leading = votes >= votes.max(axis=1, keepdims=True) * (1 - TOLERANCE)
    nearest = np.where(leading, nearest, np.inf)
    return (nearest <= nearest.min(axis=1, keepdims=True) * (1 + TOLERANCE)).argmax(axis=1)
'''

_AMONG_ALL = '''
def vote(distances):
    """Each class's share, its strength in a tie, and whether it wins."""
    votes, nearest = tally(distances, [LABELS == c for c in range(len(TRAINED))])
    shares = votes / votes.sum(axis=1, keepdims=True)
    won = elect(votes, nearest)[:, None] == np.arange(len(TRAINED))
    return shares, shares + 4 * TOLERANCE * won, won
'''

_NATIVE = """
def scores(z):
    return vote(distances_to_training(z))
"""

_REST = '''
def scores(z):
    """For each class against the rest: its lead, its strength, and whether it says yes."""
    distances = distances_to_training(z)
    shares, strength, won = (part[:, :CLAIMANTS] for part in vote(distances))
    sides = [LABELS == c for c in range(CLAIMANTS)]
    claims = np.column_stack([elect(*tally(distances, [~own, own])) == 1 for own in sides])
    return 2 * shares - 1, strength, won & claims
'''

_PAIRS = '''
def scores(z):
    """For each pair of classes: the second's lead, twice, and whether it wins."""
    distances, results = distances_to_training(z), []
    for pair in PAIRS:
        members = np.isin(LABELS, pair)
        votes, nearest = tally(distances[:, members], [LABELS[members] == c for c in pair])
        first, second = votes.T / votes.sum(axis=1)
        results.append((second - first, second - first, elect(votes, nearest) == 1))
    return [np.column_stack(columns) for columns in zip(*results)]
'''

_SCORES: dict[type, tuple[str, ...]] = {
    Highest: (_AMONG_ALL, _NATIVE),
    OneVsRest: (_AMONG_ALL, _REST),
    OneVsOne: (_PAIRS,),
}


def code(knn: Neighbours, model: Model) -> Code:
    order = ORDERS[knn.metric]
    constants = (
        f"K = {knn.k}",
        f"NORM = {'np.inf' if np.isinf(order) else int(order)}  # {knn.metric.title()}.",
        f"WEIGHTED = {knn.weighted}",
    )
    functions, numbers = (_VOTE, *_SCORES[type(knn.rule)]), knn.stored_numbers + knn.width
    return Code(functions, None, constants, _training_table(model), numbers)


def _training_table(model: Model) -> Iterator[str]:
    """A block of text, since Python needs a kilobyte to compile each number in a list."""
    (points, labels, _), on_plane = training_rows(model), model.projection is not None
    what = "position on the plane" if on_plane else "features"
    yield f"\n\n# Each training point's {what}, then its class as a place in TRAINED.\n"
    yield 'TABLE = np.loadtxt(\n    """\\\n'
    for rows in blocks(len(points), 8 * points.shape[1]):
        progress("Exporting the model", rows.start / len(points))
        pairs = zip(number_lines(points[rows]), labels[rows].tolist(), strict=True)
        yield "".join(f"{point},{label}\n" for point, label in pairs)
    finish = ("polynomial" if model.settings.degree > 1 else "np.array") if on_plane else "prepare"
    yield '""".splitlines(),\n    delimiter=",",\n)\n'
    yield f"TRAINING, LABELS = {finish}(TABLE[:, :-1]), TABLE[:, -1].astype(int)\n"
