"""The only mutable state: what the user made and chose, with its undo history."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoGroup, QUndoStack

from engine.charts.scene import View
from engine.core.arrays import Ints
from engine.core.errors import InputError
from engine.data.dataset import Dataset, empty_dataset
from engine.data.edits import Batch, Edit, Move, Replace, SetClasses
from engine.data.notices import Notice, Remedy
from engine.data.styles import new_class
from engine.features.plane import BLANK_BOUNDS
from engine.model.model import Model
from engine.settings.settings import SETTINGS, Settings

if TYPE_CHECKING:
    from engine.data.recipe import Recipe

NO_ROWS: Ints = np.empty(0, np.intp)
# Undo keeps every small data set that was replaced, and the newest large ones that fit in this.
_SMALL_BYTES, _KEPT_BYTES = 1 << 20, 32 << 20
FIXED_CLASSES = (
    "An opened model's classes can only be renamed or recoloured. Add points to train anew."
)


@dataclass(frozen=True)
class Provenance:
    """Where the data came from.

    `notices` say what reading it left out. An opened `model` is shown in place of a trained one
    for as long as there are no points.
    """

    recipe: "Recipe | None" = None
    model: Model | None = None
    notices: tuple[Notice, ...] = ()
    credit: str = ""


@dataclass(eq=False)
class Origin:
    """Which piece of work this is. Only a project has a `path` to save to.

    Undoing an Open goes back to the origin before it. Otherwise Save would write the earlier work
    over the file that was opened.
    """

    name: str = "Untitled"
    path: Path | None = None
    # The file and the work, as they were when last opened or saved here.
    stamp: tuple[int, int] | None = None
    saved: "Fingerprint | None" = None
    given_up: bool = False


@dataclass(frozen=True, eq=False)
class Edition:
    """One state of the points. Unless `by_hand`, a file or a recipe can give them again."""

    origin: Origin
    by_hand: bool = False


@dataclass(frozen=True)
class Fingerprint:
    """Tells whether a project has changed, without holding on to its points."""

    edition: Edition
    choices: tuple[object, ...]


@dataclass(frozen=True, eq=False)
class Work:
    """All that the user made and chose."""

    data: Dataset
    settings: Settings
    source: Provenance
    edition: Edition
    pins: tuple[Settings, ...]
    view: View
    active_class: int
    history: QUndoStack

    @property
    def fingerprint(self) -> Fingerprint:
        data = self.data
        return Fingerprint(self.edition, (data.classes, data.order_known, self.settings, self.pins))


def _same_table(old: Dataset, new: Dataset) -> bool:
    """True if only the classes' colours or order, or classes without points, have changed."""
    if (len(old), old.features, old.label_name) != (len(new), new.features, new.label_name):
        return False
    names = new.class_names
    places = np.array([names.index(name) if name in names else -1 for name in old.class_names])
    return np.array_equal(old.points, new.points) and np.array_equal(places[old.labels], new.labels)


def _renamed(model: Model, data: Dataset) -> Model:
    """An opened model follows a new name or colour. Any other change would take training."""
    pairs = zip(model.classes, data.classes, strict=False)
    if len(model.classes) != len(data.classes) or sum(old != new for old, new in pairs) > 1:
        raise InputError(FIXED_CLASSES)
    return replace(model, classes=data.classes, features=data.features, label_name=data.label_name)


def _plane_choice(data: Dataset, settings: Settings) -> tuple[object, ...]:
    """When this changes, the axes mean something else, and the old view means nothing."""
    width = len(data.features)
    if width <= 2:
        return (width,)
    if settings.plane == "columns":
        return width, settings.x_feature, settings.y_feature
    return width, settings.plane, settings.scale


