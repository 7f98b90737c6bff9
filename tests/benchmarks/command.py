"""The real command, from start to exit, with bytecode cached."""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from engine.cli.arguments import as_options
from engine.pipeline.training import train
from tests.benchmarks.harness import ROOT, Case, Result, together
from tests.benchmarks.jobs import check_export
from tests.benchmarks.workloads import drawn, every_family, table

# A child's peak memory starts from its parent's, so a small process stands in between.
_STOPWATCH = """
import resource, subprocess, sys, time
from tests.benchmarks.harness import peak_memory
with open(sys.argv[1], "w") as out:
    start = time.perf_counter()
    subprocess.run([sys.executable, "main.py", *sys.argv[2:]], stdout=out, check=True)
print(time.perf_counter() - start, peak_memory(resource.RUSAGE_CHILDREN))
"""
_FIGURES = (".png", ".svg", ".pdf")
_EXPORTS = (".json", ".py", ".onnx", ".png")


def _compiled():
    return set(Path(sys.pycache_prefix).rglob("*.pyc"))


def _separatrix(out, *arguments):
    """Run again if it had to compile."""
    command = [sys.executable, "-c", _STOPWATCH, out, *arguments]
    for _ in range(2):
        compiled = _compiled()
        seconds, memory = map(float, subprocess.check_output(command, cwd=ROOT).split())
        if compiled == _compiled():
            break
    return Result(seconds, memory=memory)


def _run(workload, exports, predicts, suffix, seed):
    data, settings = workload.data(seed), workload.settings
    model = train(data, settings).model
    labels = model.predict(data.points).labels
    names = {"algorithm", "strategy", "scale", *["estimator"] * bool(settings.code)}
    options = as_options({name: settings.value(name) for name in names}).split()
    options += ["--missing=fill"] * (workload.shape == "mixed")
    with tempfile.TemporaryDirectory() as folder:
        source, out = workload.write(Path(folder, f"table{suffix}"), seed), Path(folder, "out")
        made = [Path(folder, f"made{end}") for end in exports]
        options += [f"--{'plot' if path.suffix in _FIGURES else 'model'}={path}" for path in made]
        result = _separatrix(out, "fit", source, "--json", *options)
        report = json.loads(out.read_text())
        assert report["rows"] == len(data)
        assert abs(report["train_error"] - (labels != data.labels).mean()) < 1e-9
        for path in made:
            check_export(path, model, data.points)
        if predicts:
            result = _separatrix(out, "predict", made[0], source)
            printed = [line.partition(",")[0] for line in out.read_text().splitlines()[1:]]
            assert np.array_equal(np.array(printed, int), labels)
    return result


def _fit(workload, *exports, suffix=".csv", **targets):
    name = " ".join(["fit", suffix, *["to"] * bool(exports), *exports])
    return Case(f"{name}, {workload}", partial(_run, workload, exports, False, suffix), **targets)


def _predict(workload):
    return Case(f"predict, {workload}", partial(_run, workload, [".json"], True, ".csv"))


_MILLION = {"seconds": 5, "memory": 1024}
CASES = together(
    [
        _fit(drawn(200)),
        _fit(drawn(200), ".svg", ".pdf"),
        *(_fit(e, *_EXPORTS[3 * bool(e.settings.code) :]) for e in every_family(drawn, 200)),
        _fit(drawn(100_000, algorithm="knn"), *_EXPORTS),
        _fit(drawn(1_000_000), **_MILLION),
        _fit(drawn(1_000_000), suffix=".libsvm", **_MILLION),
        _fit(table(200, 3, 6, "mixed")),
        _fit(table(100_000, 3, 10, "mixed")),
        _fit(table(5_000, 5, 200)),
        _predict(drawn(200)),
        _predict(drawn(1_000_000)),
        _predict(drawn(20_000, algorithm="forest")),
        _predict(table(100_000, 3, 10, "mixed")),
    ]
)
