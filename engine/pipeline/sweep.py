"""Training and cross-validated error for many values of one setting, a fold at a time.

A family's `tuning.py` may have a `one_pass`, whose `CountMistakes` does many values at once.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.errors import InputError
from engine.core.wording import without_flags
from engine.data.dataset import Dataset
from engine.data.splits import affordable_rows, check_refits, fold_sizes, folds, in_sample
from engine.pipeline.evaluation import FEW_FOLDS, NO_FOLDS, are_small, fold_spread
from engine.pipeline.training import Fit, train
from engine.settings.setting import Setting

Value = float | str
# For each value, the mistakes on the second data set after training on the first.
CountMistakes = Callable[[Dataset, Dataset, Sequence[Value]], Ints]
_SAMPLE_ROWS, _SAMPLE_CELLS = 10_000, 200_000


class Errors(NamedTuple):
    """Shares of the points. `crossed` pools the folds, as `cross_validate` does."""

    training: float
    crossed: float
    spread: float


class SweepTask(NamedTuple):
    """Each of `rounds` is a fold to leave out, or one past the last for all the points."""

    values: Sequence[Value]
    rounds: range


def sample_size(data: Dataset) -> int:
    return affordable_rows(data, _SAMPLE_ROWS, _SAMPLE_CELLS)


class Sweep:
    """It keeps what it has found, so that a cancel or a new value costs only what is missing.

    It uses about `size` of the training points, which are the `rows` of the fit's data.
    """

    def __init__(self, fit: Fit, setting: Setting[Value], size: int) -> None:
        self._setting, self._settings = setting, fit.model.settings.without_test_share()
        self._previous, data, seed = fit, fit.training, self._settings.seed
        kept = in_sample(data, size, seed)
        self.rows = np.flatnonzero(~fit.is_test)[kept]
        self.data = data if kept.all() else data.subset(kept)
        self.dealt = folds(self.data, seed, self._settings.folds)
        self.sizes = fold_sizes(self.dealt)
        if len(self.sizes) == 0:
            raise InputError(NO_FOLDS)
        one_pass = self._settings.family.find("tuning.one_pass")
        self._at_once: CountMistakes | None = one_pass and one_pass(
            setting, self._settings, self.data
        )
        self._mistakes: dict[Value, Floats] = {}
        self._errors: dict[Value, Errors] = {}
        self.refusals: dict[Value, str] = {}

    @property
    def has_small_folds(self) -> bool:
        return are_small(len(self.sizes), int(self.sizes.sum()))

    def tasks(self, numbers: Sequence[float], others: Sequence[Value]) -> list[SweepTask]:
        """The work for these values. The `others` come first, and each by itself."""
        rounds = range(len(self.sizes) + 1)
        alone = [v for v in (*others, *numbers) if not (self._at_once and v in numbers)]
        tasks = [SweepTask([value], rounds[at : at + 1]) for value in alone for at in rounds]
        if self._at_once:
            step = FEW_FOLDS + 1
            tasks += [SweepTask(numbers, rounds[at : at + step]) for at in rounds[::step]]
        return tasks

    def do(self, task: SweepTask) -> None:
        for value in task.values:
            if value not in self._mistakes:
                self._mistakes[value] = np.full(len(self.sizes) + 1, np.nan)
        for fold in task.rounds:
            missing = [value for value in task.values if np.isnan(self._mistakes[value][fold])]
            if missing and missing[0] not in self.refusals:
                self._count(missing, fold, len(task.values) > 1)

    def _count(self, values: Sequence[Value], fold: int, at_once: bool) -> None:
        known = self._without(fold)
        asked = known if known is self.data else self.data.subset(self.dealt == fold)
        try:
            if at_once and self._at_once:
                counts = self._at_once(known, asked, values).tolist()
            else:
                labels = self.fitted(values[0], fold).model.predict(asked.points).labels
                counts = [np.count_nonzero(labels != asked.labels)]
        except InputError as error:
            self.refusals |= dict.fromkeys(values, without_flags(str(error)))
            return
        for value, count in zip(values, counts, strict=True):
            self._mistakes[value][fold] = count

    def _without(self, fold: int) -> Dataset:
        return self.data.subset(self.dealt != fold) if fold < len(self.sizes) else self.data

    def fitted(self, value: Value, fold: int) -> Fit:
        settings = self._settings.changed({self._setting.name: value})
        fit = train(self._without(fold), settings, self._previous)
        check_refits(self.data, settings.folds, nested=fit.has_choice)
        self._previous = fit
        return fit

    def by_fold(self, value: Value) -> Floats:
        """NaN for a fold that is not done yet."""
        mistakes = self._mistakes.get(value, np.full(len(self.sizes) + 1, np.nan))
        return mistakes[:-1] / self.sizes

    def errors(self, value: Value) -> Errors | None:
        """None until all its rounds are done."""
        mistakes = self._mistakes.get(value)
        if value not in self._errors and mistakes is not None and not np.isnan(mistakes).any():
            tested, by_fold = self.sizes.sum(), self.by_fold(value)
            crossed = float(mistakes[:-1].sum() / tested)
            spread = fold_spread(by_fold, crossed, tested)
            self._errors[value] = Errors(mistakes[-1] / len(self.data), crossed, spread)
        return self._errors.get(value)
