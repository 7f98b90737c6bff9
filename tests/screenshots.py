"""Remakes the pictures in docs/images from the real window: `python -m tests.screenshots`."""

import math
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.ImageQt import fromqpixmap
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from engine.charts.export import with_palette
from engine.charts.scene import View
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.features.plane import Bounds
from engine.files.samples import load_sample
from engine.lessons.catalogue import built_in_lessons
from engine.settings.settings import Settings
from gui.state.work import Provenance
from tests.driving import driven_window

FOLDER = Path(__file__).parents[1] / "docs" / "images"
_VIEW = View(Bounds(-5, 5, -4.5, 4.5))
# Name: the data, the settings, the open inspector and its options.
_STILLS = {
    "window": (Recipe("blobs", 120, 0.5, 4), {"strategy": "ovo"}, "binaries", {}),
    "training": (
        Recipe("blobs", 120, 0.6),
        {"solver": "batch"},
        "training",
        {"race": True, "step": 4},
    ),
    "projection": (Recipe("correlated", 150, 0.4, 3), {"algorithm": "lda"}, "projection", {}),
    "tune": (Recipe("moons", 200, 0.6), {"algorithm": "knn"}, "tune", {}),
    "variance": (Recipe("moons", 200, 0.7), {"algorithm": "knn", "k": 1}, "variance", {}),
    "hand": (
        Recipe("blobs", 40, 0.6, 2),
        {},
        "hand",
        {"through": (-0.5, 0), "angle": 40, "steepness": 1.5},
    ),
    "compare": (
        Recipe("moons", 200, 0.5),
        {"algorithm": "network"},
        "compare",
        {"pins": tuple({"algorithm": name} for name in ("lda", "svm", "tree")), "large": True},
    ),
}


def _grab(driver):
    return fromqpixmap(driver.window.grab()).convert("RGB")


def _save(driver, name):
    driver.rest()
    # In 256 colours, since the pictures ship in the bundles.
    picture = _grab(driver)
    picture = picture.quantize(palette=with_palette(picture), dither=Image.Dither.NONE)
    picture.save(FOLDER / f"{name}.png", optimize=True)


def _generate(driver, recipe, settings):
    driver.load(generate(recipe), Settings(**settings), view=_VIEW, source=Provenance(recipe))


def _film_a_drag(driver):
    """One point goes round a loop, first under one model and then under another."""
    frames, view = [], driver.canvas.viewport()
    _generate(driver, Recipe("blobs", 21, 0.45, 3, 2), {})
    for settings in ({"strategy": "ovr"}, {"algorithm": "knn", "strategy": "native", "k": 1}):
        driver.document.change_settings(settings)
        driver.rest()
        x, y = driver.canvas.points.pixels(driver.canvas.mapping)
        start = QPointF(x[0], y[0])
        driver.document.select(np.array([0]))
        QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=start.toPoint())
        for step in range(1, 25):
            angle = math.tau * step / 24
            at = start + QPointF(1 - math.cos(angle), 0.8 * math.sin(angle)) * 150
            QTest.mouseMove(view, at.toPoint())
            driver.rest()
            frames.append(_grab(driver).resize((960, 540), Image.Resampling.LANCZOS))
        QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=start.toPoint())
    # With one palette for all, only the pixels that change are stored.
    palette = with_palette(Image.fromarray(np.vstack(frames[::8])))
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(FOLDER / "drag.gif", save_all=True, append_images=rest, duration=80, loop=0)


def _ask_a_question(driver):
    menu = driver.window.lessons_menu
    menu.open_lesson(next(path for path in built_in_lessons() if "margins" in path.name), 3)
    driver.rest()
    driver.window.toast.hide()
    _save(driver, "lesson")
    menu.player.leave()


def main():
    FOLDER.mkdir(exist_ok=True)
    with driven_window() as driver:
        _film_a_drag(driver)
        driver.window.workspace.overlays.set_hover(None)
        driver.load(load_sample("penguins"), Settings(algorithm="lda", scale="standard"))
        _save(driver, "penguins")
        for name, (recipe, settings, tab, options) in _STILLS.items():
            _generate(driver, recipe, settings)
            driver.window.inspectors.open_tab(tab).configure(**options)
            _save(driver, name)
        _ask_a_question(driver)


if __name__ == "__main__":
    main()
