"""A linear model's coefficients, in the data's own units. Empty classes have none."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.core.arrays import Floats
from engine.families.linear.classifier import Linear, linear_of
from engine.insight.reports.findings import Findings, NumberTable
from engine.model.coefficients import Coefficients, shown_in_own_units
from engine.model.model import REST, Model
from engine.pipeline.training import Fit


def weight_size(linear: Linear) -> float:
    return float(np.linalg.norm(linear.weights))


def findings(fit: Fit) -> Findings:
    """The log-odds of each binary model, or of each class against the first."""
    model, linear = fit.model, linear_of(fit.model.classifier)
    if linear.strategy is not None:
        return binary_findings(model, "Log-odds of each binary model")
    first, *others = (style.name for style in model.trained_classes)
    return class_findings(model, f"Log-odds against {first}", others, *linear.against_first)


def class_findings(
    model: Model, title: str, names: Sequence[str], weights: Floats, bias: Floats
) -> Findings:
    own = shown_in_own_units(model, weights, bias)
    return with_terms(model, own, _keys(own), [_table(title, names, own)])


def binary_findings(model: Model, title: str) -> Findings:
    linear, names = linear_of(model.classifier), [style.name for style in model.trained_classes]
    assert linear.strategy is not None
    own = shown_in_own_units(model, linear.weights, linear.bias)
    duels = [(names[yes], None if no is None else names[no]) for yes, no in linear.strategy.duels]
    rows = zip(duels, own.intercepts.tolist(), own.weights.tolist(), strict=True)
    keys = ("positive", "negative", "intercept", "coef")
    models = [dict(zip(keys, (*duel, *row), strict=True)) for duel, *row in rows]
    table = _table(title, [f"{yes} vs {no or REST.name}" for yes, no in duels], own)
    return with_terms(model, own, {"binary_models": models}, [table])


def with_terms(
    model: Model, own: Coefficients, keys: dict[str, Any], tables: list[NumberTable]
) -> Findings:
    """Add what the coefficients are of, and the plane that any u and v are on."""
    names = [style.name for style in model.trained_classes]
    keys = {"fitted_classes": names, "terms": own.term_names, **keys}
    if own.plane is None:
        return Findings(keys, {}, tables)
    plane = _table("The plane", ["u", "v"], own.plane)
    return Findings(keys | {"plane": _keys(own.plane)}, {}, [plane, *tables])


def _keys(own: Coefficients) -> dict[str, Any]:
    return {"intercept": own.intercepts.tolist(), "coef": own.weights.tolist()}


def _table(title: str, names: Sequence[str], own: Coefficients) -> NumberTable:
    columns = np.column_stack([own.intercepts, own.weights]).tolist()
    return NumberTable(
        title, ["(intercept)", *own.term_names], list(zip(names, columns, strict=True))
    )
