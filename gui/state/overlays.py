"""What the canvas and the inspectors tell each other. None of it is saved or undone."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from engine.charts.chart import Layer
from engine.core.arrays import Ints
from engine.data.dataset import Dataset
from engine.features.plane import Position
from engine.model.model import Model


@dataclass(frozen=True, eq=False)
class Annotation:
    """What the open inspector adds to the canvas, in the plane's coordinates.

    `model` is drawn in place of the fitted one, with `title` saying what it is. With `focus`,
    all but those rows fade. Both lapse as soon as the document's data is no longer `data`.
    A `handle` can be dragged, which `Overlays` reports as `handle_moved`. What `follows_mouse`
    is left out of figures. With `hides_marks`, the layers take the place of the model's own marks.
    """

    layers: tuple[Layer, ...] = ()
    data: Dataset | None = None
    model: Model | None = None
    title: str = ""
    focus: Ints | None = None
    handle: Position | None = None
    follows_mouse: bool = False
    hides_marks: bool = False


class Overlays(QObject):
    """`hover` is where the mouse or the keyboard's cursor is, and `probe` where a pin was left."""

    annotation_changed = Signal()
    hover_changed = Signal()
    probe_changed = Signal()
    handle_moved = Signal(float, float)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.annotation = Annotation()
        self.hover: Position | None = None
        self.probe: Position | None = None

    def annotate(self, annotation: Annotation = Annotation()) -> None:
        if annotation is not self.annotation:
            self.annotation = annotation
            self.annotation_changed.emit()

    def set_hover(self, position: Position | None) -> None:
        if position != self.hover:
            self.hover = position
            self.hover_changed.emit()

    def set_probe(self, position: Position | None) -> None:
        if position != self.probe:
            self.probe = position
            self.probe_changed.emit()
