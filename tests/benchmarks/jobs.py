"""The long jobs, and the checks that several groups share.

Each job takes data, settings and a folder, does any preparation, and returns the work to measure.
"""

import runpy

import numpy as np

from engine.charts.export import export_figure
from engine.families.knn.choice import k_curve
from engine.features.plane import plane_for
from engine.files.models import export_model
from engine.files.models.json_file import load_model
from engine.files.predictions import export_predictions
from engine.files.project import Project, load_project, save_project
from engine.files.tables.reading import read_table
from engine.files.tables.writing import write_table
from engine.pipeline.evaluation import cross_validate
from engine.pipeline.outcome import chart_of_fit
from engine.pipeline.training import train
from engine.regions.compute import compute_regions
from engine.regions.viewport import Viewport


def fit(data, settings, folder):
    return lambda: train(data, settings)


def classify(data, settings, folder):
    return lambda: train(data, settings).model.predict(data.points)


def choose_k(data, settings, folder):
    return lambda: k_curve(data, settings)


def validate(data, settings, folder):
    fitted = train(data, settings)
    return lambda: cross_validate(fitted)


def project(data, settings, folder):
    return lambda: plane_for(data, settings)


def paint(data, settings, folder):
    plane = plane_for(data, settings)
    view = Viewport(plane.bounds_around(plane.positions(data.points)), 1920, 1080)
    return lambda: compute_regions(train(data, settings).model, plane, view)


def import_table(data, settings, folder):
    write_table(folder / "table.csv", data)
    return lambda: read_table(folder / "table.csv")


def export_table(data, settings, folder):
    model = train(data, settings).model
    return lambda: export_predictions(model, data, folder / "table.csv")


def save_and_open(data, settings, folder):
    path = folder / "saved.separatrix"
    return lambda: (save_project(Project(data, settings), path), load_project(path))


def export_models(data, settings, folder):
    model = train(data, settings).model

    def work():
        for name in ("model.json", "model.py", "model.onnx"):
            export_model(model, folder / name)
        load_model(folder / "model.json")

    return work


def _exported(path):
    """An exported model, as a function from points to the names of their classes."""
    if path.suffix == ".py":
        return runpy.run_path(str(path))["predict"]
    if path.suffix == ".onnx":
        from onnxruntime import InferenceSession

        session = InferenceSession(path)
        return lambda points: session.run(None, {session.get_inputs()[0].name: points})[0]
    model = load_model(path)
    return lambda points: [model.classes[label].name for label in model.predict(points).labels]


def _run_exported(data, settings, path):
    export_model(train(data, settings).model, path)
    predict = _exported(path)
    return lambda: predict(data.points[:500])


def run_exported_python(data, settings, folder):
    return _run_exported(data, settings, folder / "model.py")


def run_exported_onnx(data, settings, folder):
    return _run_exported(data, settings, folder / "model.onnx")


def draw_figure(data, settings, folder):
    fitted = train(data, settings)
    return lambda: export_figure([chart_of_fit(fitted)], folder / "figure.png")


def check_pixels(regions, model, plane, seed):
    view, random = regions.viewport, np.random.default_rng(seed)
    rows, columns = (random.integers(size, size=5_000) for size in (view.height, view.width))
    answer = model.predict(np.ascontiguousarray(plane.points(view.x(columns), view.y(rows))))
    assert (regions.labels[rows, columns] == answer.labels).all(), "differs from predict"
    assert (regions.ambiguity[rows, columns] == answer.ambiguity).all(), "differs from predict"


def check_export(path, model, points):
    """A model must give the same classes, and a figure must be of its format."""
    if signature := {".png": b"\x89PNG", ".svg": b"<svg", ".pdf": b"%PDF"}.get(path.suffix):
        assert signature in path.read_bytes()[:500]
    else:
        names = [model.classes[label].name for label in model.predict(points[:200]).labels]
        assert list(_exported(path)(points[:200])) == names, f"{path.name} differs from predict"


def title(job, workload):
    return f"{job.__name__.replace('_', ' ')}, {workload}"
