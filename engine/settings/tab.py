"""How an inspector is declared."""

from dataclasses import dataclass

from msgspec import Struct


class Options(Struct, forbid_unknown_fields=True, frozen=True):
    """What a lesson may set in an inspector. Every step starts from the defaults."""


@dataclass(frozen=True)
class Tab:
    key: str
    title: str
    help: str
    options: type[Options] = Options
