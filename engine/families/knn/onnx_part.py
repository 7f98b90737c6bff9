"""The k-NN vote as ONNX nodes.

Each vote is among some classes, its sides: one among all the classes, or one for each
pair. A loop takes one query at a time, so that memory does not grow with queries × points.
"""

from typing import NamedTuple

import numpy as np
from onnx import TensorProto, helper

from engine.core.arrays import Ints
from engine.families.knn.fit import Neighbours
from engine.families.knn.voting import TIE
from engine.files.models.onnx_graph import Value
from engine.files.models.onnx_rules import FAR, ScoreValues
from engine.model.strategies import OneVsOne, OneVsRest

_NORMS = {
    "euclidean": lambda offsets: (offsets * offsets).sum().op("Sqrt"),
    "manhattan": lambda offsets: offsets.op("Abs").sum(),
    "chebyshev": lambda offsets: offsets.op("Abs").max(),
}


class VoteCount(NamedTuple):
    """Each side's votes and the distance to its nearest point, along the last axis."""

    votes: Value
    nearest: Value

    def winner(self) -> Value:
        most = self.votes.max()
        nearest = (self.votes >= most - most * TIE).where(self.nearest, FAR)
        return (_with_ties(nearest.min()) >= nearest).first_true()

    def shares(self) -> Value:
        return self.votes / self.votes.sum()


def _with_ties(distance: Value) -> Value:
    # Not one product: onnxruntime drops a factor that is 1 in single precision.
    return distance + distance * TIE


def _members(model: Neighbours) -> Ints:
    """Each class's training rows, padded with the row one past the last."""
    counts = np.bincount(model.labels)
    members = np.full((model.classes, counts.max()), len(model.labels))
    members[np.arange(counts.max()) < counts[:, None]] = np.argsort(model.labels, kind="stable")
    return members


def _tally_one(model: Neighbours, query: Value, class_sets: Ints) -> VoteCount:
    members, (count, sides) = _members(model), class_sets.shape
    to_all = _NORMS[model.metric](query - model.features.T).reshaped(-1).beside([FAR])
    distances = to_all.columns(members).op("Gather", class_sets, axis=0)
    k = min(model.k, sides * members.shape[1])
    nearest_k, _ = query.graph.node("TopK", [distances.reshaped(count, 1, -1), [k]], 2, largest=0)
    # A pair may have fewer than k points, and the padding must not vote.
    say = (_with_ties(nearest_k.max()).op("Min", FAR / 2) >= distances).as_numbers()
    if model.weighted:
        say = say * (distances > 0.0).where(nearest_k.min() / distances, 1.0)
    return VoteCount(say.sum(), distances.min())


def _tally(model: Neighbours, features: Value, class_sets: Ints) -> VoteCount:
    """`class_sets` has a row of classes for each vote. The result has a row per query and vote."""
    graph, body = features.graph, features.graph.inner()
    row, going = body.new_value("row"), body.new_value("going")
    one = _tally_one(model, body.op("Gather", features, row, axis=0), class_sets)
    still_going, describe = going.op("Identity"), helper.make_tensor_value_info
    loop = helper.make_graph(
        body.nodes,
        "one_query",
        [describe(row.name, TensorProto.INT64, []), describe(going.name, TensorProto.BOOL, [])],
        [
            describe(still_going.name, TensorProto.BOOL, []),
            *(describe(value.name, TensorProto.DOUBLE, [*class_sets.shape, 1]) for value in one),
        ],
    )
    results = graph.node("Loop", [features.op("Shape").columns(0), True], 2, body=loop)
    return VoteCount(*(result.reshaped(-1, class_sets.shape[1]) for result in results))


def scores(model: Neighbours, features: Value) -> ScoreValues:
    if isinstance(model.rule, OneVsOne):
        return _pair_scores(model, model.rule, features)
    tally = _tally(model, features, np.arange(model.classes)[None])
    shares, won = tally.shares(), tally.winner().marks(model.classes)
    strength = shares + won.as_numbers() * (4 * TIE)
    if not isinstance(model.rule, OneVsRest):
        return ScoreValues(shares, strength, won, TIE, model.unit)
    against_rest = VoteCount(
        won.where(0.0, tally.votes).sum().beside(won.where(tally.votes, 0.0).sum()),
        won.where(FAR, tally.nearest).min().beside(won.where(tally.nearest, FAR).min()),
    )
    of_all = shares * 2.0 - 1.0, strength, won & (against_rest.winner() > 0)
    margins, strength, says_yes = (
        each.columns(np.arange(len(model.rule.duels))) for each in of_all
    )
    return ScoreValues(margins, strength, says_yes, TIE, model.unit)


def _pair_scores(model: Neighbours, rule: OneVsOne, features: Value) -> ScoreValues:
    tally = _tally(model, features, np.array(rule.duels)[:, ::-1])
    shares, duels = tally.shares().reshaped(-1, len(rule.duels), 2), len(rule.duels)
    margins = shares.columns(1) - shares.columns(0)
    return ScoreValues(margins, margins, (tally.winner() > 0).reshaped(-1, duels), TIE, model.unit)
