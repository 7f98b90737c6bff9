"""Fit alone, beside the peer's fastest solver.

The peer's time includes the same scaling. It gets the loosest tolerance at which it reaches our
optimum, which is when no probability differs by more than `SAME`.
"""

import math
import signal
from contextlib import contextmanager, suppress
from functools import partial

import numpy as np

from engine.core.special import sigmoid
from engine.pipeline.training import train
from tests.benchmarks.harness import Case, Result, peak_memory, timed
from tests.benchmarks.workloads import drawn, table

SAME = 1e-4
_PATIENCE = 120
# How far, on average, each of our solvers may stop from the optimum.
NEAR = {"newton": SAME, "cg": SAME, "batch": 1e-3, "sgd": 0.03}


def _probabilities(model, points):
    if model.classifier.strategy is None:
        return model.predict(points).per_class
    return sigmoid(model.classifier.scores(model.transform(points)).log_odds).T


def _attempts(data, settings):
    """For each of the peer's solvers, ever stricter fits that return a probability function."""
    from tests.benchmarks import peers

    def fit(**options):
        fitted = peers.pipeline(data, settings, **options).fit(data.points, data.labels)
        return partial(peers.probabilities, fitted)

    if settings.algorithm == "ordinal":
        return {name: [partial(peers.ordinal, data, name)] for name in ("lbfgs", "bfgs")}
    if settings.algorithm == "lda":
        return {name: [partial(fit, solver=name)] for name in ("lsqr", "eigen", "svd")}
    names = ["newton-cholesky", "newton-cg", "lbfgs"]
    # With a large Hessian the first is slower than the second, and trying it takes minutes.
    terms = math.comb(len(data.features) + settings.degree, settings.degree)
    names = names[len(data.classes) * terms > 500 :]
    return {
        name: [partial(fit, solver=name, tol=10.0**-digits) for digits in range(4, 13)]
        for name in names
    }


@contextmanager
def _abandoned_after(seconds):
    def give_up(*_):
        raise TimeoutError

    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    with suppress(TimeoutError):
        yield
        signal.setitimer(signal.ITIMER_REAL, 0)


def _fastest(attempts, asked, optimum, same):
    best, winner = _PATIENCE, None
    for name, fits in attempts.items():
        for fit in fits:
            answer = None
            with _abandoned_after(1.1 * best + 0.05):
                seconds, answer = timed(fit, budget=1e-9, warm=True)
            if answer is None:
                break
            if np.abs(answer(asked) - optimum).max() <= same:
                if seconds < 1:
                    seconds = min(seconds, timed(fit, budget=0.2)[0])
                if seconds < best:
                    best, winner = seconds, name
                break
    assert winner, "no solver of the peer's reaches our answer"
    return best, winner


def _run(workload, seed):
    data, settings = workload.data(seed), workload.settings
    ours, fit = timed(lambda: train(data, settings))
    memory, asked = peak_memory(), data.points[:: 1 + len(data) // 1000]
    optimum = answer = _probabilities(fit.model, asked)
    if settings.value("solver") != "newton":
        optimum = _probabilities(train(data, settings.changed({"solver": "newton"})).model, asked)
    assert np.abs(answer - optimum).mean() <= NEAR[settings.value("solver")], "short of the optimum"
    same = SAME
    if settings.algorithm == "lda":
        # Some of the peer's solvers divide the scatter by N, where we divide by N − C.
        same += 2 * len(data.classes) / len(data)
    peer, solver = _fastest(_attempts(data, settings), asked, optimum, same)
    return Result(ours, memory, peer, ", ".join([solver, *(n.kind for n in fit.notices)]))


def _neighbours(workload, seed):
    """Fitting only stores the points, so the time includes classifying a thousand more."""
    data, settings = workload.data(seed), workload.settings
    asked = data.points[:1000] + np.random.default_rng(seed).normal(
        0, 0.1, data.points[:1000].shape
    )
    ours, answer = timed(lambda: train(data, settings).model.predict(asked))
    memory = peak_memory()
    from tests.benchmarks import peers

    model = peers.pipeline(data, settings)
    peer, theirs = timed(lambda: model.fit(data.points, data.labels).predict(asked))
    # The two break tied votes differently.
    top = np.sort(answer.per_class, 1)
    clear = (answer.ambiguity == 0) & (top[:, -1] > top[:, -2])
    assert (answer.labels == theirs)[clear].all()
    return Result(ours, memory, peer, "with up to 1,000 predictions")


_SIZES = (200, 2_000, 20_000, 200_000)
_LINEAR = [
    *(drawn(size) for size in (20, *_SIZES, 1_000_000)),
    *(drawn(size, 2, "moons") for size in _SIZES),
    *(drawn(size, strategy=name) for name in ("ovr", "ovo") for size in (200, 20_000)),
    drawn(2_000, 3, "spirals", degree=6),
    drawn(3_000, 30, degree=6),
    drawn(3_000, 30),
    drawn(3_000, 30, strategy="ovo"),
    table(20_000, 2, 20),
    table(20_000, 5, 20),
    table(200_000, 3, 20),
    table(20_000, 2, 200),
    table(20_000, 10, 50),
    table(5_000, 30, 200),
    *(drawn(size, algorithm="lda") for size in (200, 20_000, 1_000_000)),
    *(drawn(2_000, algorithm="lda", strategy=name) for name in ("ovr", "ovo")),
    table(20_000, 30, 200, algorithm="lda"),
    table(20_000, 10, 50, algorithm="lda", strategy="ovr"),
]
_NEIGHBOURS = [
    *(drawn(size, algorithm="knn") for size in (200, 200_000)),
    *(drawn(2_000, algorithm="knn", strategy=name) for name in ("ovr", "ovo")),
    table(20_000, 3, 8, algorithm="knn"),
    table(20_000, 3, 200, algorithm="knn"),
]
_ORDINAL = [drawn(size, 4, "bands", algorithm="ordinal", l2=0) for size in _SIZES]
# These solvers are there to be watched, and have no target.
_TEACHING = [drawn(size, solver=name) for name in ("batch", "sgd", "cg") for size in (200, 20_000)]

CASES = [
    *(Case(str(each), partial(_run, each), 2) for each in _LINEAR),
    *(Case(str(each), partial(_run, each), 10) for each in _ORDINAL),
    *(Case(str(each), partial(_run, each)) for each in _TEACHING),
    *(Case(str(each), partial(_neighbours, each)) for each in _NEIGHBOURS),
]
