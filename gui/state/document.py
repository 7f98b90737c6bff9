"""The only mutable state: what the user made and chose, with its undo history."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoGroup, QUndoStack

from engine.charts.scene import View
from engine.core.arrays import Ints
from engine.core.errors import InputError
from engine.data.dataset import Dataset, empty_dataset
from engine.data.edits import Batch, Edit, Replace, SetClasses
from engine.data.notices import Remedy
from engine.data.styles import new_class
from engine.features.column_choice import following, plane_columns
from engine.features.plane import BLANK_BOUNDS
from engine.model.model import Model
from engine.settings.registry import FAMILIES
from engine.settings.scope import Scope
from engine.settings.settings import SETTINGS, Settings
from gui.state.history import OtherSide, UndoStep, forget_large_data
from gui.state.work import Edition, Origin, Pins, Provenance, Work

NO_ROWS: Ints = np.empty(0, np.intp)
_ABOUT_COLUMNS = "columns-unused", "label-guessed", "rows-skipped"
FIXED_CLASSES = (
    "An opened model's classes can only be renamed or recoloured. Add points to train anew."
)


def _same_table(old: Dataset, new: Dataset) -> bool:
    """True if only the classes' colours or order, or classes without points, have changed."""
    if (len(old), old.features, old.label_name) != (len(new), new.features, new.label_name):
        return False
    names = new.class_names
    places = np.array([names.index(name) if name in names else -1 for name in old.class_names])
    same_points = old.points is new.points or np.array_equal(old.points, new.points, old.fills)
    return same_points and old.table is new.table and np.array_equal(places[old.labels], new.labels)


def _renamed(model: Model, data: Dataset) -> Model:
    """An opened model follows a new name or colour. Any other change would take training."""
    pairs = zip(model.classes, data.classes, strict=False)
    if len(model.classes) != len(data.classes) or sum(old != new for old, new in pairs) > 1:
        raise InputError(FIXED_CLASSES)
    renamed = replace(model, features=data.features, variables=data.variables)
    return replace(renamed, classes=data.classes, label_name=data.label_name)


def _plane_choice(data: Dataset, settings: Settings) -> tuple[object, ...]:
    """When this changes, the axes mean something else, and the old view means nothing."""
    encoding = data.encoding
    if len(encoding.names) > 2 and settings.plane != "columns":
        return len(data.features), settings.plane, settings.scale
    return plane_columns(settings, encoding)


class Document(QObject):
    """Change it through its methods. Those that can be refused say why through `message`.

    Changes in a row with an equal `merge` key are one undo step.
    """

    changed = Signal()  # the data, the settings or the source
    setup_changed = Signal()  # as `changed`, but not for the points alone
    view_changed = Signal()
    pins_changed = Signal()
    selection_changed = Signal()
    rows_pointed_out = Signal()  # the selection is something to look at
    active_class_changed = Signal()
    interrupted = Signal()  # by undo, redo or new data: a drag under way must end
    resumed = Signal()  # the work that was set aside is back
    glimpsed = Signal(bool)  # that work is about to be shown for a moment, or is hidden again
    code_wanted = Signal(str)  # the user must first choose the code for this algorithm
    message = Signal(str)

    def __init__(self, settings: Settings = Settings(), parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.data = empty_dataset()
        self.settings = settings
        self.source = Provenance()
        self.edition = Edition(Origin())
        self.pins: Pins = ()
        self.scope = Scope()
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

    def choose_algorithm(self, name: str) -> None:
        """As the user does, from a list."""
        if FAMILIES[name].code_setting() is None:
            self.change_settings({"algorithm": name})
        else:
            self.code_wanted.emit(name)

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
        pins: Pins | None = None,
    ) -> None:
        """Replace everything, as one undo step. Without a `view`, the canvas fits the data.

        Without an `edition`, the points are untitled work that exists nowhere else. Without
        `pins`, the pinned models stay.
        """
        self.interrupted.emit()
        old_pins = None if pins is None else self.pins
        self._push(text, merge, [Replace(self.data)], self.view, old_pins)
        forget_large_data(self.history)
        self.edition = edition or Edition(Origin(), by_hand=True)
        self._become(data, settings, source, view or View(display=self.view.display))
        self.set_pins(self.pins if pins is None else pins)

    def set_note(self, note: str) -> None:
        if note != self.source.note:
            self._push("Edit Note", None, [], None)
            self.edition = Edition(self.edition.origin, by_hand=True)
            self._become(self.data, self.settings, replace(self.source, note=note), None)

    def set_view(self, view: View) -> None:
        if view != self.view:
            self.view = view
            self.view_changed.emit()

    def set_scope(self, scope: Scope) -> None:
        if scope != self.scope:
            self.scope = scope
            self.setup_changed.emit()

    def set_pins(self, pins: Pins) -> None:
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
        data, source, inverses = self.data, self.source, []
        try:
            settings = self.settings.changed(changes) if changes else self.settings
            if edit is not None:
                data, inverse = edit.apply(data)
                inverses, settings = [inverse], following(settings, self.data, data)
                if source.model is not None:
                    model = None if len(data) else _renamed(source.model, data)
                    source = replace(source, model=model)
        except InputError as error:
            self.message.emit(str(error))
            return False
        has_new_axes = _plane_choice(data, settings) != _plane_choice(self.data, self.settings)
        has_new_axes |= data.table is not self.data.table
        self._push(text, merge, inverses, self.view if has_new_axes else None)
        if data.table is not self.data.table:
            forget_large_data(self.history)
            kept = (n for n in source.notices if n.kind not in _ABOUT_COLUMNS)
            source = replace(source, notices=tuple(kept), recipe=None)
        if edit is not None and not _same_table(self.data, data):
            self.edition = Edition(self.edition.origin, by_hand=True)
        view = replace(self.view, bounds=None) if has_new_axes else None
        self._become(data, settings, source, view)
        return True

    def _push(
        self,
        text: str,
        merge: Hashable,
        edits: list[Edit],
        view: View | None,
        pins: Pins | None = None,
    ) -> None:
        before = OtherSide(edits, self.settings, self.source, self.edition, view, pins)
        self.history.push(UndoStep(text, merge, before, self._cross))

    def _cross(self, to: OtherSide) -> OtherSide:
        """Undo or redo a step, and return the way back."""
        data, inverse = Batch(tuple(to.edits)).apply(self.data)
        view, pins = to.view and self.view, None if to.pins is None else self.pins
        back = OtherSide([inverse], self.settings, self.source, self.edition, view, pins)
        self.edition = to.edition
        self.interrupted.emit()
        self._become(data, to.settings, to.source, to.view)
        self.set_pins(self.pins if to.pins is None else to.pins)
        return back

    @property
    def _setup(self) -> tuple[object, ...]:
        data = self.data
        columns = data.encoding, data.label_name, data.table
        return self.settings, id(self.source), data.classes, columns

    def _become(
        self, data: Dataset, settings: Settings, source: Provenance, view: View | None
    ) -> None:
        # Row numbers lose their meaning when rows come or go.
        deselect = len(self.selection) > 0 and (view is not None or len(data) != len(self.data))
        before = self._setup
        self.data, self.settings, self.source = data, settings, source
        self.view = view or self.view
        self.active_class = max(0, min(self.active_class, len(data.classes) - 1))
        if deselect:
            self.selection = NO_ROWS
        self.changed.emit()
        if self._setup != before:
            self.setup_changed.emit()
        if deselect:
            self.selection_changed.emit()
        if view is not None:
            self.view_changed.emit()
