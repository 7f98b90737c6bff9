"""The tabs under the canvas, and the room that they take."""

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from tests.gui.waiting import lay_out


@pytest.fixture
def document(blobs):
    return blobs


def test_opening_a_tab_flashes_no_window_of_its_own(window, document, qapp):
    shown = []

    class Watch(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and isinstance(watched, QWidget):
                shown.extend([watched] * watched.isWindow())
            return False

    qapp.installEventFilter(watch := Watch())
    for algorithm in ("logistic", "lda", "knn"):
        document.change_settings({"algorithm": algorithm, "strategy": "ovo"})
        for index in reversed(range(window.inspectors.count())):
            window.inspectors.setCurrentIndex(index)
    qapp.removeEventFilter(watch)
    assert shown == []


def test_the_canvas_gets_its_room_back_after_presenting(window, document, qtbot):
    window.inspectors.open_tab("points")
    lay_out()
    height = window.canvas.height()
    window.data_side.classes.list.setFocus()
    for on in (True, False):
        window.present(on)
        lay_out()
    qtbot.waitUntil(lambda: abs(window.canvas.height() - height) <= 2)
    assert window.workspace.overlays.hover is None
