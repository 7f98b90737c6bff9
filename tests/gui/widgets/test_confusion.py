"""The confusion matrix, as it is painted."""

import numpy as np

from engine.data.styles import styled
from gui.widgets.confusion import ConfusionView


def test_names_without_room_are_not_painted_over_the_counts(qtbot):
    view = ConfusionView()
    qtbot.addWidget(view)
    view.resize(230, 190)

    def first_column(names):
        view.show_matrix(20 * np.eye(10, dtype=int), styled(list(names)))
        top = view._first_cell()
        return view.grab(top.adjusted(0, 0, 0, 9 * top.height()).toRect()).toImage()

    assert first_column("ABCDEFGHIJ") == first_column("KLMNORSTUV")


def test_it_asks_for_the_room_that_short_names_need(qtbot):
    view = ConfusionView()
    qtbot.addWidget(view)
    view.show_matrix(np.array([[176, 3], [13, 8]]), styled(["healthy", "sick"]))
    view.resize(view.content_width(), 190)
    metrics = view.fontMetrics()
    rooms = view._first_cell().width() - metrics.height(), view._name_room - 3
    assert min(rooms) > metrics.horizontalAdvance("healthy")
