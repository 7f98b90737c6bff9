"""Training and held-out error against the number of training points."""

from dataclasses import dataclass

import numpy as np

from engine.charts.chart import Chart, Dots, Guide, Layer, Line, Text
from engine.core.arrays import Floats, Ints
from engine.core.errors import InputError
from engine.data.dataset import Dataset
from engine.features.plane import Bounds
from engine.insight.bars import band, error_range
from engine.insight.panel import Question
from engine.insight.validation.resampling import Resampler
from engine.model.model import Model
from engine.pipeline.training import train
from engine.regions.points import predict_points
from engine.settings.settings import Settings

# Closer together where the errors change fastest.
_SHARES = np.array([0, 0.05, 0.15, 0.3, 0.5, 0.75, 1])


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """The errors have a row per size and a column per trial. `largest` is the last size to come."""

    sizes: Ints
    training: Floats
    held_out: Floats
    largest: int
    is_unfinished: bool


def refitted(data: Dataset, settings: Settings) -> Model | InputError:
    """Trained on all of `data`, feature steps included, or else the reason why it cannot be."""
    try:
        return train(data, settings.without_test_share()).model
    except InputError as refusal:
        return refusal


def learning_curve(question: Question, resampler: Resampler, waits: bool) -> LearningCurve:
    """As much as is made so far, which is nothing while it `waits`.

    A size at which any fit is refused is left out.
    """
    trials, settings = resampler.trials, question.fit.model.settings
    largest = min((len(known) for known, _ in trials), default=0)
    classes = int(np.count_nonzero(resampler.training.counts))
    fewest = min(largest, max(largest // 20, 2 * classes, settings.family.fewest_rows(settings)))
    sizes = np.unique((fewest + _SHARES * (largest - fewest)).round().astype(int))

    def errors(task: tuple[int, tuple[Dataset, Dataset]]) -> list[float]:
        size, (known, unseen) = task
        known = known.subset(np.arange(size))
        if isinstance(model := refitted(known, settings), InputError):
            return [np.nan, np.nan]
        return [
            float((predict_points(model, data.points).labels != data.labels).mean())
            for data in (known, unseen)
        ]

    tasks = [(size, trial) for size in sizes for trial in trials]
    key = question.fit, resampler
    made = [] if waits else question.gradually("learning curve", tasks, errors, key)
    done = len(made) // max(len(trials), 1)
    table = np.reshape(made[: done * len(trials)], (done, len(trials), 2))
    kept = np.isfinite(table).all((1, 2))
    training, held_out = table[kept].transpose(2, 0, 1)
    return LearningCurve(sizes[:done][kept], training, held_out, largest, len(made) < len(tasks))


def learning_chart(curve: LearningCurve, bayes_error: float | None) -> Chart:
    """Each line is the mean of the trials, in a band of one standard deviation."""
    sizes, top = curve.sizes.astype(float), max(4.0, 100 * (bayes_error or 0))
    layers: list[Layer] = []
    lines = (
        (curve.held_out, "accent", "held out ± 1 sd"),
        (curve.training, "ink", "training"),
    )
    for errors, colour, label in lines if len(sizes) else ():
        mean, spread = 100 * errors.mean(1), 100 * errors.std(1, ddof=1)
        low, high = error_range(mean, spread)
        top = max(top, high.max())
        layers += [
            band(sizes, low, high, colour),
            Line(sizes, mean, colour, 2.2, label=label),
            Dots(sizes, mean, colour, radius=3),
        ]
    right = 1.04 * max(curve.largest, 1)
    if not layers:
        text = "Working…" if curve.is_unfinished else "A learning curve needs more points."
        layers.append(Text(right / 2, top / 2, text, "faint"))
    if bayes_error is not None:
        layers.append(Guide("y", 100 * bayes_error, "ink", "Bayes"))
    bounds = Bounds(0, right, -0.05 * top, 1.08 * top)
    return Chart(tuple(layers), "Learning curve", "training points", "error, %", bounds)
