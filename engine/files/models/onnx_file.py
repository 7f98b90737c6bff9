"""A model as an ONNX graph of standard float64 operators."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, helper

from engine.core.atomic import atomic_write
from engine.core.errors import InputError
from engine.core.jobs import checkpoint
from engine.families.knn import onnx_part as onnx_neighbours
from engine.families.knn.fit import Neighbours
from engine.families.linear.classifier import Linear
from engine.features.steps import FARTHEST, Polynomial, Project, Scale
from engine.files.models import onnx_rules
from engine.files.models.onnx_graph import Graph, Value
from engine.files.models.onnx_rules import Answer, Scores
from engine.model.model import Model
from engine.model.rules import Softmax, Thresholds
from engine.model.strategies import OneVsOne, OneVsRest

_OPSET = 18
# An ONNX file is one protobuf message, which holds at most 2 GiB.
_MOST_NUMBERS = 150_000_000


def write(model: Model, path: Path) -> None:
    if model.classifier.stored_numbers > _MOST_NUMBERS:
        raise InputError(
            f"The model holds {model.classifier.stored_numbers:,} numbers, and the limit for ONNX "
            f"is {_MOST_NUMBERS:,}. Export it as .json or .py."
        )
    proto = _proto(model)
    checkpoint()
    with atomic_write(path) as file:
        file.write(proto.SerializeToString())


def _proto(model: Model) -> ModelProto:
    graph = Graph()
    features = Value(graph, "rows")
    for step in model.steps:
        features = _STEPS[type(step)](step, features)
    winner, probabilities = _CLASSIFIERS[type(model.classifier)](model.classifier, features)

    names = np.array([style.name for style in model.classes], object)
    outputs = {
        "classes": graph.op("Gather", names[model.present], winner.reshaped(-1)),
        "probabilities": probabilities @ np.eye(len(names))[model.present],
    }
    graph.nodes += [helper.make_node("Identity", [v.name], [name]) for name, v in outputs.items()]
    describe = helper.make_tensor_value_info
    whole = helper.make_graph(
        graph.nodes,
        model.settings.title,
        [describe("rows", TensorProto.DOUBLE, ["N", len(model.features)])],
        [
            describe("classes", TensorProto.STRING, ["N"]),
            describe("probabilities", TensorProto.DOUBLE, ["N", len(names)]),
        ],
        graph.constants,
    )
    proto = helper.make_model_gen_version(
        whole, opset_imports=[helper.make_opsetid("", _OPSET)], producer_name="Separatrix"
    )
    lists = {"features": model.features, "classes": names.tolist()}
    helper.set_model_props(proto, {key: json.dumps(value) for key, value in lists.items()})
    return proto


def _scale(step: Scale, rows: Value) -> Value:
    # Negated twice, since onnxruntime drops a lone "− 0" or "÷ 1", judged in single precision.
    return ((rows.graph.constant(step.centre) - rows) / -step.spread).clipped(FARTHEST)


def _polynomial(step: Polynomial, inputs: Value) -> Value:
    """Multiply the terms' first factors, their second, and so on; short terms are padded with 1."""
    padded = inputs.op("Pad", [0, 0, 0, 1], 1.0)
    factors = np.array([term + (step.inputs,) * (step.degree - len(term)) for term in step.terms])
    product = padded.columns(factors[:, 0])
    for factor in factors.T[1:]:
        product = product * padded.columns(factor)
    return product


def _linear(linear: Linear, features: Value) -> Answer:
    values = features @ linear.weights.T + linear.bias
    scores = Scores(values, values, values > linear.tolerance, linear.tolerance)
    return _RULES[type(linear.rule)](linear.rule, scores)


def _neighbours(neighbours: Neighbours, features: Value) -> Answer:
    rule = neighbours.strategy
    if rule is None:
        return onnx_neighbours.vote(neighbours, features)
    return _RULES[type(rule)](rule, _NEIGHBOUR_SCORES[type(rule)](neighbours, rule, features))


_STEPS: dict[type, Callable[[Any, Value], Value]] = {
    Scale: _scale,
    Project: lambda step, features: features @ step.matrix.T,
    Polynomial: _polynomial,
}
_CLASSIFIERS: dict[type, Callable[[Any, Value], Answer]] = {
    Linear: _linear,
    Neighbours: _neighbours,
}
_NEIGHBOUR_SCORES: dict[type, Callable[[Neighbours, Any, Value], Scores]] = {
    OneVsRest: onnx_neighbours.rest_scores,
    OneVsOne: onnx_neighbours.pair_scores,
}
_RULES: dict[type, Callable[[Any, Scores], Answer]] = {
    Softmax: onnx_rules.softmax,
    Thresholds: onnx_rules.thresholds,
    OneVsRest: onnx_rules.one_vs_rest,
    OneVsOne: onnx_rules.one_vs_one,
}
