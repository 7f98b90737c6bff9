"""How much of the window is on offer. A lesson narrows it to what it has introduced."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from engine.data.notices import Notice


@dataclass(frozen=True)
class Scope:
    """None means all. `values` narrows the choices of the settings that it names.

    `withheld` are settings, layers, "score" and "inspector", while they would give an answer away.
    A step with a task or a question `is_exercise`.
    """

    controls: frozenset[str] | None = None
    tabs: frozenset[str] | None = None
    values: Mapping[str, frozenset[str]] = field(default_factory=dict)
    withheld: frozenset[str] = frozenset()
    is_exercise: bool = False

    def has_control(self, name: str) -> bool:
        return name not in self.withheld and (self.controls is None or name in self.controls)

    def has_value(self, name: str, value: object) -> bool:
        return name not in self.values or value in self.values[name]

    def has_tab(self, key: str) -> bool:
        return self.tabs is None or key in self.tabs

    def vetted(self, notice: Notice) -> Notice:
        """During an exercise, a remedy would either do it for the student or lead away from it."""
        return replace(notice, remedy=None, other_remedy=None) if self.is_exercise else notice
