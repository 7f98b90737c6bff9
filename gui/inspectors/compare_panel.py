"""One model in the comparison: its name, its regions and its scores."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from gui.core import theme
from gui.core.worker import Worker
from gui.plot.chart_view import ChartView
from gui.widgets.controls import column, described, row
from gui.widgets.text import ElidedLabel, bold_font, tip


class ModelPanel(QWidget):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.title, self.scores = ElidedLabel(), ElidedLabel(Qt.AlignmentFlag.AlignHCenter)
        self.details, self.full_title = ElidedLabel(), ""
        self.title.setFont(bold_font())
        self.use, self.pin = QToolButton(autoRaise=True), QToolButton(autoRaise=True)
        self.use.setIcon(theme.icon("arrow-up-bold-box-outline"))
        described(self.use, "Use this model", "Make this the canvas's model.")
        self.view = ChartView(worker, "Regions", navigable=True)
        self.view.setToolTip("Drag or scroll to move all the views")
        top = row((column(self.title, self.details, spacing=0), 1), self.use, self.pin, spacing=0)
        self.setLayout(column(top, (self.view, 1), self.scores, spacing=0))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def name(self, algorithm: str, details: str, is_pinned: bool, is_current: bool) -> None:
        self.full_title = title = ", ".join(filter(None, (algorithm, details)))
        self.title.setText(algorithm)
        self.details.setText(", ".join(filter(None, (details, "not pinned" * (not is_pinned)))))
        for line in (self.title, self.details):
            line.setToolTip(tip(title))
        self.view.setAccessibleName(f"Regions of {title}")
        self.use.setVisible(not is_current)
        if (action := "Unpin" if is_pinned else "Pin") != self.pin.accessibleName():
            self.pin.setIcon(theme.icon("close" if is_pinned else "pin-outline"))
            described(self.pin, action, f"{action} this model.")

    def score(self, text: str, help: str) -> None:
        self.scores.setText(text)
        self.scores.setToolTip(tip(help))
