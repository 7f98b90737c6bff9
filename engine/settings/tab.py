"""How an inspector is declared."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

from msgspec import Struct, structs


class Options(Struct, forbid_unknown_fields=True, frozen=True):
    """What a lesson may set in an inspector. Every step starts from the defaults."""

    def changed(self, changes: Mapping[str, Any]) -> Self:
        return structs.replace(self, **changes)

    def with_known(self, given: Mapping[str, Any]) -> Self:
        """Names that are not its own are ignored."""
        return self.changed({name: given[name] for name in self.__struct_fields__ if name in given})


@dataclass(frozen=True)
class Tab:
    """`show` names the function that fills it, as `engine.insight.panel` describes.

    That is "file.function" in the family's folder, or "package.file:function" for a general tab.
    It is asked again whenever what the tab `follows` moves on the canvas. `readings` names all
    that a lesson can read from it, with `_N` at the end for a number counted from 0.

    The tabs whose keys are in `joined_by` become pages under this one's title. Its own page is then
    named `page_title`.
    """

    key: str
    title: str
    help: str
    options: type[Options] = Options
    show: str = ""
    follows: Literal["nothing", "probe", "mouse"] = "nothing"
    readings: tuple[str, ...] = ()
    joined_by: tuple[str, ...] = ()
    page_title: str = ""
