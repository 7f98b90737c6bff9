"""The list of tools: which gesture the left button starts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPointF

from gui.canvas.display import CanvasDisplay
from gui.canvas.gestures import (
    AddOrDrag,
    Box,
    Erase,
    Gesture,
    Lasso,
    MoveProbe,
    SelectAndDrag,
    Spray,
)


@dataclass(frozen=True)
class Tool:
    """`start` also learns whether Shift is held. `options` are the brush's fields that it uses."""

    title: str
    icon: str
    key: str
    help: str
    start: Callable[[CanvasDisplay, QPointF, bool], Gesture]
    options: tuple[str, ...] = ()
    selects: bool = False
    adds: bool = False


def _select(kind: type[Lasso], canvas: CanvasDisplay, at: QPointF, shift: bool) -> Gesture:
    if shift or len(canvas.points.under(canvas.mapping, at)) == 0:
        return kind(canvas, at, shift)
    return SelectAndDrag(canvas, at)


_SELECTED = "Drag them to move them, press 1 to 9 to relabel them, or Delete."
TOOLS = {
    "point": Tool(
        "Point",
        "cursor-default-click-outline",
        "P",
        "Click to add a point, drag to move it, right-click to remove it.",
        lambda canvas, at, _: AddOrDrag(canvas, at),
        adds=True,
    ),
    "spray": Tool(
        "Spray",
        "spray",
        "S",
        "Hold the button to spray points of the chosen class.",
        lambda canvas, at, _: Spray(canvas, at),
        ("radius", "density"),
        adds=True,
    ),
    "select": Tool(
        "Select",
        "selection-drag",
        "R",
        f"Drag a rectangle around points. {_SELECTED}",
        partial(_select, Box),
        selects=True,
    ),
    "lasso": Tool(
        "Lasso",
        "lasso",
        "L",
        f"Draw a loop around points. {_SELECTED}",
        partial(_select, Lasso),
        selects=True,
    ),
    "erase": Tool(
        "Erase",
        "eraser",
        "E",
        "Rub out points of any class.",
        lambda canvas, at, _: Erase(canvas, at),
        ("radius",),
    ),
    "probe": Tool(
        "Probe",
        "map-marker-question-outline",
        "W",
        "Click anywhere to see why it gets its class.",
        lambda canvas, at, _: MoveProbe(canvas, at),
    ),
}
