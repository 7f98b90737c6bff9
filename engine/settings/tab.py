"""How an inspector is declared."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct


class Options(Struct, forbid_unknown_fields=True, frozen=True):
    """What a lesson may set in an inspector. Every step starts from the defaults."""


@dataclass(frozen=True)
class Tab:
    """`show` names the function that fills it, as `engine.insight.panel` describes.

    It is asked again whenever what the tab `follows` moves on the canvas.
    """

    key: str
    title: str
    help: str
    options: type[Options] = Options
    show: str = ""
    follows: Literal["nothing", "probe", "mouse"] = "nothing"
