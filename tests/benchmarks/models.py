"""Each family's predictions and exports, from a model that is already fitted.

Predictions are of 10,000 new points, with probabilities where there are any. The exports are JSON,
Python, ONNX and a figure: the time is their sum, with the libraries already loaded.
"""

import tempfile
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from engine.charts.export import export_figure
from engine.files.models import export_model
from engine.pipeline.outcome import chart_of_fit
from engine.pipeline.training import train
from tests.benchmarks import peers
from tests.benchmarks.harness import Case, Result, timed, together
from tests.benchmarks.jobs import check_export
from tests.benchmarks.workloads import drawn, every_family, table


@lru_cache(1)
def _fitted(workload, seed):
    return train(workload.data(seed), workload.settings)


def _predict(workload, seed):
    fit, random = _fitted(workload, seed), np.random.default_rng(seed)
    data, asked = fit.data, random.choice(fit.data.points, 10_000)
    asked += random.normal(0, 0.1, asked.shape) * asked.std(0)
    ours, answer = timed(lambda: fit.model.predict(asked))
    if not peers.has_model(workload.settings):
        assert np.allclose(answer.per_class.sum(1), 1)
        return Result(ours)
    peer = peers.pipeline(data, workload.settings).fit(data.points, data.labels)
    peers.check(peer, fit.model, data)
    predict = getattr(peer, "predict_proba", peer.predict)
    return Result(ours, timed(lambda: predict(asked), warm=True)[0])


def _export(workload, seed):
    fit, times = _fitted(workload, seed), {}
    writers = {".png": lambda path: export_figure([chart_of_fit(fit)], path)}
    if not workload.settings.code:
        writers |= dict.fromkeys((".json", ".py", ".onnx"), partial(export_model, fit.model))
    with tempfile.TemporaryDirectory() as folder:
        for suffix, write in writers.items():
            path = Path(folder, f"made{suffix}")
            times[suffix], _ = timed(partial(write, path), 1e-9, warm=workload is not _ALL[0])
            check_export(path, fit.model, fit.data.points)
    note = ", ".join(f"{suffix} {seconds * 1e3:,.0f} ms" for suffix, seconds in times.items())
    return Result(sum(times.values()), note=note)


_FEWER = {name: {"size": 5_000} for name in ("knn", "svm", "forest", "network")}
_ALL = [*every_family(drawn, 200), *every_family(table, 20_000, 3, 20, **_FEWER)]
_WIDE = table(10_000, 3, 200, algorithm="knn")
CASES = together(
    [
        *(
            Case(f"{verb}: {each}", partial(run, each))
            for each in _ALL
            for verb, run in (("Predict", _predict), ("Export", _export))
        ),
        Case(f"Predict: {_WIDE}", partial(_predict, _WIDE)),
    ]
)
