"""Fit alone, beside the peer's fastest solver.

The peer's time includes the same scaling. It gets the loosest tolerance at which it reaches our
optimum, which is when no probability differs by more than `SAME`. Families without one optimum,
or without a choice of solvers, are beside the peer's defaults.
"""

import math
import signal
from contextlib import contextmanager, suppress
from functools import partial

import numpy as np

from engine.core.special import sigmoid
from engine.pipeline.training import train
from tests.benchmarks import peers
from tests.benchmarks.harness import Case, Result, timed, together
from tests.benchmarks.workloads import drawn, every_family, table

SAME = 1e-4
_PATIENCE = 120


def _probabilities(model, points):
    if model.classifier.strategy is None:
        return model.predict(points).per_class
    return sigmoid(model.classifier.scores(model.transform(points)).log_odds).T


def _attempts(data, settings):
    """For each of the peer's solvers, ever stricter fits that return a probability function."""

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
                    seconds = min(seconds, timed(fit, budget=0.05)[0])
                if seconds < best:
                    best, winner = seconds, name
                break
    assert winner, "no solver of the peer's reaches our answer"
    return best, winner


def _run(workload, seed):
    data, settings = workload.data(seed), workload.settings
    ours, fit = timed(lambda: train(data, settings))
    asked = data.points[:: 1 + len(data) // 1000]
    optimum = _probabilities(fit.model, asked)
    same = SAME
    if settings.algorithm == "lda":
        # Some of the peer's solvers divide the scatter by N, where we divide by N − C.
        same += 2 * len(data.classes) / len(data)
    peer, solver = _fastest(_attempts(data, settings), asked, optimum, same)
    return Result(ours, peer, ", ".join([solver, *(n.kind for n in fit.notices)]))


def _plain(workload, seed):
    data, settings = workload.data(seed), workload.settings
    ours, fit = timed(lambda: train(data, settings), 0.1)
    model = peers.pipeline(data, settings)
    peer, _ = timed(lambda: model.fit(data.points, data.labels), warm=True)
    peers.check(model, fit.model, data)
    return Result(ours, peer)


_LINEAR = [
    *(drawn(size) for size in (200, 20_000, 200_000)),
    *(drawn(size, 2, "moons") for size in (200, 200_000)),
    *(drawn(20_000, strategy=name) for name in ("ovr", "ovo")),
    drawn(2_000, 3, "spirals", degree=6),
    drawn(3_000, 30),
    table(20_000, 2, 20),
    table(20_000, 2, 200),
    table(20_000, 10, 50),
    *(drawn(size, algorithm="lda") for size in (200, 200_000)),
    table(20_000, 30, 200, algorithm="lda"),
]
_ORDINAL = [drawn(size, 4, "bands", algorithm="ordinal", l2=0) for size in (200, 20_000)]
# k-NN only stores its points: `models` times its predictions.
_OTHERS = ("logistic", "ordinal", "lda", "knn")
_FEWER = {name: {"size": 5_000} for name in ("svm", "forest", "network")}
_PLAIN = [
    *every_family(drawn, 200, but=_OTHERS),
    *every_family(table, 20_000, 3, 20, but=_OTHERS, **_FEWER),
]

CASES = together(
    [
        *(Case(str(each), partial(_run, each), 2) for each in _LINEAR),
        *(Case(str(each), partial(_run, each), 10) for each in _ORDINAL),
        # The user's own classifier is the peer itself, so its case shows what we add.
        *(Case(str(e), partial(_plain, e), None if e.settings.code else 2) for e in _PLAIN),
    ]
)
