"""Fitting any family under any strategy."""

from dataclasses import replace

import numpy as np

from engine.core.arrays import gather
from engine.core.jobs import progress
from engine.data.notices import Notice
from engine.features.problem import Problem, WarmStart
from engine.model.classifier import Fitted
from engine.model.strategies import Duel, strategy_for


def duel_problem(problem: Problem, duel: Duel, warm_start: WarmStart = ()) -> Problem:
    """What one binary model learns from. Its class 1 is the positive one."""
    rows = duel.rows(problem.labels)
    features = problem.features if duel.negative is None else gather(problem.features.T, rows).T
    labels = (problem.labels[rows] == duel.positive).astype(np.int8)
    tickets = None if problem.tickets is None else problem.tickets[rows]
    return replace(
        problem,
        features=features,
        labels=labels,
        classes=2,
        warm_start=warm_start,
        class_names=(),
        tickets=tickets,
    )


def fit_with_strategy(problem: Problem) -> Fitted:
    """Fit one native model, or one per duel of the chosen strategy."""
    family, strategy = problem.settings.family, strategy_for(problem.settings, problem.classes)
    if check_size := family.find("fit.check_size"):
        check_size(problem)
    fit = family.find("fit.fit")
    if strategy is None or family.fits_strategies:
        whole: Fitted = fit(problem)
        return whole
    duels, fits = strategy.duels, list[Fitted]()
    for index, duel in enumerate(duels):
        progress(f"Training model {index + 1} of {len(duels)}", index / len(duels))
        fits.append(fit(duel_problem(problem, duel, problem.warm_start[index : index + 1])))
    parts = [each.classifier for each in fits]
    return Fitted(
        parts[0].combine(parts, strategy),
        _one_of_each_kind([notice for each in fits for notice in each.notices], len(duels)),
        warm_start=tuple(start for each in fits for start in each.warm_start),
    )


def _one_of_each_kind(notices: list[Notice], models: int) -> tuple[Notice, ...]:
    by_kind: dict[str, list[Notice]] = {}
    for notice in notices:
        by_kind.setdefault(notice.kind, []).append(notice)
    return tuple(
        replace(same[0], text=f"In {len(same)} of the {models} binary models: {same[0].text}")
        for same in by_kind.values()
    )
