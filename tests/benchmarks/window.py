"""The real window, off screen, with a canvas of 1024×768, or 2048×1536 on the dense screen.

A click or an undo is timed until the exact frame is painted. For a gesture, the mouse moves every
8 ms, and the time is the mean between frames that bring new regions. The peer is timed as in
`regions`. The cases on one screen share a window.
"""

import math
import os
import time
from functools import cache, partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from engine.insight.tab_choice import all_tabs
from engine.settings.registry import FAMILIES
from tests.benchmarks.harness import SHARED, Case, Result, together
from tests.benchmarks.jobs import check_pixels
from tests.benchmarks.workloads import drawn, every_family, table
from tests.driving import driven_window

FRAME, STALL = 1 / 60, 0.05
LEFT = Qt.MouseButton.LeftButton


def _somewhere(driver, random):
    area, (x, y) = driver.canvas.mapping.area, random.uniform(0.25, 0.75, 2)
    return (area.topLeft() + QPointF(x * area.width(), y * area.height())).toPoint()


def _click(driver, random):
    QTest.mouseClick(driver.canvas.viewport(), LEFT, pos=_somewhere(driver, random))


def _each(act, driver, random):
    times = []
    while len(times) < 9 and sum(times) < 1:
        start = time.perf_counter()
        act(driver, random)
        driver.settle()
        times.append(time.perf_counter() - start)
        driver.pause(0.03)
    return float(np.median(times)), ""


def _undo(driver, random):
    for _ in range(9):
        _click(driver, random)
    driver.settle()
    return _each(lambda *_: driver.document.history.undo(), driver, random)


def _follow(driver, step, seconds=0.6):
    """Call `step` with a growing angle every 8 ms, and time the frames."""
    shown, start, steps = [], time.perf_counter(), 0
    scheduler = driver.scheduler
    connection = scheduler.frame_changed.connect(
        lambda: scheduler.frame.regions and shown.append(scheduler.frame.final)
    )

    def advance():
        nonlocal steps
        if time.perf_counter() - start >= steps * 0.008:
            steps += 1
            step(steps * 0.05)
        return time.perf_counter() - start > seconds

    driver.wait(advance)
    scheduler.disconnect(connection)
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
    canvas.set_tool("point")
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
    """The longest stall, over edits that touch every point."""
    commands = driver.window.commands
    acts = [partial(_click, driver, random)]
    acts += [commands[name].trigger for name in ("select_all", "relabel", "undo", "clear", "undo")]
    acts += [commands[name].trigger for name in ("zoom_in", "fit_view", "copy_figure")]
    for act in acts:
        start = time.perf_counter()
        act()
        driver.stall = max(driver.stall, time.perf_counter() - start)
        driver.settle()
        driver.pause(0.15)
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


@cache
def shared_window(density=1):
    os.environ["QT_SCALE_FACTOR"] = str(density)
    return SHARED.enter_context(driven_window())


def _peer_seconds(frame, settings):
    from tests.benchmarks import peers

    data, plane = frame.scene.data, frame.scene.plane
    if not peers.has_model(settings):
        return None
    return peers.canvas_seconds(peers.pipeline(data, settings), data, plane, frame.regions.viewport)


def _run(deed, workload, tab, density, seed):
    driver, random = shared_window(density), np.random.default_rng(seed)
    driver.load(workload.data(seed), workload.settings)
    if tab:
        pins = [{"algorithm": name} for name in ("lda", "knn", "ordinal")]
        getattr(driver.window.inspectors.open_tab(tab), "configure", dict)(pins=pins)
        driver.window.workspace.overlays.set_probe((0.0, 0.0) if tab == "why" else None)
        driver.pause(0.2)
    driver.size_canvas(1024, 768)
    if not tab:
        driver.wait(lambda: driver.window.workspace.worker.is_idle)
    driver.stall = 0.0
    ours, note = _DEEDS[deed](driver, random)
    driver.settle()
    frame, note = driver.scheduler.frame, f"{note}stall {driver.stall * 1e3:.0f} ms"
    assert frame.scene.data is driver.document.data, "the frame is stale"
    assert frame.regions.viewport.width > 900 * density, "the canvas is too small"
    check_pixels(frame.regions, frame.scene.model, frame.scene.plane, seed)
    return Result(ours, _peer_seconds(frame, workload.settings) if deed == "Click" else None, note)


def _case(deed, workload, ratio=None, seconds=None, tab="", density=1):
    name = f"{deed}: {workload}" + (f", {all_tabs()[tab].title} open" if tab else "")
    name += ", dense" * (density > 1)
    return Case(name, partial(_run, deed, workload, tab, density), ratio, seconds)


def _gesture(deed, workload, **more):
    """The user's own classifier has no target."""
    frames = 3 if workload.settings.algorithm in ("forest", "network") else 1
    return _case(deed, workload, seconds=None if workload.settings.code else frames * FRAME, **more)


def _on_either_screen(density):
    fewer = {name: {"size": 200} for name in ("svm", "forest", "network")}
    for workload in every_family(drawn, 2_000, **fewer):
        yield from (_gesture(deed, workload, density=density) for deed in ("Drag", "Pan", "Zoom"))
    yield _gesture("Drag", drawn(2_000, strategy="ovo"), density=density)
    yield from (_gesture("Spray", kind(1_900), density=density) for kind in (drawn, _knn))


def _with_tab(key):
    having = (name for name, f in FAMILIES.items() if key in {tab.key for tab in f.tabs})
    strategy = "ovo" if key == "binaries" else "native"
    classes = 2 if key in ("surface", "hand") else 3
    return drawn(200, classes, algorithm=next(having, "logistic"), strategy=strategy)


_knn, _lda, _svm = (partial(drawn, algorithm=name) for name in ("knn", "lda", "svm"))
_PLAIN = [
    _case("Click", drawn(200), 8),
    _case("Click", drawn(20_000), 5),
    _case("Click", drawn(2_000, strategy="ovo"), 15),
    _case("Click", _lda(2_000, strategy="ovr"), 5),
    _case("Click", _knn(200), 30),
    _case("Click", _knn(20_000), 30),
    _case("Click", drawn(2_000, algorithm="qda"), 12),
    _case("Click", _svm(200), 100),
    _case("Click", _svm(2_000), 150),
    *(_case("Click", drawn(200, algorithm=name), 6) for name in ("forest", "network")),
    _case("Undo", _knn(2_000)),
    *_on_either_screen(1),
    _gesture("Drag", drawn(2_000, 2, "spirals", degree=6)),
    _gesture("Drag", drawn(2_000, 30)),
    _gesture("Drag", _knn(2_000, k=100)),
    _gesture("Pan", table(2_000, 3, 6, "mixed")),
    *(_case("Slider", kind(2_000)) for kind in (drawn, _knn)),
    *(_case("First frame", _knn(size), seconds=0.05) for size in (200, 20_000)),
    *(_case("Longest stall", kind(100_000), seconds=STALL) for kind in (drawn, _knn)),
]
_DENSE = [
    _case("Click", drawn(200), 30, density=2),
    _case("Click", drawn(2_000, strategy="ovo"), 40, density=2),
    _case("Click", _knn(200), 150, density=2),
    _case("Click", _svm(200), 250, density=2),
    *_on_either_screen(2),
]
_TABS = [
    *(_gesture("Drag", _with_tab(key), tab=key) for key in all_tabs()),
    _case("Playback", drawn(500, solver="batch"), tab="training"),
]
CASES = [*together(_PLAIN, "plain"), *together(_DENSE, "dense"), *together(_TABS, "tabs")]
