"""The real window, off screen, with a canvas of 1024×768 unless stated.

A click or an undo is timed until the exact frame is painted. For a gesture, the mouse moves every
8 ms, and the time is the mean between frames that bring new regions.
"""

import math
import os
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from engine.files.tables import write_table
from engine.insight.tab_choice import all_tabs
from engine.settings.registry import FAMILIES
from tests.benchmarks.harness import ROOT, Case, Result, peak_memory, timed
from tests.benchmarks.workloads import drawn, table
from tests.driving import driven_window
from tests.isolation import private_environment

FRAME, STALL = 1 / 60, 0.05
LEFT = Qt.MouseButton.LeftButton


def _somewhere(driver, random):
    area, (x, y) = driver.canvas.mapping.area, random.uniform(0.25, 0.75, 2)
    return (area.topLeft() + QPointF(x * area.width(), y * area.height())).toPoint()


def _click(driver, random):
    QTest.mouseClick(driver.canvas.viewport(), LEFT, pos=_somewhere(driver, random))


def _each(act, driver, random):
    times = []
    while len(times) < 15 and sum(times) < 4:
        start = time.perf_counter()
        act(driver, random)
        driver.settle()
        times.append(time.perf_counter() - start)
        driver.pause(0.03)
    return float(np.median(times)), ""


def _undo(driver, random):
    for _ in range(15):
        _click(driver, random)
    driver.settle()
    return _each(lambda *_: driver.document.history.undo(), driver, random)


def _follow(driver, step, seconds=1.5):
    """Call `step` with a growing angle every 8 ms, and time the frames."""
    shown, start, steps = [], time.perf_counter(), 0
    scheduler = driver.scheduler
    scheduler.frame_changed.connect(
        lambda: scheduler.frame.regions and shown.append(scheduler.frame.final)
    )

    def advance():
        nonlocal steps
        if time.perf_counter() - start >= steps * 0.008:
            steps += 1
            step(steps * 0.05)
        return time.perf_counter() - start > seconds

    driver.wait(advance)
    note = "" if shown and all(shown) else f"{sum(shown)} of {len(shown)} frames exact; "
    return seconds / max(1, len(shown)), note


def _stroke(tool, button, driver, random):
    canvas, (x, y) = driver.canvas, driver.canvas.points.pixels(driver.canvas.mapping)
    canvas.set_tool(tool)
    canvas.brush.density, row = 120, random.integers(len(x))
    view, start = canvas.viewport(), QPointF(x[row], y[row])

    def move(angle):
        QTest.mouseMove(
            view, (start + QPointF(math.cos(angle) - 1.2, math.sin(angle)) * 60).toPoint()
        )

    QTest.mousePress(view, button, pos=start.toPoint())
    result = _follow(driver, move)
    QTest.mouseRelease(view, button, pos=start.toPoint())
    return result


def _zoom(driver, _):
    return _follow(driver, lambda angle: driver.canvas.zoom(1 + 0.01 * math.cos(angle)))


def _slide(driver, _):
    name = "k" if driver.document.settings.applies("k") else "l2"
    slider = driver.window.model_side.model.controls[name].slider
    slider.setSliderDown(True)
    result = _follow(driver, lambda angle: slider.setValue(1 + round(angle * 20) % 12))
    slider.setSliderDown(False)
    return result


def _scrub(driver, _):
    slider = driver.window.inspectors.inspector.transport.slider
    return _follow(driver, lambda angle: slider.setValue(round(angle * 20) % slider.maximum()))


def _first_frame(driver, _):
    """How soon regions appear after a change that redraws everything."""
    times = []
    for k in (7, 5, 3, 9, 6):
        old, start = driver.scheduler.frame, time.perf_counter()
        driver.document.change_settings({"k": k})
        driver.wait(
            lambda old=old: driver.scheduler.frame is not old and driver.scheduler.frame.regions
        )
        times.append(time.perf_counter() - start)
        driver.settle()
    return float(np.median(times)), ""


def _chores(driver, random):
    """The longest stall, over edits that touch every point and a look at every inspector."""
    commands, area = driver.window.commands, driver.window.inspectors
    acts = [partial(_click, driver, random)]
    acts += [commands[name].trigger for name in ("select_all", "relabel", "undo", "clear", "undo")]
    acts += [commands[name].trigger for name in ("zoom_in", "fit_view", "copy_figure")]
    for act in acts + [partial(area.open_tab, key) for key in all_tabs()]:
        start = time.perf_counter()
        act()
        driver.stall = max(driver.stall, time.perf_counter() - start)
        driver.rest()
    return driver.stall, ""


_drag = partial(_stroke, "point", LEFT)
_DEEDS = {
    "Click": partial(_each, _click),
    "Undo": _undo,
    "Drag": _drag,
    "Spray": partial(_stroke, "spray", LEFT),
    "Pan": partial(_stroke, "point", Qt.MouseButton.MiddleButton),
    "Zoom": _zoom,
    "Slider": _slide,
    "Playback": _scrub,
    "First frame": _first_frame,
    "Longest stall": _chores,
}


def _check(driver, random):
    frame = driver.scheduler.frame
    view, scene = frame.regions.viewport, frame.scene
    assert scene.data is driver.document.data, "the frame is stale"
    rows, columns = (random.integers(size, size=20_000) for size in (view.height, view.width))
    points = np.ascontiguousarray(scene.plane.points(view.x(columns), view.y(rows)))
    assert (frame.regions.labels[rows, columns] == scene.model.predict(points).labels).all()


