"""The steps of the undo history, and its limit on memory."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.charts.scene import View
from engine.data.dataset import Dataset
from engine.data.edits import Batch, Edit, Move, Replace
from engine.settings.settings import Settings
from gui.state.work import Edition, Pins, Provenance

# Undo keeps every small data set that was replaced, and the newest large ones that fit in this.
_SMALL_BYTES, _KEPT_BYTES = 1 << 20, 32 << 20


@dataclass
class OtherSide:
    """How things were before a change or, once it is undone, after it. None leaves a part alone."""

    edits: list[Edit]
    settings: Settings
    source: Provenance
    edition: Edition
    view: View | None
    pins: Pins | None

    @property
    def replaced(self) -> Dataset | None:
        """For a load that has not been undone: the data that it took the place of."""
        edits = self.edits
        while edits and isinstance(edits[0], Batch):
            edits = list(edits[0].edits)
        return edits[0].data if edits and isinstance(edits[0], Replace) else None


class UndoStep(QUndoCommand):
    """Undo and redo both `cross` to the other side of one change, and get the way back."""

    def __init__(
        self, text: str, merge: Hashable, side: OtherSide, cross: Callable[[OtherSide], OtherSide]
    ) -> None:
        super().__init__(text)
        self.merge, self.side, self.cross = merge, side, cross
        self._already_made = True

    def id(self) -> int:
        return -1 if self.merge is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, UndoStep) or other.merge != self.merge:
            return False
        side = self.side
        side.view = side.view or other.side.view
        # Undoing the first move of a drag undoes them all.
        if not (side.edits and isinstance(side.edits[0], Move | Replace)):
            side.edits = other.side.edits + side.edits
        return True

    def undo(self) -> None:
        self.side = self.cross(self.side)

    def redo(self) -> None:
        if not self._already_made:
            self.undo()
        self._already_made = False


def forget_large_data(history: QUndoStack) -> None:
    """Undo then passes over it. The user was asked about any edits before they were replaced.

    Qt cannot take steps out of a history, so it is built again.
    """
    steps = [
        step for step in map(history.command, range(history.count())) if isinstance(step, UndoStep)
    ]
    replaced = (step.side.replaced for step in steps)
    loads = [(i, 8 * data.cell_count) for i, data in enumerate(replaced) if data is not None]
    kept, held, merge = steps.copy(), 0, steps[-1].merge
    for (start, _), (end, size) in reversed(list(pairwise(loads))):
        if size > _SMALL_BYTES:
            held += size
            if held > max(size, _KEPT_BYTES):
                kept[start].setText(kept[end].text())
                if kept[start].side.pins is None:
                    kept[start].side.pins = kept[end].side.pins
                del kept[start + 1 : end + 1]
    if len(kept) < len(steps):
        kept = [UndoStep(step.text(), None, step.side, step.cross) for step in kept]
        history.clear()
        for step in kept:
            history.push(step)
        kept[-1].merge = merge
