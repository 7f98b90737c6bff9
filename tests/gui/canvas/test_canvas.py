"""The canvas, driven by mouse and keyboard in the real window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.charts.chart import Display
from engine.charts.look import LIGHT, REGION_OPACITY
from engine.data.dataset import make_dataset
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.data.styles import styled
from engine.files.samples import load_sample
from engine.settings.settings import Settings
from gui.state.overlays import Annotation, Handle

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


class User:
    def __init__(self, window, settle):
        self.window, self.settle = window, settle
        self.canvas, self.document = window.canvas, window.workspace.document

    def at(self, x, y):
        return self.canvas.mapping.pixel(x, y).toPoint()

    def click(self, x, y, button=LEFT, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.mouseClick(self.canvas.viewport(), button, modifier, self.at(x, y))

    def drag(self, *path, release=True):
        pixels = [self.at(*place) for place in path]
        QTest.mousePress(self.canvas.viewport(), LEFT, pos=pixels[0])
        for pixel in pixels[1:]:
            QTest.mouseMove(self.canvas.viewport(), pixel)
        if release:
            QTest.mouseRelease(self.canvas.viewport(), LEFT, pos=pixels[-1])

    def keys(self, *sequences):
        for sequence in sequences:
            QTest.keySequence(self.canvas, QKeySequence(sequence))

    def load(self, data, **settings):
        self.document.load("Open", data, Settings(**settings))
        self.settle()

    def draw(self, *points):
        for x, y, key in points:
            self.keys(key)
            self.click(x, y)
        self.settle()

    def plot_pixels(self):
        area = self.canvas.mapping.area.toRect()
        image = self.canvas.viewport().grab(area).toImage()
        image = image.convertToFormat(QImage.Format.Format_RGBA8888)
        flat = np.frombuffer(image.constBits(), np.uint8)
        return flat.reshape(image.height(), image.width(), 4)[..., :3].astype(int)


@pytest.fixture
def user(window, settle):
    return User(window, settle)


FOUR = ((-3, 0, "1"), (-2, 2, "1"), (3, 0, "2"), (2, -2, "2"))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"strategy": "ovo", "degree": 3},
        {"algorithm": "lda", "strategy": "ovr"},
        {"algorithm": "ordinal"},
        {"algorithm": "knn", "k": 3, "metric": "manhattan"},
    ],
    ids=str,
)
def test_each_screen_pixel_has_the_colour_of_the_class_predicted_at_its_centre(user, settings):
    user.window.resize(900, 480)
    user.load(generate(Recipe("blobs", 30, 0.5, 4)), **settings)
    plain = Display(boundaries=False, shading=False, hatching=False, rings=False)
    user.document.set_view(replace(user.document.view, display=plain))
    user.click(0, 0)
    user.settle()
    pixels, mapping = user.plot_pixels(), user.canvas.mapping
    rows, columns = np.indices(pixels.shape[:2]).reshape(2, -1)
    u = mapping.bounds.left + (columns + 0.5) / pixels.shape[1] * mapping.bounds.width
    v = mapping.bounds.top - (rows + 0.5) / pixels.shape[0] * mapping.bounds.height
    model = user.window.workspace.scheduler.outcome.model
    colours = np.array([list(bytes.fromhex(c.colour[1:])) for c in model.classes])
    tints = 255 + (colours - 255) * REGION_OPACITY
    expected = tints[model.predict(np.column_stack([u, v])).labels]
    x, y = user.canvas.points.pixels(mapping)
    reach = np.hypot(
        columns[:, None] - (x - mapping.area.left()), rows[:, None] - (y - mapping.area.top())
    )
    clear_of_markers = reach.min(1) > 11
    assert clear_of_markers.mean() > 0.8
    assert np.abs(pixels.reshape(-1, 3) - expected)[clear_of_markers].max() <= 1


def test_a_click_adds_a_point_of_the_chosen_class_and_makes_the_window_busy(user):
    user.draw((-3, 1, "1"))
    user.keys("3")
    user.click(2, -1)
    assert user.window.property("busy") is True
    user.settle()
    assert user.document.data.class_names == ("A", "B", "C")
    assert user.document.data.labels.tolist() == [0, 2]
    assert user.document.data.points == pytest.approx(np.array([[-3, 1], [2, -1]]), abs=0.02)


def test_a_click_that_wobbles_or_lands_on_a_point_or_is_doubled_still_adds_one(user):
    view, start = user.canvas.viewport(), user.at(0, 0)
    user.click(0, 0)
    QTest.mousePress(view, LEFT, pos=start)
    QTest.mouseMove(view, start + QPoint(5, 5))
    QTest.mouseRelease(view, LEFT, pos=start + QPoint(5, 5))
    QTest.mouseDClick(view, LEFT, pos=start)
    QTest.mouseRelease(view, LEFT, pos=start)
    assert len(user.document.data) == 3
    assert np.ptp(user.document.data.points, axis=0).max() == 0


def test_a_drag_is_one_undo_step_and_the_regions_follow_it(user):
    user.draw(*FOUR)
    before, model = user.document.data.points, user.window.workspace.scheduler.outcome.model
    user.drag((-3, 0), (-2, -1), (-1, -3), release=False)
    user.settle()
    assert user.window.workspace.scheduler.outcome.model is not model
    QTest.mouseRelease(user.canvas.viewport(), LEFT, pos=user.at(-1, -3))
    moved = user.document.data.points
    assert moved[0] == pytest.approx([-1, -3], abs=0.03)
    user.keys("Ctrl+Z")
    assert np.array_equal(user.document.data.points, before)
    user.keys("Ctrl+Shift+Z")
    assert np.array_equal(user.document.data.points, moved)


def test_undo_in_the_middle_of_a_drag_ends_the_drag(user):
    user.draw(*FOUR)
    before = user.document.data.points
    user.drag((-3, 0), (-1, -3), release=False)
    user.keys("Ctrl+Z")
    QTest.mouseMove(user.canvas.viewport(), user.at(0, 4))
    QTest.mouseRelease(user.canvas.viewport(), LEFT, pos=user.at(0, 4))
    assert np.array_equal(user.document.data.points, before)


def test_right_click_removes_the_nearest_point_only(user):
    user.draw(*FOUR)
    user.click(0, 4, RIGHT)
    user.click(3, 0, RIGHT)
    assert user.document.data.labels.tolist() == [0, 0, 1]


def test_the_view_moves_only_when_the_user_moves_it(user):
    first = user.canvas.mapping.bounds
    user.draw(*FOUR)
    assert user.canvas.mapping.bounds == first
    user.drag((0, 4), (1, 4))
    assert user.canvas.mapping.bounds.left == pytest.approx(first.left - 1, abs=0.03)
    at = QPointF(user.at(2, 2))
    under = user.canvas.mapping.position(at)
    wheel = QWheelEvent(
        at,
        at,
        QPoint(),
        QPoint(0, 240),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(user.canvas.viewport(), wheel)
    assert user.canvas.mapping.bounds.width < first.width
    assert user.canvas.mapping.position(at) == pytest.approx(under)
    user.keys("Ctrl+0")
    user.settle()
    x, y = user.canvas.points.pixels(user.canvas.mapping)
    assert all(user.canvas.mapping.area.contains(QPointF(*p)) for p in zip(x, y, strict=True))
    assert len(user.document.data) == 4


def test_spraying_stays_within_the_brush_and_is_one_step(user, qtbot):
    user.keys("S")
    user.canvas.brush.density = 300
    user.drag((1, 1), release=False)
    qtbot.waitUntil(lambda: len(user.document.data) > 45)
    QTest.mouseRelease(user.canvas.viewport(), LEFT, pos=user.at(1, 1))
    x, y = user.canvas.points.pixels(user.canvas.mapping)
    centre = user.at(1, 1)
    assert np.hypot(x - centre.x(), y - centre.y()).max() <= user.canvas.brush.radius + 1e-6
    user.keys("Ctrl+Z")
    assert len(user.document.data) == 0


def test_a_quick_eraser_stroke_leaves_no_gaps_and_undo_restores_the_order(user):
    user.draw(*FOUR)
    before = user.document.data
    user.keys("E")
    user.drag((-5, 0), (0, 0), (5, 0))
    assert np.array_equal(user.document.data.points, before.points[[1, 3]])
    user.keys("Ctrl+Z")
    assert np.array_equal(user.document.data.points, before.points)


def test_a_selection_can_be_moved_relabelled_and_deleted(user):
    user.draw(*FOUR)
    user.keys("R")
    user.drag((-4, 3), (-1, -1))
    assert user.document.selection.tolist() == [0, 1]
    user.drag((-3, 0), (-3, 1))
    assert user.document.data.points[:, 1] == pytest.approx([1, 3, 0, -2], abs=0.04)
    user.keys("3")
    assert user.document.data.labels.tolist() == [2, 2, 1, 1]
    user.click(3, 0, modifier=Qt.KeyboardModifier.ShiftModifier)
    user.keys("Del")
    assert user.document.data.labels.tolist() == [1]


def test_the_lasso_selects_what_it_surrounds(user):
    user.draw(*FOUR)
    user.keys("L")
    user.drag((-4, 1), (0, 0.5), (4, 1), (4, -1), (0, -0.5), (-4, -1))
    assert user.document.selection.tolist() == [0, 2]


def test_points_can_be_placed_moved_and_removed_by_keyboard(user):
    user.keys("Left", "Return", "2", "Right", "Right", "Right", "Space")
    first, second = user.document.data.points
    assert user.document.data.labels.tolist() == [0, 1]
    assert first[0] < 0 < second[0]
    user.keys("R", "Return", "Alt+Up")
    assert user.document.data.points[1, 1] > second[1]
    user.keys("Del")
    assert user.document.data.labels.tolist() == [0]


def test_hints_say_what_to_do_until_there_are_two_classes(user):
    assert "Click anywhere" in user.canvas.hint()
    user.draw((0, 0, "1"))
    assert "Press 2" in user.canvas.hint()
    user.draw((1, 0, "2"))
    assert user.canvas.hint() == ""
    user.window.commands["clear"].trigger()
    user.settle()
    assert user.plot_pixels()[:40].min() == int(LIGHT.background[1:3], 16)


def test_hovering_shows_the_class_and_its_probability(user, qtbot):
    user.draw(*FOUR)
    QTest.mouseMove(user.canvas.viewport(), user.at(4, -1))
    qtbot.waitUntil(lambda: "class B" in user.window.status.reading.text())
    assert "B 99.9%" in user.window.status.reading.text()


def test_with_many_features_a_click_says_why_it_adds_nothing(user):
    user.load(load_sample("iris"), scale="standard")
    user.click(0, 0)
    assert len(user.document.data) == 150
    assert "has 4" in user.window.toast.text()
    assert "slice" in user.canvas.chart.caption


def test_on_a_column_plane_a_drag_changes_just_those_columns(user):
    user.load(load_sample("iris"), scale="standard")
    user.document.change_settings({"plane": "columns", "x_feature": 3, "y_feature": 1})
    user.settle()
    before = user.document.data.points
    row = int(before[:, 0].argmax())
    user.drag((before[row, 2], before[row, 0]), (4, 7))
    assert user.document.data.points[row] == pytest.approx(
        [7, before[row, 1], 4, before[row, 3]], abs=0.02
    )


def test_with_one_feature_a_click_gives_one_value_under_the_curves(user):
    user.load(make_dataset([0, 1, 3, 4], [0, 0, 1, 1], styled("ab"), ["dose"]))
    user.click(2, 0.7)
    user.settle()
    assert user.document.data.points[-1] == pytest.approx([2], abs=0.02)
    assert len(user.window.workspace.scheduler.frame.curves) == 2


@pytest.mark.parametrize(("centre", "size"), [(1e9, 1), (0, 1e-9), (0, 1e90)])
def test_far_and_tiny_coordinates_are_drawn_and_clicked_in_their_own_units(user, centre, size):
    points = centre + size * np.array([[-1, 0], [-2, 1], [1, 0], [2, -1]])
    user.load(make_dataset(points, [0, 0, 1, 1], styled("ab")))
    user.click(centre, centre + size / 2)
    user.settle()
    assert (user.document.data.points[-1] - centre) / size == pytest.approx([0, 0.5], abs=0.02)
    pixels = user.plot_pixels()
    assert np.abs(pixels[-5, 5] - pixels[5, -5]).max() > 30


def test_zooming_stops_before_floating_point_runs_out(user):
    user.draw(*FOUR)
    for factor in (1e3, 1e-3):
        for _ in range(80):
            user.canvas.zoom(factor, QPointF(user.canvas.mapping.area.topLeft()))
        user.settle()
        user.plot_pixels()
        assert 0 < user.canvas.mapping.bounds.width < np.inf


def test_a_crowd_is_dots_until_the_view_holds_few_enough_for_markers(user):
    user.load(generate(Recipe("blobs", 20_000, 0.5, 3)))
    assert user.window.workspace.scheduler.frame.picture.marks is None
    user.canvas.zoom(30)
    user.settle()
    assert user.window.workspace.scheduler.frame.picture.marks is not None


def test_dragging_a_handle_does_not_select_the_point_under_it(user):
    user.draw(*FOUR)
    moves = []
    user.keys("R")
    user.window.workspace.overlays.annotate(Annotation(handles=(Handle((3, 0), moves.append),)))
    user.drag((3, 0), (2, 1))
    assert moves
    assert len(user.document.selection) == 0