class _Step(QUndoCommand):
    """Holds the way to the other side of one change: undo and redo both cross over."""

    def __init__(self, document: "Document", text: str, merge: Hashable) -> None:
        super().__init__(text)
        self.document, self.merge = document, merge
        self.edits: list[Edit] = []
        self.settings, self.source = document.settings, document.source
        self.edition = document.edition
        self.view: View | None = None
        self.pins: tuple[Settings, ...] | None = None
        self._already_made = True

    @property
    def replaced(self) -> Dataset | None:
        """For a load that has not been undone: the data that it took the place of."""
        edits = self.edits
        while edits and isinstance(edits[0], Batch):
            edits = list(edits[0].edits)
        return edits[0].data if edits and isinstance(edits[0], Replace) else None

    def copy(self) -> "_Step":
        twin = _Step(self.document, self.text(), None)
        twin.edits, twin.settings, twin.source = self.edits, self.settings, self.source
        twin.edition, twin.view, twin.pins = self.edition, self.view, self.pins
        return twin

    def id(self) -> int:
        return -1 if self.merge is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Step) or other.merge != self.merge:
            return False
        self.view = self.view or other.view
        # Undoing the first move of a drag undoes them all.
        if not (self.edits and isinstance(self.edits[0], Move | Replace)):
            self.edits = other.edits + self.edits
        return True

    def undo(self) -> None:
        document = self.document
        data, inverse = Batch(tuple(self.edits)).apply(document.data)
        settings, source, view = self.settings, self.source, self.view
        self.edits, self.settings, self.source = [inverse], document.settings, document.source
        self.edition, document.edition = document.edition, self.edition
        self.view = view and document.view
        document.interrupted.emit()
        document._become(data, settings, source, view)
        if (pins := self.pins) is not None:
            self.pins = document.pins
            document.set_pins(pins)

    def redo(self) -> None:
        if not self._already_made:
            self.undo()
        self._already_made = False


