"""An estimator that lives in child processes, as the parent sees it."""

import itertools
import time
import weakref
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.core.limits import MOST_MODELS
from engine.core.process import Children, Crashed
from engine.families.estimator import child
from engine.settings.code import Reference, calling, read_source, require_leave, revision

T = TypeVar("T")

# Every click cancels something, and most calls end sooner than a new child could start.
_PATIENCE_SECONDS = 0.5
_CALL_SECONDS = 0.025
_FEWEST_POINTS, _MOST_POINTS = 1024, 1 << 17
_TRIAL_POINTS = 50
_keys = itertools.count()


class _Program:
    """One revision of the code, in children of its own: a reload leaves nothing old behind."""

    def __init__(self, code: str) -> None:
        self.code, reference = code, Reference.parse(code)
        text = read_source(reference.path) if reference.is_file else None
        self.source = child.Source(reference, text)
        # Its import takes a second, and quick clicks would kill one child after another in it.
        library = ["sklearn.base"] * (b"sklearn" in (text or code.encode()))
        self._children = Children(child.__name__, *library, patience=_PATIENCE_SECONDS)
        weakref.finalize(self, self._children.close)
        self.in_use: set[int] = set()
        self.is_loaded = False

    def call(self, method: str, function: Callable[..., T], *arguments: object) -> T:
        reference = self.source.reference
        what = f"{reference.name}.{method}" if method else reference.title
        try:
            with calling(self.code, what):
                return self._children.call(function, self.source, *arguments)
        except Crashed as crash:
            raise InputError(f"{what} ended its process suddenly ({crash.how}).") from None


_programs: dict[str, tuple[int, _Program]] = {}


def _program(code: str) -> _Program:
    require_leave(code)
    number = revision(code)
    known = _programs.pop(code, None)
    known = _programs[code] = known if known and known[0] == number else (number, _Program(code))
    for unused in list(_programs)[: -MOST_MODELS - 1]:
        _programs.pop(unused, None)
    return known[1]


class RemoteEstimator:
    """It keeps what any new child needs to answer for it. The children forget it when it goes."""

    def __init__(self, code: str, training: child.Training) -> None:
        self._program = program = _program(code)
        self._key, self.classes = next(_keys), training.classes
        program.in_use.add(self._key)
        weakref.finalize(self, program.in_use.discard, self._key)
        if not program.is_loaded:
            program.call("", child.load)
            program.is_loaded = True
        self.trained = self._call("fit", child.fit, training)
        # A few answers show most faults at once, while they can still refuse the fit.
        points = training.points[:: -(-len(training.points) // _TRIAL_POINTS)]
        retraining = child.Retraining(
            training, child.Query(points, self.classes, self.trained.scorer)
        )
        self._spare = self.trained.pickled or retraining
        answer = self._answer(retraining.query)
        self._spare = self.trained.pickled or retraining._replace(answer=answer)
        self._batch, self._quickest = _FEWEST_POINTS, float("inf")

    def ask(self, features: Floats, scorer: str = "") -> child.Answer:
        """In batches that grow while they are quick: some estimators need memory for each pair."""
        count, start = features.shape[1], 0
        labels = np.empty(count, np.uint8)
        scores = np.empty((self.classes, count)) if scorer else None
        while start < count:
            batch, began = self._batch, time.perf_counter()
            part = slice(start, start + batch)
            labels[part], some = self._answer(
                child.Query(features[:, part].T, self.classes, scorer)
            )
            if scores is not None:
                scores[:, part] = some
            if (start := start + batch) <= count:
                self._adapt(batch, time.perf_counter() - began)
        return labels, scores

    def _adapt(self, batch: int, seconds: float) -> None:
        # Where even the smallest call is slow, as in a large forest, only larger ones pay for it.
        self._quickest = min(self._quickest, seconds)
        aim = max(_CALL_SECONDS, 3 * self._quickest)
        growth = min(4, aim / max(seconds, 1e-6))
        self._batch = min(max(int(batch * growth), _FEWEST_POINTS), _MOST_POINTS)

    def _answer(self, query: child.Query) -> child.Answer:
        methods = " or ".join(filter(None, ("predict", query.scorer)))
        try:
            return self._call(methods, child.answer, query)
        except child.NotHere:
            return self._call(methods, child.answer, query, self._spare)

    def _call(self, method: str, function: Callable[..., T], *arguments: object) -> T:
        in_use = frozenset(self._program.in_use)
        return self._program.call(method, function, self._key, in_use, *arguments)
