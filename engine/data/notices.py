"""Things that the user should know about a result, each with its remedy if there is one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from engine.core.arrays import Ints
from engine.data.dataset import Dataset
from engine.data.edits import Edit


@dataclass(frozen=True)
class Remedy:
    """A button's text, and the settings that it changes, its edit, or the rows that it selects."""

    label: str
    settings: Mapping[str, object] = field(default_factory=dict)
    edit: Edit | None = None
    rows: Callable[[Dataset], Ints] | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Notice:
    """`kind` is a short stable word for code and lessons; `text` is for people."""

    kind: str
    text: str
    remedy: Remedy | None = None
    other_remedy: Remedy | None = None
