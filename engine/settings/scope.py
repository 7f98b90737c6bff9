"""How much of the window is on offer. A lesson narrows it to what it has introduced."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from engine.data.notices import Notice, Remedy
from engine.settings.settings import Settings


@dataclass(frozen=True)
class Scope:
    """None means all. `values` narrows the choices of the settings that it names.

    `withheld` are settings, layers, "score" and "inspector", while they would give an answer away.
    `task_controls` are the settings that a task or a question leaves to the student.
    """

    controls: frozenset[str] | None = None
    tabs: frozenset[str] | None = None
    values: Mapping[str, frozenset[str]] = field(default_factory=dict)
    withheld: frozenset[str] = frozenset()
    task_controls: frozenset[str] | None = None

    def has_control(self, name: str) -> bool:
        return name not in self.withheld and (self.controls is None or name in self.controls)

    def has_value(self, name: str, value: object) -> bool:
        return name not in self.values or value in self.values[name]

    def has_tab(self, key: str) -> bool:
        return self.tabs is None or key in self.tabs

    def vetted(self, notice: Notice, settings: Settings) -> Notice:
        """Without remedies that do what a task's controls cannot undo, or that hide one of them."""
        if (controls := self.task_controls) is None:
            return notice

        def if_safe(remedy: Remedy | None) -> Remedy | None:
            if remedy is None or remedy.edit or not remedy.settings.keys() <= controls:
                return None
            after = settings.changed(remedy.settings)
            stay = all(after.applies(name) for name in controls if settings.applies(name))
            is_offered = all(self.has_value(*change) for change in remedy.settings.items())
            return remedy if stay and is_offered else None

        return replace(
            notice, remedy=if_safe(notice.remedy), other_remedy=if_safe(notice.other_remedy)
        )
