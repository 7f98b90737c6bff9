"""A model as an ONNX graph of standard float64 operators."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, helper

from engine.core.errors import InputError
from engine.core.jobs import checkpoint
from engine.data.table import number_in
from engine.features.steps import FARTHEST, Polynomial, Projector, Scale
from engine.files.models import onnx_rules
from engine.files.models.onnx_graph import Graph, Value
from engine.files.models.onnx_rules import Answer, ScoreValues
from engine.model.classifier import Combined
from engine.model.model import Model
from engine.model.rules import Cutoff, Highest, Thresholds
from engine.model.strategies import OneVsOne, OneVsRest

_OPSET = 18
# An ONNX file is one protobuf message, which holds at most 2 GiB.
_MOST_NUMBERS = 150_000_000


def serialised(model: Model) -> bytes:
    if model.classifier.stored_numbers > _MOST_NUMBERS:
        raise InputError(
            f"The model holds {model.classifier.stored_numbers:,} numbers, and the limit for ONNX "
            f"is {_MOST_NUMBERS:,}. Export it as .json or .py."
        )
    proto = _proto(model)
    checkpoint()
    content: bytes = proto.SerializeToString()
    return content


def _proto(model: Model) -> ModelProto:
    graph = Graph()
    features, is_known = _encoded(model, Value(graph, "rows"))
    for step in model.steps:
        features = _STEPS[type(step)](step, features)
    rule = model.classifier.rule
    winner, per_class = _RULES[type(rule)](rule, _scores(model, features))
    if isinstance(cutoff := model.rule, Cutoff):
        winner = onnx_rules.cutoff(cutoff, per_class)

    names = np.array([style.name for style in model.classes], object)
    table, second = per_class @ np.eye(len(names))[model.present], "probabilities"
    if not model.has_probabilities:
        is_empty = np.isin(np.arange(len(names)), model.present, invert=True)
        table, second = graph.constant(is_empty).where(per_class.min() - 1.0, table), "scores"
    classes = graph.op("Gather", names[model.present], winner.reshaped(-1))
    if is_known is not None:
        classes = is_known.reshaped(-1).where(classes, np.array([""], object))
        table = is_known.where(table, np.nan)
    outputs = {"classes": classes, second: table}
    graph.nodes += [helper.make_node("Identity", [v.name], [name]) for name, v in outputs.items()]
    describe = helper.make_tensor_value_info
    whole = helper.make_graph(
        graph.nodes,
        model.settings_in_use.title,
        [describe("rows", TensorProto.DOUBLE, ["N", len(model.encoding.names)])],
        [
            describe("classes", TensorProto.STRING, ["N"]),
            describe(second, TensorProto.DOUBLE, ["N", len(names)]),
        ],
        graph.constants,
    )
    proto = helper.make_model_gen_version(
        whole, opset_imports=[helper.make_opsetid("", _OPSET)], producer_name="Separatrix"
    )
    lists: dict[str, object] = {"features": model.encoding.names, "classes": names.tolist()}
    if model.encoding.has_categories:
        lists["categories"] = {
            v.name: v.categories for v in model.encoding.variables if v.categories
        }
    if model.threshold is not None:
        lists["threshold"] = model.threshold
    helper.set_model_props(proto, {key: json.dumps(value) for key, value in lists.items()})
    return proto


def _encoded(model: Model, rows: Value) -> tuple[Value, Value | None]:
    """The terms, given each category as its position; and which rows can have an answer."""
    variables, fill = model.encoding.variables, model.scale.fill
    if fill is None and not any(each.categories or each.blanks for each in variables):
        return rows, None
    terms, gaps = [], []
    for index, variable in enumerate(variables):
        cells = rows.columns([index])
        if variable.categories:
            is_each = cells.op("Equal", np.arange(len(variable.categories)) * 1.0).as_numbers()
            cells, is_gap = (
                is_each.columns(np.arange(1, len(variable.categories))),
                1.0 - is_each.sum(),
            )
        else:
            codes = [np.nan, *map(number_in, variable.blanks)]
            is_gap = cells.op("Equal", codes).as_numbers().sum() + cells.op("IsNaN").as_numbers()
        terms.append(cells)
        gaps += [is_gap] * len(variable.terms)
    whole, is_gap = (rows.graph.op("Concat", *parts, axis=-1) for parts in (terms, gaps))
    if fill is not None:
        return (is_gap > 0.5).where(fill, whole), None
    return (is_gap > 0.5).where(0.0, whole), ~(is_gap.sum() > 0.5)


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


def _scores(model: Model, features: Value) -> ScoreValues:
    """A family gives `score` or, to break ties in its own way, `scores`."""
    family, classifier = model.settings.family, model.classifier
    if own := family.find("onnx_part.scores"):
        scores: ScoreValues = own(classifier, features)
        return scores
    score = family.find("onnx_part.score")
    if isinstance(classifier, Combined):
        pairs = [score(part, features) for part in classifier.parts]
        margins = [pair.columns([1]) - pair.columns([0]) for pair in pairs]
        values = features.graph.op("Concat", *margins, axis=-1)
    else:
        values = score(classifier, features)
    tolerance = classifier.tolerance
    return ScoreValues(values, values, values > tolerance, tolerance, classifier.unit)


_STEPS: dict[type, Callable[[Any, Value], Value]] = {
    Scale: _scale,
    Projector: lambda step, features: features @ step.matrix.T,
    Polynomial: _polynomial,
}
_RULES: dict[type, Callable[[Any, ScoreValues], Answer]] = {
    Highest: onnx_rules.highest,
    Thresholds: onnx_rules.thresholds,
    OneVsRest: onnx_rules.one_vs_rest,
    OneVsOne: onnx_rules.one_vs_one,
}
