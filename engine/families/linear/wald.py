"""The coefficient table of a linear model that was fitted by maximum likelihood."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.errors import InputError
from engine.core.wording import listed
from engine.data.notices import Notice, Remedy
from engine.families.linear.classifier import Linear, linear_of
from engine.families.linear.inference import Likelihood, standard_errors
from engine.features.notices import STANDARDISE
from engine.features.problem import Problem
from engine.files.stored import require
from engine.insight.reports.coefficient_table import (
    NO_ERRORS,
    CoefficientTable,
    Equation,
    Estimate,
    FittedPart,
)
from engine.model.coefficients import in_own_units
from engine.model.model import Model
from engine.model.standard_errors import StandardErrors
from engine.optimise.settings import ITERATIONS, L2, LINE_SEARCH, SOLVER
from engine.pipeline.combining import duel_problem
from engine.pipeline.training import Fit

MOST_PARAMETERS = 2000
_EXPLANATIONS = {
    "collinear": "Collinear: {}. Each is constant, or follows from other terms, so other estimates "
    "would fit just as well. Leave a redundant feature out to get their standard errors.",
    "separated": "Separated: {}. These predict some points perfectly, so their estimates grow "
    "without limit, and have no standard errors.",
    "unused": "Off the plane, and so not in the model: {}.",
}


def binary_models(model: Model) -> list[Model]:
    """Those of a strategy, or else the model itself."""
    strategy = model.classifier.strategy
    return [model] if strategy is None else list(map(model.binary, range(len(strategy.duels))))


def with_errors(fit: Fit, likelihood_of: Callable[[Linear, Floats, Ints], Likelihood]) -> Model:
    model = fit.model
    if _obstacle(model):
        return model
    whole, strategy = fit.problem(), model.classifier.strategy
    problems = [whole] if strategy is None else map(partial(duel_problem, whole), strategy.duels)

    def own_units(weights: Floats, bias: Floats) -> Floats:
        own = in_own_units(model, weights, bias)
        return np.column_stack([own.intercepts, own.weights])

    def errors(part: Model, problem: Problem) -> StandardErrors | None:
        likelihood = likelihood_of(linear_of(part.classifier), problem.features, problem.labels)
        return standard_errors(problem.features, likelihood, own_units)

    try:
        return replace(model, errors=tuple(map(errors, binary_models(model), problems)))
    except InputError:
        # The coefficients are out of range, which their table says. The model can still be saved.
        return model


def check_errors(model: Model) -> None:
    """Refuse a model file whose errors do not go with its coefficients."""
    parts = binary_models(model)
    require(len(model.errors) == len(parts), f"`errors` must have length {len(parts)}")
    for part, errors in zip(parts, model.errors, strict=True):
        linear = linear_of(part.classifier)
        terms = len(in_own_units(part, linear.weights, linear.bias).terms)
        shape = len(part.present) - 1, [terms] * max(len(linear.weights) - 1, 1)
        fits = errors is None or (len(errors.intercept), list(map(len, errors.coef))) == shape
        require(fits, "`errors` must have an entry for each coefficient")


def table_of(
    model: Model, equations: Callable[[Model, StandardErrors | None], Sequence[Equation]]
) -> CoefficientTable:
    models = binary_models(model)
    pairs = zip(models, model.errors or [None] * len(models), strict=True)
    parts = [FittedPart(equations(part, errors), errors) for part, errors in pairs]
    notices = [obstacle] if (obstacle := _obstacle(model)) else list(_notices(model, parts))
    linear = linear_of(model.classifier)
    plane = in_own_units(model, linear.weights[:1], linear.bias[:1]).plane
    if plane is not None:
        text = "u and v are the coordinates on the plane, which the equation defines."
        notices.append(Notice("on-plane", text))
    return CoefficientTable(parts, notices)


def estimates(
    names: Sequence[str], values: Floats, errors: Sequence[float | str] | None, odds: bool = True
) -> list[Estimate]:
    given: Sequence[float | str | None] = [None] * len(names) if errors is None else errors
    each = zip(names, values.tolist(), given, strict=True)
    return [Estimate.of(*entry, has_odds=odds) for entry in each]


def _obstacle(model: Model) -> Notice | None:
    """What rules errors out before the points are looked at."""
    if model.settings[L2] > 0:
        text = "Standard errors need a fit without a penalty, which shrinks the estimates."
        return Notice("penalised", text, Remedy("Fit with λ = 0", {"l2": 0.0} | _newton(model)))
    if model.projection and model.settings.plane == "fisher":
        text = "Fisher's plane was chosen by the classes, so standard errors on it would be false."
        return Notice("reduced", text, Remedy("Use all the features", {"reduce": False}))
    weights = linear_of(binary_models(model)[0].classifier).weights
    if (count := max(len(weights) - 1, 1) * weights.shape[1]) > MOST_PARAMETERS:
        text = f"Standard errors are given for up to {MOST_PARAMETERS:,} weights, not {count:,}."
        return Notice("too-many-weights", text)
    return None


def _newton(model: Model) -> dict[str, object]:
    """The changes that let Newton's method run to the end."""
    usual = SOLVER, ITERATIONS, LINE_SEARCH
    return {s.name: s.default for s in usual if model.settings.value(s.name) != s.default}


def _notices(model: Model, parts: Sequence[FittedPart]) -> Iterator[Notice]:
    if not model.errors:
        yield NO_ERRORS
    elif None in model.errors:
        remedy = STANDARDISE if model.settings.keeps_angles else None
        if changes := _newton(model):
            remedy = Remedy("Use Newton's method", changes)
        which = "The fit" if len(parts) == 1 else "A binary model's fit"
        text = f"{which} stopped short of the best weights, so it has no standard errors."
        yield Notice("not-at-optimum", text, remedy)
    rows = [row for part in parts for equation in part.equations for row in equation.rows]
    for cause, text in _EXPLANATIONS.items():
        if names := list(dict.fromkeys(row.term for row in rows if row.cause == cause)):
            yield Notice(cause, text.format(listed(names)))
