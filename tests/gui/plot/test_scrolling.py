"""The wheel, two fingers and a pinch, with events as each system's Qt sends them."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import (
    QGuiApplication,
    QInputDevice,
    QNativeGestureEvent,
    QPointingDevice,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication

from gui.plot.scrolling import Scrolling
from gui.plot.view import PlotView

AT = QPointF(90, 50)
NONE, UPDATE = Qt.ScrollPhase.NoScrollPhase, Qt.ScrollPhase.ScrollUpdate
PLAIN, CTRL = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier


@pytest.fixture(scope="module")
def touchpad(qapp):
    kind, finger = QInputDevice.DeviceType.TouchPad, QPointingDevice.PointerType.Finger
    return QPointingDevice("pad", 9, kind, finger, QInputDevice.Capability.Position, 2, 2)


def wheel(angle, pixels=(0, 0), phase=NONE, keys=PLAIN, device=None):
    deltas, source = (QPoint(*pixels), QPoint(*angle)), Qt.MouseEventSource.MouseEventNotSynthesized
    device = device or QPointingDevice.primaryPointingDevice()
    return QWheelEvent(AT, AT, *deltas, Qt.MouseButton.NoButton, keys, phase, False, source, device)


@pytest.mark.parametrize(
    ("platform", "event", "is_pad", "pan"),
    [
        ("cocoa", ((8, 20), (4, 10), UPDATE), True, (4, 10)),
        ("cocoa", ((0, 20), (0, 10), UPDATE, CTRL), True, None),
        ("cocoa", ((0, 120), (0, 2)), True, None),
        ("wayland", ((0, 120),), True, None),
        ("xcb", ((0, 20), (0, 77)), True, (0, 10)),
        ("xcb", ((0, 120), (0, 120)), False, None),
        ("windows", ((0, -240),), False, None),
        ("windows", ((0, 15),), False, None),
        ("windows", ((0, -14),), False, (0, -7)),
        ("windows", ((0, 14), (0, 0), NONE, CTRL), False, None),
        ("windows", ((120, 0),), False, (60, 0)),
    ],
)
def test_fingers_pan_and_a_wheel_zooms(monkeypatch, touchpad, platform, event, is_pad, pan):
    monkeypatch.setattr(QGuiApplication, "platformName", lambda: platform)
    found = Scrolling().pan_of(wheel(*event, device=touchpad if is_pad else None))
    assert (None if found is None else found.toTuple()) == pan


def test_a_stroke_on_windows_pans_until_it_pauses(monkeypatch):
    monkeypatch.setattr(QGuiApplication, "platformName", lambda: "windows")
    scrolling, pans = Scrolling(), []
    for time, angle in ((0, 7), (200, 30), (400, 120), (2000, 120)):
        event = wheel((0, angle))
        event.setTimestamp(time)
        pans.append(scrolling.pan_of(event) is not None)
    assert pans == [True, True, True, False]


@pytest.mark.parametrize("tab", ["", "compare"])
def test_what_is_under_the_fingers_stays_there(window, blobs, settle, touchpad, tab):
    inspector = window.inspectors.open_tab(tab)
    settle()
    view = inspector.findChild(PlotView) if tab else window.canvas
    under, width = view.mapping.position(AT), view.mapping.bounds.width
    in_window, on_screen = view.mapTo(window, AT), view.mapToGlobal(AT)
    zoom = Qt.NativeGestureType.ZoomNativeGesture
    for _ in range(2):
        pinch = zoom, touchpad, 2, in_window, in_window, on_screen, 0.25, QPointF()
        QApplication.sendEvent(window.windowHandle(), QNativeGestureEvent(*pinch))
    for _ in range(2):
        QApplication.sendEvent(view.viewport(), wheel((8, 20), (4, 10), UPDATE))
    assert view.mapping.bounds.width == pytest.approx(width / 1.25**2)
    assert view.mapping.position(AT + QPointF(8, 20)) == pytest.approx(under)
