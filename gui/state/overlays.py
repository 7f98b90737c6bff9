"""What the canvas and the inspectors tell each other. None of it is saved or undone."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from engine.charts.chart import Area, Layer, Line
from engine.core.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.data.encoding import Encoding
from engine.features.plane import Plane, Position
from engine.model.model import Model


class Handle(NamedTuple):
    """Something to drag on the canvas. It can also be taken anywhere on a straight `track`."""

    position: Position
    moved: Callable[[Position], None]
    icon: str = ""
    track: Line | None = None


@dataclass(frozen=True, eq=False)
class Annotation:
    """What the open inspector adds to the canvas, in the plane's coordinates.

    `model` is drawn in place of the fitted one, with `title` saying what it is. With `focus`,
    all but those rows fade. Both lapse as soon as the document's data is no longer `data`,
    but for a model that `outlasts_edits` of the points. What `follows_mouse`
    is left out of figures. With `hides_marks`, the layers take the place of the model's own marks.
    A `highlight` goes under the points, as in a `Scene`.
    """

    layers: tuple[Layer, ...] = ()
    data: Dataset | None = None
    model: Model | None = None
    title: str = ""
    focus: Ints | None = None
    handles: tuple[Handle, ...] = ()
    follows_mouse: bool = False
    hides_marks: bool = False
    outlasts_edits: bool = False
    highlight: Area | None = None

    def holds_for(self, data: Dataset) -> bool:
        if self.data is None or self.data is data:
            return True
        is_alike = self.data.features == data.features and self.data.classes == data.classes
        return self.outlasts_edits and is_alike


class Overlays(QObject):
    """`hover` is where the mouse or the keyboard's cursor is, and `probe` where a pin was left.

    If values were `typed` for the probe, it is that point, which may lie off the plane.
    """

    annotation_changed = Signal()
    hover_changed = Signal()
    probe_changed = Signal()
    canvas_wanted = Signal(bool)  # if not, the open inspector takes its room

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.annotation = Annotation()
        self.hover: Position | None = None
        self.probe: Position | None = None
        self.typed: Floats | None = None
        self._typed_as: Encoding | None = None

    def annotate(self, annotation: Annotation = Annotation()) -> None:
        if annotation is not self.annotation:
            self.annotation = annotation
            self.annotation_changed.emit()

    def set_hover(self, position: Position | None) -> None:
        if position != self.hover:
            self.hover = position
            self.hover_changed.emit()

    def set_probe(self, position: Position | None) -> None:
        self._pin(position, None)

    def type_probe(self, point: Floats, plane: Plane, encoding: Encoding) -> None:
        u, v = plane.positions(point[None])[:, 0].tolist()
        self._typed_as = encoding
        self._pin((u, v), point)

    def follow_plane(self, plane: Plane, encoding: Encoding) -> None:
        """A typed probe stays the same point on any plane, while the columns are the same."""
        if self.typed is not None and encoding == self._typed_as:
            self.type_probe(self.typed, plane, encoding)
        elif self.typed is not None:
            self.set_probe(None)

    def _pin(self, position: Position | None, typed: Floats | None) -> None:
        if position != self.probe or typed is not self.typed:
            self.probe, self.typed = position, typed
            self.probe_changed.emit()