def _peer_seconds(driver):
    """A fit with scikit-learn's defaults, and its answer for as many pixels."""
    from tests.benchmarks import peers

    data, settings = driver.document.data, driver.document.settings
    view, peer = driver.scheduler.frame.regions.viewport, peers.pipeline(data, settings)
    grid = np.meshgrid(view.x(np.arange(view.width)), view.y(np.arange(view.height)))
    points = np.stack(grid, -1).reshape(-1, 2)
    predict = peer.predict if settings.strategy == "ovo" else peer.predict_proba
    return timed(lambda: peer.fit(data.points, data.labels) and predict(points))[0]


def _run(deed, workload, tab, size, has_peer, seed):
    random = np.random.default_rng(seed)
    with driven_window() as driver:
        driver.load(workload.data(seed), workload.settings)
        if inspector := driver.window.inspectors.open_tab(tab):
            pins = [{"algorithm": name} for name in ("lda", "knn", "ordinal")]
            getattr(inspector, "configure", dict)(pins=pins)
        driver.window.workspace.overlays.set_probe((0.0, 0.0) if tab == "why" else None)
        driver.size_canvas(*size)
        driver.rest()
        driver.stall = 0.0
        ours, note = _DEEDS[deed](driver, random)
        driver.settle()
        memory, note = peak_memory(), f"{note}stall {driver.stall * 1e3:.0f} ms"
        _check(driver, random)
        return Result(ours, memory, _peer_seconds(driver) if has_peer else None, note)


def _case(deed, workload, ratio=None, seconds=None, tab="", size=(1024, 768)):
    name = f"{deed}: {workload}" + (f", {all_tabs()[tab].title} open" if tab else "")
    name += ", 4K" * (size[0] > 3000)
    return Case(name, partial(_run, deed, workload, tab, size, bool(ratio)), ratio, seconds)


# Runs the app as users do, and stops it once the window is painted and idle.
_UNTIL_READY = """
import os
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication, QMainWindow
def ready(*_):
    (window,) = (w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow))
    while window.property("busy"):
        QApplication.processEvents(QEventLoop.WaitForMoreEvents)
    QApplication.processEvents()
    print(len(window.workspace.document.data), flush=True)
    os._exit(0)
QApplication.exec = ready
import main
main.main()
"""


def _start(workload, seed):
    with tempfile.TemporaryDirectory() as home:
        files = [Path(home) / "points.csv"] if workload else []
        if workload:
            write_table(*files, workload.data(seed))
        private = private_environment(home)
        start = partial(subprocess.check_output, cwd=ROOT, env=os.environ | private)
        start([sys.executable, "-c", _UNTIL_READY])
        ours, rows = timed(lambda: start([sys.executable, "-c", _UNTIL_READY, *files]), 3, True)
    assert int(rows) == (workload.size if workload else 0)
    return Result(ours, peak_memory(resource.RUSAGE_CHILDREN))


_knn, _lda = partial(drawn, algorithm="knn"), partial(drawn, algorithm="lda")
_FOR_TAB = {
    tab.key: partial(drawn, algorithm=name)
    for name, family in reversed(FAMILIES.items())
    for tab in family.tabs
} | {"binaries": partial(drawn, strategy="ovo")}
CASES = [
    Case("Start to a usable window", partial(_start, None), seconds=1, memory=160),
    Case("Start on a million rows", partial(_start, table(10**6, 4, 2)), seconds=5, memory=1024),
    _case("Click", drawn(200), 8),
    _case("Click", drawn(20_000), 5),
    _case("Click", drawn(2_000, strategy="ovo"), 15),
    _case("Click", _lda(2_000, strategy="ovr"), 5),
    _case("Click", _knn(200), 30),
    _case("Click", _knn(20_000), 30),
    _case("Click", drawn(200), size=(3840, 2160)),
    _case("Click", drawn(1_000_000)),
    _case("Undo", drawn(2_000)),
    _case("Undo", _knn(2_000)),
    *(
        _case("Drag", workload, seconds=FRAME)
        for workload in (
            drawn(20),
            drawn(2_000),
            drawn(2_000, strategy="ovo"),
            drawn(2_000, algorithm="ordinal"),
            drawn(2_000, solver="cg"),
            drawn(2_000, 2, "spirals", degree=6),
            drawn(2_000, 30),
            _lda(2_000, strategy="ovr"),
            _knn(200),
            _knn(2_000),
            _knn(2_000, k=100),
            *(drawn(2_000, algorithm=a) for a in ("least-squares", "qda", "naive-bayes", "tree")),
            drawn(200, algorithm="svm"),
        )
    ),
    *(_case("Drag", drawn(200, algorithm=a), seconds=3 * FRAME) for a in ("forest", "network")),
    *(
        _case(deed, workload, seconds=FRAME if deed == "Spray" else None)
        for deed in ("Spray", "Pan", "Zoom", "Slider")
        for workload in (drawn(1_800), _knn(1_800))
    ),
    *(
        _case("Drag", _FOR_TAB.get(tab, drawn)(500, 2 if tab == "surface" else 3), None, FRAME, tab)
        for tab in all_tabs()
    ),
    _case("Playback", drawn(500, solver="batch"), tab="training"),
    *(_case("First frame", _knn(size), seconds=0.05) for size in (200, 2_000, 20_000)),
    *(_case("Longest stall", kind(100_000), seconds=STALL) for kind in (drawn, _lda, _knn)),
]
