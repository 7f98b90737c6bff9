"""Exporting a tab's charts: all of them by its button, or one by a right click on it."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from engine.charts.chart import Area, Chart, Dots, Line, Scene
from engine.charts.confusion import matrix_chart
from engine.core.errors import InputError
from gui.files.figures import FigureExporter
from gui.inspectors.base import Inspector
from gui.plot.chart_view import ChartView
from gui.widgets.confusion import ConfusionView


def finished_charts(inspector: QWidget | None) -> Sequence[Chart]:
    if not isinstance(inspector, Inspector) or inspector.result is None:
        raise InputError("This tab has no figure to export yet.")
    if not inspector.is_settled:
        raise InputError("This tab is still working. Export it when it has finished.")
    if not (charts := inspector.charts()):
        raise InputError("This page has no figure.")
    return charts


def offer_chart(
    inspector: QWidget | None, clicked: QWidget, at: QPoint, figures: FigureExporter
) -> None:
    """Open a menu at this place on the screen, if a chart is there."""
    if not isinstance(inspector, Inspector) or _shown(inspector, clicked, at) is None:
        return

    def export(copies: bool) -> None:
        try:
            charts = list(finished_charts(inspector))
        except InputError as error:
            inspector.workspace.document.message.emit(str(error))
            return
        if (shown := _shown(inspector, clicked, at)) is None:
            return
        if (index := _place_of(shown, charts)) == len(charts):
            charts, index = [shown], 0
        if copies:
            figures.copy(lambda: [charts[index]])
        else:
            figures.export_charts(charts, index)

    menu = QMenu(clicked)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addAction("&Copy This Chart", lambda: export(copies=True))
    menu.addAction("&Export This Chart…", lambda: export(copies=False))
    menu.popup(at)


def _shown(inspector: Inspector[object], clicked: QWidget, at: QPoint) -> Chart | None:
    if isinstance(clicked, ConfusionView):
        return matrix_chart(clicked.matrix, clicked.classes)
    if isinstance(view := clicked.parentWidget(), ChartView):
        return replace(view.chart, title=view.chart.title or view.accessibleName())
    return inspector.chart_at(at)


def _place_of(shown: Chart, charts: Sequence[Chart]) -> int:
    """Which of the figure's charts draws the same things, or else the place after the last.

    That one is preferred, as it has the title and legend that the screen has no room for.
    """
    own = _drawn(shown)
    likeness = [len(own & other) / max(len(own | other), 1) for other in map(_drawn, charts)]
    return likeness.index(max(likeness)) if max(likeness) > 0.5 else len(charts)


def _drawn(chart: Chart) -> set[object]:
    found: set[object] = set()
    for layer in chart.layers:
        match layer:
            case Line() | Dots() | Area():
                found.add((layer.x.tobytes(), layer.y.tobytes()))
            case Scene():
                found.add(layer.model)
            case _:
                found.add(layer)
    return found
