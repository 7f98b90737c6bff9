"""A user's classifiers, which the smoke test has the bundle run."""

import importlib
import multiprocessing
import pkgutil
from pathlib import Path

import numpy
import scipy
import sklearn
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

STANDARD = """
    asyncio bz2 cProfile concurrent.futures ctypes decimal doctest fractions graphlib hashlib heapq
    logging.handlers lzma sqlite3 ssl statistics timeit tomllib unittest.mock xml.dom.minidom
"""


def with_libraries():
    names = STANDARD.split()
    names += [f"numpy.{name}" for name in ("fft", "ma", "polynomial", "testing", "typing")]
    for package in (numpy, scipy, sklearn):
        found = pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
        names += [module.name for module in found if "._" not in module.name]
    for name in names:
        importlib.import_module(name)
    assert len(sklearn.utils.all_estimators()) > 200
    assert load_wine().data.shape == (178, 13)
    assert scipy.stats.qmc.Sobol(3).random(4).shape == (4, 3)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(abs, [-1]) == [1]
    return GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 5]}, n_jobs=2)


def with_window_parts():
    """The exports that have no command, without depending on where their buttons are."""
    for name in Path("modules.txt").read_text().split():
        importlib.import_module(name)
    from engine.charts.chart import Chart, Guide
    from engine.charts.export import export_animation
    from engine.features.plane import Bounds
    from engine.files.tables.reading import read_table
    from engine.files.tables.writing import write_table
    from gui.widgets.formula import latex_to_svg
    from resources import FOLDER

    frames = ([Chart((Guide("x", x),), bounds=Bounds(0, 4, 0, 1))] for x in (1, 2))
    export_animation(frames, Path("steps.gif"))
    write_table(Path("points.csv"), read_table(FOLDER / "samples" / "iris.csv").data)
    Path("equation.svg").write_text(latex_to_svg(r"\frac{1}{1 + e^{-\theta}}"), "utf-8")
    Path("shipped.txt").write_text("\n".join(p.name for p in FOLDER.parent.rglob("*")), "utf-8")
    return KNeighborsClassifier()
