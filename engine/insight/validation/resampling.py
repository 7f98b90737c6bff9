"""Other samples that the training points could have been. None depends on the model."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Ints, sample_rows
from engine.core.caching import cached_property
from engine.data.dataset import Dataset
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.data.splits import FOLDS, fold_count, folds

MOST_ASKED = 2000
_MOST_ROWS, _MOST_CELLS = 5000, 100_000
_ROWS_PER_CLASS = 15
# Each use of chance has a stream of its own.
_REFIT, _TRIAL, _ASKED, _ORDER = range(4)


@dataclass(frozen=True, eq=False)
class Resampler:
    """It draws afresh from `recipe`, if there is one, and else from the `training` points.

    `classes` has the index in `training` of each of the recipe's classes.
    """

    training: Dataset
    seed: int
    recipe: Recipe | None = None
    classes: Ints | None = None

    @property
    def most_rows(self) -> int:
        """What one fit may take, so that many can follow each other quickly."""
        enough = _ROWS_PER_CLASS * len(self.training.classes)
        return min(_MOST_ROWS, max(enough, _MOST_CELLS // len(self.training.features)))

    @property
    def size(self) -> int:
        return min(len(self.training), self.most_rows)

    def sample(self, index: int) -> Dataset:
        """A fresh draw, or a bootstrap sample in which each class keeps its share."""
        data, rng = self.training, self._chance(_REFIT, index)
        if self.recipe is not None:
            return self._drawn(self.size, rng)
        order = data.labels.argsort(kind="stable")
        labels = data.labels[self._order[: self.size]]
        starts = (data.counts.cumsum() - data.counts)[labels]
        return data.subset(order[starts + rng.integers(data.counts[labels])])

    @cached_property
    def asked(self) -> Dataset:
        """The points at which the refits are compared."""
        if self.recipe is not None:
            return self._drawn(MOST_ASKED, self._chance(_ASKED))
        return self.training.subset(sample_rows(len(self.training), MOST_ASKED))

    @cached_property
    def trials(self) -> list[tuple[Dataset, Dataset]]:
        """For a learning curve: points to train on, to be taken from the top, and points held out.

        They are fresh draws, or else folds. There are none if no class has a point to spare.
        """
        if self.recipe is not None:
            chances = [self._chance(_TRIAL, index) for index in range(FOLDS)]
            draws = [(self._drawn(self.size, rng), rng) for rng in chances]
            return [(d.subset(_interleaved(d.labels, rng)), self.asked) for d, rng in draws]
        data, trials = self.training, []
        dealt = folds(data, self.seed)
        for fold in range(fold_count(data, FOLDS)):
            known = np.flatnonzero(dealt != fold)
            known = known[_interleaved(data.labels[known], self._chance(_TRIAL, fold))]
            unseen = np.flatnonzero(dealt == fold)
            unseen = unseen[sample_rows(len(unseen), MOST_ASKED)]
            trials.append((data.subset(known[: self.most_rows]), data.subset(unseen)))
        return trials

    @cached_property
    def _order(self) -> Ints:
        return _interleaved(self.training.labels, self._chance(_ORDER))

    def _chance(self, stream: int, index: int = 0) -> "np.random.Generator":
        drawn_by = 0 if self.recipe is None else self.recipe.seed
        return np.random.default_rng([stream, index, self.seed, drawn_by])

    def _drawn(self, size: int, rng: "np.random.Generator") -> Dataset:
        assert self.recipe is not None
        assert self.classes is not None
        drawn = generate(replace(self.recipe, size=size, seed=int(rng.integers(2**62))))
        return replace(drawn, labels=self.classes[drawn.labels], classes=self.training.classes)


def _interleaved(labels: Ints, rng: "np.random.Generator") -> Ints:
    """The rows in a random order whose every beginning has all classes, in about their shares."""
    rows, counts = np.lexsort((rng.random(len(labels)), labels)), np.bincount(labels)
    rank = np.arange(len(rows)) - (counts.cumsum() - counts)[labels[rows]]
    order: Ints = rows[(rank / counts[labels[rows]]).argsort(kind="stable")]
    return order