class Document(QObject):
    """Change it through its methods. Those that can be refused say why through `message`.

    Changes in a row with an equal `merge` key are one undo step.
    """

    changed = Signal()  # the data, the settings or the source
    view_changed = Signal()
    pins_changed = Signal()
    selection_changed = Signal()
    rows_pointed_out = Signal()  # the selection is something to look at
    active_class_changed = Signal()
    interrupted = Signal()  # by undo, redo or new data: a drag under way must end
    resumed = Signal()  # the work that was set aside is back
    glimpsed = Signal(bool)  # that work is about to be shown for a moment, or is hidden again
    message = Signal(str)

    def __init__(self, settings: Settings = Settings(), parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.data = empty_dataset()
        self.settings = settings
        self.source = Provenance()
        self.edition = Edition(Origin())
        self.pins: tuple[Settings, ...] = ()
        self.view = View(BLANK_BOUNDS)
        self.selection = NO_ROWS
        self.active_class = 0
        # True while the mouse is down on the canvas, when changes come many times a second.
        self.in_gesture = False
        self.history, self._scratch_history = QUndoStack(self), QUndoStack(self)
        # Undoes and redoes in whichever history is in use.
        self.histories = QUndoGroup(self)
        self._use_history(self.history)
        self._aside: Work | None = None

    @property
    def is_scratch(self) -> bool:
        """True while the user's work is set aside, and what is on show belongs to a lesson."""
        return self._aside is not None

    @property
    def work(self) -> Work:
        """What saving is about: the user's own work, also while it is set aside."""
        return self._aside or self._shown

    @property
    def _shown(self) -> Work:
        made = self.data, self.settings, self.source, self.edition, self.pins
        return Work(*made, self.view, self.active_class, self.history)

    def set_aside(self) -> None:
        """Until `resume`, no change reaches the user's work or its undo history."""
        self.interrupted.emit()
        self._aside = self.work
        self._use_history(self._scratch_history)
        self.set_pins(())

    def resume(self) -> None:
        if (work := self._aside) is not None:
            self.interrupted.emit()
            self._aside = None
            self._scratch_history.clear()
            self._show(work)
            self.resumed.emit()

    @contextmanager
    def showing_work(self) -> Iterator[None]:
        """Put the user's own work on show for the length of a question about it."""
        if self._aside is None:
            yield
            return
        self.interrupted.emit()
        scratch = self._shown
        self.glimpsed.emit(True)
        self._show(self._aside)
        try:
            yield
        finally:
            if self.is_scratch:
                self._show(scratch)
                self.glimpsed.emit(False)

    def _show(self, work: Work) -> None:
        self.edition, self.active_class = work.edition, work.active_class
        self._use_history(work.history)
        self._become(work.data, work.settings, work.source, work.view)
        self.set_pins(work.pins)
        self.active_class_changed.emit()

    def _use_history(self, history: QUndoStack) -> None:
        self.history = history
        self.histories.addStack(history)
        self.histories.setActiveStack(history)

    def edit(self, edit: Edit, text: str, merge: Hashable = None) -> bool:
        """Change the data. `text` names the step in the Edit menu."""
        return self._commit(text, edit, merge=merge)

    def change_settings(self, changes: Mapping[str, object], merge: Hashable = None) -> bool:
        if all(self.settings.value(name) == value for name, value in changes.items()):
            return True
        text = f"Change {SETTINGS[next(iter(changes))].label}"
        return self._commit(text, None, changes, merge=merge)

    def apply_remedy(self, remedy: Remedy) -> bool:
        if remedy.rows is not None:
            self.select(remedy.rows(self.data))
            self.rows_pointed_out.emit()
            return True
        return self._commit(remedy.label, remedy.edit, remedy.settings)

    def load(
        self,
        text: str,
        data: Dataset,
        settings: Settings,
        view: View | None = None,
        source: Provenance = Provenance(),
        merge: Hashable = None,
        edition: Edition | None = None,
        pins: tuple[Settings, ...] | None = None,
    ) -> None:
        """Replace everything, as one undo step. Without a `view`, the canvas fits the data.

        Without an `edition`, the points are untitled work that exists nowhere else. Without
        `pins`, the pinned models stay.
        """
        self.interrupted.emit()
        step = _Step(self, text, merge)
        step.edits, step.view = [Replace(self.data)], self.view
        step.pins = None if pins is None else self.pins
        self.history.push(step)
        self._forget_large_data()
        self.edition = edition or Edition(Origin(), by_hand=True)
        self._become(data, settings, source, view or View(display=self.view.display))
        self.set_pins(self.pins if pins is None else pins)

    def _forget_large_data(self) -> None:
        """Undo then passes over it. The user was asked about any edits before they were replaced.

        Qt cannot take steps out of a history, so it is built again.
        """
        commands = map(self.history.command, range(self.history.count()))
        steps = [step for step in commands if isinstance(step, _Step)]
        loads = [
            (i, s.replaced.points.nbytes) for i, s in enumerate(steps) if s.replaced is not None
        ]
        kept, held, merge = steps.copy(), 0, steps[-1].merge
        for (start, _), (end, size) in reversed(list(pairwise(loads))):
            if size > _SMALL_BYTES:
                held += size
                if held > max(size, _KEPT_BYTES):
                    kept[start].setText(kept[end].text())
                    if kept[start].pins is None:
                        kept[start].pins = kept[end].pins
                    del kept[start + 1 : end + 1]
        if len(kept) < len(steps):
            kept = [step.copy() for step in kept]
            self.history.clear()
            for step in kept:
                self.history.push(step)
            kept[-1].merge = merge

    def set_view(self, view: View) -> None:
        if view != self.view:
            self.view = view
            self.view_changed.emit()

    def set_pins(self, pins: tuple[Settings, ...]) -> None:
        """Like the view, pinning is no undo step."""
        if pins != self.pins:
            self.pins = pins
            self.pins_changed.emit()

    def select(self, rows: Ints) -> None:
        """`rows` are ascending, without repeats."""
        if not np.array_equal(rows, self.selection):
            self.selection = rows
            self.selection_changed.emit()

    def choose_class(self, index: int) -> None:
        """Make this the class of new points, creating it if it is the next one."""
        count = len(self.data.classes)
        if index > count:
            self.message.emit(f"There is no class {index + 1} yet. Press {count + 1} to add one.")
        elif index < count or self.add_class():
            self.active_class = index
            self.active_class_changed.emit()

    def add_class(self) -> bool:
        try:
            classes = (*self.data.classes, new_class(self.data.classes))
        except InputError as error:
            self.message.emit(str(error))
            return False
        return self.edit(SetClasses(classes), "Add Class")

    def _commit(
        self,
        text: str,
        edit: Edit | None,
        changes: Mapping[str, object] | None = None,
        merge: Hashable = None,
    ) -> bool:
        step, data, source = _Step(self, text, merge), self.data, self.source
        try:
            settings = self.settings.changed(changes) if changes else self.settings
            if edit is not None:
                data, inverse = edit.apply(data)
                step.edits = [inverse]
                if source.model is not None:
                    model = None if len(data) else _renamed(source.model, data)
                    source = replace(source, model=model)
        except InputError as error:
            self.message.emit(str(error))
            return False
        if edit is not None and not _same_table(self.data, data):
            self.edition = Edition(self.edition.origin, by_hand=True)
        view = None
        if _plane_choice(data, settings) != _plane_choice(self.data, self.settings):
            step.view, view = self.view, replace(self.view, bounds=None)
        self.history.push(step)
        self._become(data, settings, source, view)
        return True

    def _become(
        self, data: Dataset, settings: Settings, source: Provenance, view: View | None
    ) -> None:
        # Row numbers lose their meaning when rows come or go.
        deselect = len(self.selection) > 0 and (view is not None or len(data) != len(self.data))
        self.data, self.settings, self.source = data, settings, source
        self.view = view or self.view
        self.active_class = max(0, min(self.active_class, len(data.classes) - 1))
        if deselect:
            self.selection = NO_ROWS
        self.changed.emit()
        if deselect:
            self.selection_changed.emit()
        if view is not None:
            self.view_changed.emit()
