"""How the user last exported a figure."""

from contextlib import suppress
from dataclasses import dataclass

import msgspec
from PySide6.QtCore import QSettings

from engine.charts.export import FORMATS, FigureOptions
from engine.core.errors import InputError

# How many of each make an inch. For pixels, that is the resolution.
UNITS: dict[str, float | None] = {"in": 1.0, "cm": 2.54, "px": None}
_KEY = "figure/choices"


@dataclass(frozen=True)
class FigureChoices:
    options: FigureOptions = FigureOptions()
    suffix: str = ".png"
    unit: str = "in"

    def remember(self) -> None:
        QSettings().setValue(_KEY, msgspec.json.encode(self).decode())


def remembered_choices() -> FigureChoices:
    """Settings that are missing or damaged give way to the defaults."""
    with suppress(msgspec.DecodeError, InputError):
        choices = msgspec.json.decode(str(QSettings().value(_KEY, "")), type=FigureChoices)
        if choices.suffix in FORMATS and choices.unit in UNITS:
            return choices
    return FigureChoices()
