"""A piece of work: what it holds, where it came from, and whether it has changed."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QUndoStack

from engine.charts.scene import View
from engine.data.dataset import Dataset
from engine.data.notices import Notice
from engine.model.model import Model
from engine.settings.settings import Settings

if TYPE_CHECKING:
    from engine.data.recipe import Recipe

Pins = tuple[Settings, ...]


@dataclass(frozen=True)
class Provenance:
    """Where the data came from.

    `notices` say what reading it left out. An opened `model` is shown in place of a trained one
    for as long as there are no points. `note` is what the user wrote about them.
    """

    recipe: "Recipe | None" = None
    model: Model | None = None
    notices: tuple[Notice, ...] = ()
    credit: str = ""
    note: str = ""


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
    pins: Pins
    view: View
    active_class: int
    history: QUndoStack

    @property
    def fingerprint(self) -> Fingerprint:
        data = self.data
        return Fingerprint(self.edition, (data.classes, data.order_known, self.settings, self.pins))
