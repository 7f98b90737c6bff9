"""The multi-class strategies side by side: what each costs, and where it has no clear answer."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from engine.charts.chart import Chart
from engine.core.errors import InputError
from engine.core.keys import ENTER
from engine.core.stopwatch import Stopwatch
from engine.core.wording import sample_in_words
from engine.data.splits import affordable_rows, sample_of
from engine.insight.bars import Bar, bar_chart
from engine.insight.multiclass.binaries import NEEDS_THREE
from engine.insight.sheet import NOTHING, Cell, Sheet, chance, duration
from engine.model.model import Model
from engine.model.rules import Ambiguity
from engine.model.strategies import OneVsOne, OneVsRest, strategy_for
from engine.pipeline.training import Fit, train
from engine.settings.settings import Settings

T = TypeVar("T")
Shares = Mapping[Ambiguity, float]
PREDICTIONS = 1000
_REPEATS, _ENOUGH_SECONDS = 5, 0.02
_QUICK_SECONDS, _FEW_CLASSES = 0.2, 10
_MOST_ROWS, _MOST_CELLS = 20_000, 1_000_000


@dataclass(frozen=True)
class Variant:
    title: str
    strategy: str
    last_takes_rest: bool
    ambiguities: tuple[Ambiguity, ...]

    @property
    def changes(self) -> dict[str, object]:
        return {"strategy": self.strategy, "last_takes_rest": self.last_takes_rest}


VARIANTS = {
    "native": Variant("Built-in", "native", False, ()),
    "ovr": Variant("One-vs-rest", "ovr", False, OneVsRest.ambiguities),
    "ovr_short": Variant("C − 1 models", "ovr", True, OneVsRest.ambiguities),
    "ovo": Variant("One-vs-one", "ovo", False, OneVsOne.ambiguities),
}
MEANINGS = {
    Ambiguity.UNCLAIMED: "No one-vs-rest model says yes.",
    Ambiguity.CONTESTED: "Several one-vs-rest models say yes.",
    Ambiguity.TIED: "Several classes share the most one-vs-one votes.",
}


def variant_of(settings: Settings) -> str:
    is_short = settings.applies("last_takes_rest") and settings.last_takes_rest
    return "ovr_short" if is_short else settings.strategy


@dataclass(frozen=True, eq=False)
class Cost:
    """`rows` adds up the training rows of all the models. Until it is measured, it has no `model`.

    `sample` says in words which points it was measured on, unless that is all of them.
    """

    models: int
    rows: int
    model: Model | None = None
    fit_seconds: float = math.nan
    predict_seconds: float = math.nan
    sample: str = ""

    @property
    def stored(self) -> int:
        return self.model.classifier.stored_numbers if self.model else 0


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """The quickest of a few runs, less the time spent waiting for more urgent jobs."""
    watch, times = Stopwatch(), list[float]()
    with watch.running():
        while True:
            started = watch.seconds
            result = work()
            times.append(watch.seconds - started)
            if len(times) == _REPEATS or sum(times) > _ENOUGH_SECONDS:
                return result, min(times)


def costs(fit: Fit, gradually: bool = False) -> dict[str, Cost]:
    """Train the fit's algorithm from scratch under each strategy.

    If asked `gradually`, and that would be slow, the training is left to `measure_next`.
    """
    counts = fit.training.counts[fit.model.present].tolist()
    if len(counts) < 3:
        raise InputError(NEEDS_THREE)
    found = {}
    for name, variant in VARIANTS.items():
        strategy = strategy_for(fit.chosen.changed(variant.changes), len(counts))
        sizes = [
            sum(counts) if negative is None else counts[positive] + counts[negative]
            for positive, negative in (strategy.duels if strategy else [(0, None)])
        ]
        found[name] = Cost(len(sizes), sum(sizes))
    is_slow = fit.seconds * len(counts) > _QUICK_SECONDS or len(counts) > _FEW_CLASSES
    for _ in () if gradually and is_slow else VARIANTS:
        found = measure_next(fit, found)
    return found


def measure_next(fit: Fit, found: Mapping[str, Cost]) -> dict[str, Cost]:
    """The same costs, with one more of them measured."""
    name = next(name for name, cost in found.items() if cost.model is None)
    size = affordable_rows(fit.training, _MOST_ROWS, _MOST_CELLS)
    data = sample_of(fit.training, size, fit.chosen.seed)
    # The search for a setting by cross-validation is no part of a strategy's cost.
    settings = fit.chosen.without_test_share().changed(VARIANTS[name].changes)
    model, fit_seconds = timed(lambda: train(data, settings).model)
    asked = data.points[np.arange(PREDICTIONS) * len(data) // PREDICTIONS]
    # The first call may build a search tree, which later ones reuse.
    model.predict(asked)
    seconds = fit_seconds, timed(lambda: model.predict(asked))[1]
    sample = sample_in_words(len(data), len(fit.training)) * (len(data) < len(fit.training))
    cost = Cost(found[name].models, found[name].rows, model, *seconds, sample)
    return {**found, name: cost}


def sample_remark(found: Mapping[str, Cost]) -> str:
    sample = next(iter(found.values())).sample
    return sample and f"The measurements come from {sample}."


def cost_sheet(found: Mapping[str, Cost], shares: Mapping[str, Shares], used: str) -> Sheet:
    """`shares` of the view may be missing, while they are being worked out."""
    headers: tuple[str | Cell, ...] = (
        "Strategy",
        Cell("Models", help="How many models are trained."),
        Cell("Rows\ntrained on", help="The training rows of all the models, added up."),
        Cell("Stored\nnumbers", help="All the weights, points or splits that it keeps."),
        Cell("Time\nto fit", help="Measured just now, from scratch: the quickest of a few runs."),
        Cell("Time to\npredict", help=f"Measured just now, for {PREDICTIONS:,} points."),
        *(Cell(f"{kind.name.capitalize()}\nin view", help=text) for kind, text in MEANINGS.items()),
    )
    rows: list[Sequence[str | Cell]] = []
    for name, cost in found.items():
        variant = VARIANTS[name]
        row = [f"{cost.models:,}", f"{cost.rows:,}", "…", "…", "…"]
        if cost.model is not None:
            row[2:] = f"{cost.stored:,}", duration(cost.fit_seconds), duration(cost.predict_seconds)
        for kind in MEANINGS:
            share = chance(shares[name][kind]) if name in shares else "…"
            row.append(share if kind in variant.ambiguities else NOTHING)
        rows.append(
            [Cell(variant.title, help=f"Click, or press {ENTER}, to use this strategy."), *row]
        )
    return Sheet(headers, rows, strong=(list(found).index(used),))


def shares_chart(shares: Shares) -> Chart:
    bars = [
        Bar(kind.name.lower(), shares[kind], chance(shares[kind]), "accent") for kind in MEANINGS
    ]
    clear = 1 - sum(bar.length for bar in bars)
    return bar_chart("Share of the view", [Bar("clear", clear, chance(clear)), *bars], 1.0)


def cost_charts(found: Mapping[str, Cost], shares: Mapping[str, Shares]) -> list[Chart]:
    def chart(title: str, values: Sequence[float], write: Callable[[float], str]) -> Chart:
        bars = zip(VARIANTS.values(), values, strict=True)
        return bar_chart(title, [Bar(v.title, value, write(value), "accent") for v, value in bars])

    each, whole = found.values(), "{:,}".format
    charts = [
        chart("Models", [cost.models for cost in each], whole),
        chart("Rows trained on", [cost.rows for cost in each], whole),
    ]
    if all(cost.model for cost in each):
        fitting = chart("Time to fit", [cost.fit_seconds for cost in each], duration)
        charts += [
            chart("Stored numbers", [cost.stored for cost in each], whole),
            replace(fitting, caption=sample_remark(found)),
            chart(f"Time for {PREDICTIONS:,} points", [c.predict_seconds for c in each], duration),
        ]
    if shares:
        unclear = [sum(shares[name][kind] for kind in MEANINGS) for name in found]
        charts.append(chart("Ambiguous share of the view", unclear, chance))
    return charts
