"""What runs in the child process: the user's code, and the checks on what it gives back.

Only arrays, text and bytes go back to the parent, which never unpickles an estimator.
"""

import importlib
import linecache
import pickle
import random
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.errors import InputError
from engine.families.estimator.checks import checked_labels, checked_scores
from engine.settings.code import Reference

PROBABILITIES, MARGINS = "predict_proba", "decision_function"
_MODULE = "__estimator__"


class Source(NamedTuple):
    """`text` is the file as it was when chosen or last saved. A module has none."""

    reference: Reference
    text: bytes | None


class Training(NamedTuple):
    """Points have a row each here, as scikit-learn wants them."""

    points: Floats
    labels: Ints
    classes: int
    seed: int


class Trained(NamedTuple):
    """`scorer` is the method that gives scores, if any. `pickled` is None if that cannot be."""

    scorer: str
    pickled: bytes | None
    warnings: list[str]


Answer = tuple[Ints, Floats | None]


class Query(NamedTuple):
    """For the classes of these points, and their scores if a method is named for those."""

    points: Floats
    classes: int
    scorer: str


class Retraining(NamedTuple):
    """How to get back a model that cannot be pickled, and an answer that it gave."""

    training: Training
    query: Query
    answer: Answer | None = None


class NotHere(Exception):
    """Another child fitted this model."""


_models: dict[int, Any] = {}


def load(source: Source) -> None:
    _maker(source)


def fit(source: Source, key: int, in_use: frozenset[int], training: Training) -> Trained:
    _keep_only(in_use)
    with warnings.catch_warnings(record=True) as caught:
        estimator = _fitted(source, training)
    said = [f"{each.category.__name__}: {str(each.message)[:300]}" for each in caught]
    with _reported(source):
        scorer = next((m for m in (PROBABILITIES, MARGINS) if hasattr(estimator, m)), "")
        # Such a support vector machine scores pairs of classes, and not classes.
        if scorer == MARGINS and getattr(estimator, "decision_function_shape", "") == "ovo":
            scorer = MARGINS * (training.classes == 2)
    _models[key] = estimator
    return Trained(scorer, _pickled(estimator), list(dict.fromkeys(said)))


def answer(
    source: Source,
    key: int,
    in_use: frozenset[int],
    query: Query,
    spare: bytes | Retraining | None = None,
) -> Answer:
    _keep_only(in_use)
    if key not in _models:
        if spare is None:
            raise NotHere
        _models[key] = _restored(source, spare)
    return _ask(source, _models[key], *query)


def _keep_only(keys: frozenset[int]) -> None:
    for key in _models.keys() - keys:
        del _models[key]


@cache
def _maker(source: Source) -> Any:
    (place, name), text = source
    # A cached copy of a neighbouring module could hide an edit made within the same second.
    sys.dont_write_bytecode, sys.argv = True, [place]
    with _reported(source):
        if text is None:
            sys.path.append(str(Path.cwd()))
            module = importlib.import_module(place)
        else:
            sys.path.insert(0, str(Path(place).parent))
            module = sys.modules[_MODULE] = ModuleType(_MODULE)
            module.__file__ = place
            exec(compile(text, place, "exec"), vars(module))
        maker = getattr(module, name, None)
    if maker is None:
        raise InputError(f"{Path(place).name} has nothing named {name}.")
    if not callable(maker):
        raise InputError(f"{name} must be a class or a function, not a {type(maker).__name__}.")
    return maker


def _fitted(source: Source, training: Training) -> Any:
    maker, name = _maker(source), source.reference.name
    # scikit-learn draws from numpy's global generator unless it is given a seed.
    random.seed(training.seed)
    np.random.seed(training.seed)  # noqa: NPY002
    with _reported(source, f"{name}()"):
        estimator = maker()
        lacking = [m for m in ("fit", "predict") if not callable(getattr(estimator, m, None))]
    if lacking:
        kind = "None" if estimator is None else f"a {type(estimator).__name__}"
        raise InputError(f"{name}() gives {kind}, which has no method {' or '.join(lacking)}.")
    with _reported(source, f"{name}.fit"):
        estimator.fit(np.array(training.points, order="C"), training.labels.astype(np.int64))
    return estimator


def _ask(source: Source, estimator: Any, points: Floats, classes: int, scorer: str) -> Answer:
    def call(method: str) -> tuple[str, Any]:
        with _reported(source, what := f"{source.reference.name}.{method}"):
            # A copy each time, which the code is free to change.
            return what, np.asarray(getattr(estimator, method)(np.array(points, order="C")))

    labels = checked_labels(*call("predict"), len(points), classes)
    if not scorer:
        return labels, None
    with _reported(source):
        order = np.asarray(getattr(estimator, "classes_", ())).tolist()
    scores = checked_scores(*call(scorer), len(points), classes, scorer == PROBABILITIES)
    is_order = isinstance(order, list) and all(order.count(c) == 1 for c in range(classes))
    return labels, scores[np.argsort(order)] if is_order and len(order) == classes else scores


def _pickled(estimator: Any) -> bytes | None:
    try:
        pickle.loads(pickled := pickle.dumps(estimator, pickle.HIGHEST_PROTOCOL))
    except Exception:
        return None
    return pickled


def _restored(source: Source, spare: bytes | Retraining) -> Any:
    _maker(source)
    if isinstance(spare, bytes):
        with _reported(source):
            return pickle.loads(spare)
    estimator = _fitted(source, spare.training)
    pairs = zip(_ask(source, estimator, *spare.query), spare.answer or (), strict=False)
    if not all(np.allclose(new, old) for new, old in pairs if new is not None and old is not None):
        raise InputError(
            f"{source.reference.name} cannot be pickled, so it had to be fitted again, and it came "
            "out differently. Give its random numbers a seed, or keep no lambda in it."
        )
    return estimator


@contextmanager
def _reported(source: Source, doing: str = "") -> Iterator[None]:
    """Turn whatever the user's code raises, `sys.exit` included, into a message."""
    try:
        yield
    except BaseException as error:
        raise InputError(_described(error, source, doing)) from None


def _described(error: BaseException, source: Source, doing: str) -> str:
    reference, cause = source.reference, str(error)[:600]
    frames = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") not in (__name__, "contextlib", "importlib")
        and not frame.f_code.co_filename.startswith("<")
    ]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        frames, cause = [*frames, (error.filename, error.lineno)], error.msg
    elif isinstance(error, SystemExit):
        cause = f"the code called sys.exit({cause})"
    elif isinstance(error, EOFError) and "reading a line" in cause:
        cause = "input() has no keyboard to read from here"
    summary = ": ".join(filter(None, (type(error).__name__, cause)))
    if not frames:
        return f"{doing or 'Loading ' + reference.title} failed. {summary}"
    # The user's own last line says more than the library's in which it ended.
    own = [
        (file, line)
        for file, line in frames
        if file == reference.place or Path(file).parent == reference.path.parent
    ]
    file, line = (own or frames)[-1]
    where = f"{Path(file).name}, line {line}" + (f", during {doing}" if doing else "")
    return f"{where}: {summary}\n{linecache.getline(file, line).strip()[:200]}".strip()
