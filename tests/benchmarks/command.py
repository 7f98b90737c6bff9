"""The real command, from start to exit, with bytecode cached."""

import csv
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from engine.cli.arguments import as_options
from engine.pipeline.training import train
from tests.benchmarks.harness import ROOT, Case, Result
from tests.benchmarks.jobs import exported
from tests.benchmarks.workloads import drawn, table

# A child's peak memory starts from its parent's, so a small process stands in between.
_STOPWATCH = """
import resource, subprocess, sys, time
from tests.benchmarks.harness import peak_memory
with open(sys.argv[1], "w") as out:
    start = time.perf_counter()
    subprocess.run([sys.executable, "main.py", *sys.argv[2:]], stdout=out, check=True)
print(time.perf_counter() - start, peak_memory(resource.RUSAGE_CHILDREN))
"""
_SIGNATURES = {".png": b"\x89PNG", ".svg": b"<svg", ".pdf": b"%PDF"}


def _separatrix(out, *arguments):
    """Run twice unless it is long, as the first run may have to compile."""
    command, runs = [sys.executable, "-c", _STOPWATCH, out, *arguments], []
    while not runs or (len(runs) == 1 and runs[0].ours < 5):
        printed = subprocess.check_output(command, cwd=ROOT)
        runs.append(Result(*map(float, printed.split())))
    return min(runs)


def _write(data, path):
    with path.open("w", newline="") as file:
        writer, names = csv.writer(file), np.array(data.class_names)[data.labels].tolist()
        writer.writerow([*data.features, "label"])
        writer.writerows(zip(*data.points.T.tolist(), names, strict=True))


def _run(workload, task, seed):
    data, settings = workload.data(seed), workload.settings
    with tempfile.TemporaryDirectory() as folder:
        source, out, made = (Path(folder, name) for name in ("t.csv", "out", f"made{task}"))
        _write(data, source)
        fit = ["fit", source, "--json", *as_options({"scale": settings.scale}).split()]
        fit += [f"--{name}={getattr(settings, name)}" for name in ("algorithm", "strategy")]
        fit += ["--classes", ",".join(data.class_names)]
        if task == "predict":
            _separatrix(out, *fit, "--model", made.with_suffix(".json"))
            result = _separatrix(out, "predict", made.with_suffix(".json"), source)
        elif task == "fit":
            result = _separatrix(out, *fit)
        else:
            result = _separatrix(out, *fit, "--plot" if task in _SIGNATURES else "--model", made)
        labels = train(data, settings).model.predict(data.points).labels
        names = np.array(data.class_names)[labels].tolist()
        if task == "predict":
            assert [line.split(",")[0] for line in out.read_text().splitlines()[1:]] == names
            return result
        report = json.loads(out.read_text())
        assert report["rows"] == len(data)
        assert abs(report["train_error"] - (labels != data.labels).mean()) < 1e-9
        if task in _SIGNATURES:
            assert _SIGNATURES[task] in made.read_bytes()[:500]
        elif task != "fit":
            assert list(exported(made)(data.points[:200])) == names[:200]
    return result


def _case(workload, task, **targets):
    verb = f"export {task}" if task.startswith(".") else task
    return Case(f"{verb}, {workload}", partial(_run, workload, task), **targets)


_MODELS = (".json", ".py", ".onnx")
CASES = [
    *(_case(drawn(200), task) for task in ("fit", "predict", *_MODELS, *_SIGNATURES)),
    _case(drawn(200, algorithm="knn"), "fit"),
    _case(drawn(1_000_000), "fit", seconds=5, memory=1024),
    _case(drawn(1_000_000), "predict"),
    _case(table(20_000, 5, 200), "fit"),
    *(_case(drawn(100_000, algorithm="knn"), t) for t in ("predict", *_MODELS, *_SIGNATURES)),
    _case(drawn(3_000, 30, algorithm="knn", strategy="ovo"), ".png"),
]
