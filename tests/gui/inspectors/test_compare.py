"""The ranking, the large plots and the disagreement's shading, in the real window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage

from engine.charts.export import render_png
from engine.charts.look import LIGHT, REGION_OPACITY
from engine.charts.options import PRESETS
from engine.data.dataset import empty_dataset
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.settings.settings import Settings

LEFT = Qt.MouseButton.LeftButton
PINS = [{"algorithm": name} for name in ("lda", "qda", "naive-bayes", "least-squares")]
SLIDE = replace(PRESETS["Slide, 16:9"], dpi=40)


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), -1, 4)[..., :3].astype(int)


def share_in(image, rgb):
    return (np.abs(pixels(image) - rgb).max(2) <= 2).mean()


def test_a_click_uses_or_pins_a_ranked_algorithm(window, blobs, settle, qtbot):
    blobs.load("Open", replace(blobs.data, order_known=False), Settings(algorithm="ordinal", k=3))
    tab = window.inspectors.open_tab("ranking")
    tab.configure(algorithms=("ordinal", "lda", "knn"))
    settle()
    before = tab.readings()
    assert (before["ranked"], len(tab.list.rows)) == (2, 3)
    tab.rows["lda"].pin.click()
    row = tab.rows["knn"]
    qtbot.mouseClick(window.windowHandle(), LEFT, pos=row.words.mapTo(window, QPoint(9, 9)))
    settle()
    assert (blobs.settings.title, blobs.pins[0].algorithm) == ("k-NN, k = 3", "lda")
    assert tab.readings()["seconds"] == before["seconds_knn"]
    assert render_png(tab.charts(), SLIDE).startswith(b"\x89PNG")
    compare = window.inspectors.open_tab("compare")
    settle()
    assert compare.readings()["cv_1"] == before["accuracy_knn"]


def test_large_plots_take_the_canvas_edit_points_and_give_it_back(
    window, blobs, settle, qtbot, qapp
):
    tab = window.inspectors.open_tab("compare")
    settle()
    view, small = tab.panels[1].view, tab.width() * tab.height()
    tab.configure(pins=PINS[:2], large=True)
    settle()
    qtbot.waitUntil(lambda: view.picture is not None and view.picture.target == view.target)
    assert (window.canvas.isVisible(), tab.readings()["large"]) == (False, 1)
    assert tab.width() * tab.height() > 1.5 * small
    at = view.mapping.area.center()
    qtbot.mouseClick(view.viewport(), LEFT, pos=at.toPoint())
    added = blobs.data.points[60]
    assert added == pytest.approx(view.mapping.position(at), abs=0.1)
    qtbot.mousePress(view.viewport(), LEFT, pos=at.toPoint())
    qtbot.mouseMove(view.viewport(), at.toPoint() + QPoint(40, 0))
    qtbot.mouseRelease(view.viewport(), LEFT, pos=at.toPoint() + QPoint(40, 0))
    assert (len(blobs.data), blobs.data.points[60, 0] > added[0]) == (61, True)
    settle()
    there = view.viewport().mapTo(window, view.mapping.pixel(*blobs.data.points[60]).toPoint())
    qtbot.mouseClick(window.windowHandle(), Qt.MouseButton.RightButton, pos=there)
    assert (len(blobs.data), qapp.activePopupWidget()) == (60, None)
    settle()
    with qtbot.waitSignal(qapp.clipboard().dataChanged):
        window.copy_figure()
    tab.large.click()
    assert window.canvas.isVisible()
    tab.large.click()
    window.inspectors.set_folded(True)
    assert window.canvas.isVisible()
    window.inspectors.open_tab("compare")
    settle()
    assert not window.canvas.isVisible()
    blobs.load("New", empty_dataset(), Settings())
    settle()
    assert window.canvas.isVisible()


@pytest.mark.parametrize("size", [200, 3200])
def test_the_shading_has_its_keys_colour_and_covers_no_point(window, settle, size):
    data = generate(Recipe("circles", size))
    window.workspace.document.load("Open", data, Settings(algorithm="qda"))
    tab = window.inspectors.open_tab("compare")
    key = 255 + (np.array(QColor(LIGHT.accent).getRgb()[:3]) - 255) * REGION_OPACITY
    found = []
    for is_shaded in (False, True):
        tab.configure(pins=PINS[:1], disagreement=is_shaded)
        settle()
        figure = QImage.fromData(render_png(window.canvas.figure()(), replace(SLIDE, dpi=60)))
        images = window.canvas.grab().toImage(), figure
        colours = key, QColor(data.classes[0].colour).getRgb()[:3]
        found.append([[share_in(image, colour) for image in images] for colour in colours])
    (unshaded, points), (shaded, points_after) = found
    assert max(unshaded) < 0.001 < 0.1 < min(shaded)
    assert points_after == pytest.approx(points, rel=0.03)
    assert "models disagree" in [each.label for each in window.canvas.chart.legend]


@pytest.mark.parametrize(
    ("count", "scale"), [(1, True), (2, True), (3, True), (3, False), (4, True)]
)
def test_the_plots_fill_a_slide(window, blobs, settle, count, scale):
    blobs.change_settings(PINS[0])
    blobs.set_view(replace(blobs.view, equal_axes=scale))
    tab = window.inspectors.open_tab("compare")
    tab.configure(pins=PINS[:count], bayes=False)
    settle()
    is_tinted = np.ptp(pixels(QImage.fromData(render_png(tab.charts(), SLIDE))), axis=2) > 8
    halves = np.array_split(is_tinted, 2)
    assert min(part.mean() for half in halves for part in np.array_split(half, 2, 1)) > 0.33
