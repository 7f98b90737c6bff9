"""Cross-validating every family on the same folds, the quick ones first.

Nothing says beforehand which are quick. So each gets a moment, and those that need more are stopped
and get longer in a later round.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.core.errors import InputError
from engine.core.jobs import Cancelled, checkpoint, progress
from engine.core.stopwatch import OutOfTime, Stopwatch
from engine.core.wording import without_flags
from engine.data.dataset import Dataset
from engine.data.splits import affordable_rows, fold_count, sample_of
from engine.insight.compare.comparison import effective
from engine.pipeline.evaluation import NO_FOLDS, are_small, cross_validate, fold_spread
from engine.pipeline.outcome import Outcome
from engine.pipeline.training import UnknownOrder, train
from engine.settings.code import revision
from engine.settings.registry import FAMILIES
from engine.settings.settings import Settings

ROUND_SECONDS = (0.25, 2.0, 10.0)
# If one fit takes more of a round than this, all the folds will not end within it.
_FIRST_FIT_SHARE = 0.4
MOST_ROWS, _MOST_CELLS = 5_000, 400_000


@dataclass(frozen=True)
class Score:
    accuracy: float
    spread: float
    seconds: float


@dataclass(frozen=True)
class Entrant:
    """A family with the user's settings. Once done, it has a `score` or a `reason` for none."""

    settings: Settings
    code_revision: int
    score: Score | None = None
    reason: str = ""
    rounds: int = 0

    @property
    def is_waiting(self) -> bool:
        return self.score is None and not self.reason

    @property
    def lacks_code(self) -> bool:
        return self.settings.family.code_setting() is not None and not self.settings.code

    @property
    def inputs(self) -> object:
        """All that its score depends on, but for the points."""
        settings = self.settings
        planes = (s for s in settings.in_effect if s.group == "plane" and settings.reduce)
        return effective(settings), [settings[s] for s in planes], self.code_revision


@dataclass(frozen=True, eq=False)
class Ranking:
    """`sample` is the `training_rows` that the model in `outcome` has, or some of them.

    Families that were asked for by name are never given up, so a busy machine gets the same list.
    """

    outcome: Outcome
    sample: Dataset
    training_rows: int
    entries: Mapping[str, Entrant]
    gives_up: bool = True

    @property
    def folds(self) -> int:
        return fold_count(self.sample, self.outcome.settings.folds)

    @property
    def has_small_folds(self) -> bool:
        return are_small(self.folds, fold_count(self.sample, "loo"))

    @property
    def waiting(self) -> list[str]:
        """The next to be tried comes first."""
        names = [name for name, entry in self.entries.items() if entry.is_waiting]
        return sorted(names, key=lambda name: self.entries[name].rounds)

    @property
    def scores(self) -> dict[str, Score]:
        return {name: entry.score for name, entry in self.entries.items() if entry.score}

    @property
    def ranks(self) -> dict[str, int]:
        """Equal accuracies share a rank."""
        shares = {name: score.accuracy for name, score in self.scores.items()}
        return {name: 1 + sum(s > own for s in shares.values()) for name, own in shares.items()}

    def advanced(self) -> "Ranking":
        """After one more try."""
        if not self.waiting:
            return self
        name = self.waiting[0]
        progress(f"Ranking {FAMILIES[name].title}")
        entry = _tried(self.entries[name], self.sample, self.gives_up)
        return replace(self, entries={**self.entries, name: entry})


def ranking_for(
    outcome: Outcome, algorithms: Sequence[str] = (), previous: Ranking | None = None
) -> Ranking:
    """It keeps those of the `previous` results that still hold, and works out none."""
    if previous is not None and _points_and_folds(previous.outcome) == _points_and_folds(outcome):
        sample, known = previous.sample, previous.entries
    else:
        sample, known = _sample(outcome), {}
    entries, has_two = {}, np.count_nonzero(sample.counts) == 2
    settings = outcome.settings if has_two else outcome.settings.at_threshold(None)
    for name in algorithms or FAMILIES:
        own = settings.changed({"algorithm": name})
        new = Entrant(own, revision(own.code))
        is_known = name in known and known[name].inputs == new.inputs
        entries[name] = replace(known[name], settings=own) if is_known else new
    ranking = Ranking(outcome, sample, int((~outcome.is_test).sum()), entries, not algorithms)
    if ranking.folds == 0:
        raise InputError(NO_FOLDS)
    return ranking


def _points_and_folds(outcome: Outcome) -> object:
    settings = outcome.settings
    return outcome.data, settings.test_share, settings.seed, settings.folds


def _sample(outcome: Outcome) -> Dataset:
    data = outcome.data.subset(~outcome.is_test) if outcome.is_test.any() else outcome.data
    return sample_of(data, affordable_rows(data, MOST_ROWS, _MOST_CELLS), outcome.settings.seed)


def _tried(entry: Entrant, sample: Dataset, gives_up: bool) -> Entrant:
    settings, is_last = entry.settings, entry.rounds + 1 == len(ROUND_SECONDS)
    limit = math.inf if is_last and not gives_up else ROUND_SECONDS[entry.rounds]
    if entry.lacks_code:
        return replace(entry, reason="No code has been chosen.")
    try:
        return replace(entry, score=_score(sample, settings, limit))
    except OutOfTime:
        reason = f"It would take too long: about {limit:g} s or more."
        return replace(entry, reason=reason * is_last, rounds=entry.rounds + 1)
    except Cancelled:
        # Unless the whole job was cancelled, the user has stopped their code or saved it anew.
        checkpoint()
        return entry
    except UnknownOrder:
        return replace(entry, reason="It needs classes with an order, and none is known.")
    except InputError as refusal:
        return replace(entry, reason=without_flags(str(refusal)))
    except MemoryError:
        return replace(entry, reason="There is not enough memory.")


def _score(sample: Dataset, settings: Settings, limit: float) -> Score:
    watch = Stopwatch(limit * _FIRST_FIT_SHARE)
    with watch.running():
        # This first use loads what the family needs, so it is left out of the time.
        fit = train(sample, settings.without_test_share())
        fit.model.predict(sample.points[: len(sample) // 2])
        started, watch.limit = watch.seconds, limit
        # A head start would flatter the families that can use one.
        crossed = cross_validate(replace(fit, warm_start=()))
        seconds = watch.seconds - started
    assert crossed is not None
    spread = fold_spread(crossed.fold_accuracies, crossed.accuracy, fold_count(sample, "loo"))
    return Score(crossed.accuracy, spread, seconds)
