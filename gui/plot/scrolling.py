"""Tells two fingers on a touchpad from a mouse wheel. Both send wheel events."""

import math

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QGuiApplication, QInputDevice, QWheelEvent

_ANGLE_PER_PIXEL = 2
# A notch is 120, and wheels that turn smoothly send whole parts of it.
_WHEEL_STEPS = (8, 10, 15)
_PAUSE_MILLISECONDS = 300


class Scrolling:
    def __init__(self) -> None:
        self._fingers_seen_at = -math.inf

    def pan_of(self, event: QWheelEvent) -> QPointF | None:
        """The pixels to pan by, or None if the event zooms."""
        # This is also how Windows sends a pinch.
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return None
        platform = QGuiApplication.platformName()
        angle, pixels = event.angleDelta(), event.pixelDelta()
        if not self._is_by_fingers(event, platform) and angle.y():
            return None
        # On X11 the pixels depend on the driver.
        if pixels.isNull() or platform == "xcb":
            return QPointF(angle) / _ANGLE_PER_PIXEL
        return QPointF(pixels)

    def _is_by_fingers(self, event: QWheelEvent, platform: str) -> bool:
        if event.phase() != Qt.ScrollPhase.NoScrollPhase:
            return True
        if platform == "windows":
            # Nothing there names the device. One uneven step gives the whole stroke away.
            angle, now = event.angleDelta(), event.timestamp()
            is_uneven = all((angle.x() or angle.y()) % step for step in _WHEEL_STEPS)
            if by_fingers := is_uneven or 0 <= now - self._fingers_seen_at < _PAUSE_MILLISECONDS:
                self._fingers_seen_at = now
            return by_fingers
        # Where fingers have phases, a wheel may have pixels too, and be listed as a touchpad.
        has_phases = platform.startswith(("cocoa", "wayland"))
        return not has_phases and event.deviceType() == QInputDevice.DeviceType.TouchPad
