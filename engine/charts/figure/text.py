"""Users' text made safe to write, given fonts, and broken into lines. Lengths are in points."""

import re
import textwrap
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from fontTools.ttLib import TTFont
from matplotlib.font_manager import FontEntry, FontProperties, findfont, fontManager, get_font
from matplotlib.textpath import text_to_path

from engine.core.jobs import checkpoint

_LINE_HEIGHT = 1.25
# The size of numbers, legends and captions, as a share of that of plain text.
SMALL = 0.88
# It comes with matplotlib, so figures look the same everywhere.
_MAIN_FAMILY = "DejaVu Sans"
_LONGEST = 1000
# Control characters, and the code points that XML forbids.
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def writable(text: str) -> str:
    return _UNWRITABLE.sub(" ", text[:_LONGEST])


def wrapped(text: str, size: float, width: float, most_lines: int = 3) -> str:
    """In lines no wider than `width`. What does not fit in `most_lines` gives way to "…"."""
    # matplotlib's own wrapping knows only the page's edge, and cannot break Chinese.
    text = writable(text)
    lines, letters = [text], len(text)
    while letters > 2 and (widest := extent("\n".join(lines), size)[0]) > width:
        letters = max(2, min(letters - 1, int(letters * width / widest * 1.05)))
        lines = textwrap.wrap(text, letters)
        if len(lines) > most_lines:
            lines[most_lines - 1 :] = [" ".join(lines[most_lines - 1 :])[: letters - 1] + "…"]
    return "\n".join(lines)


def extent(text: str, size: float) -> tuple[float, float]:
    """The width and the height."""
    widths = [_width(line, FontProperties(size=1)) for line in text.splitlines()]
    return max(widths, default=0) * size, len(widths) * _LINE_HEIGHT * size


@lru_cache(maxsize=4096)
def _width(line: str, font: FontProperties) -> float:
    checkpoint()
    return text_to_path.get_text_width_height_descent(line, font, ismath=False)[0]


class Fonts(NamedTuple):
    """`are_truetype` says that PDF can hold them all as TrueType, which publishers ask for."""

    families: tuple[str, ...]
    are_truetype: bool


def fonts_for(texts: Iterable[str]) -> Fonts:
    return _covering(frozenset(char for text in texts for char in text if not char.isspace()))


@lru_cache(maxsize=32)
def _covering(characters: frozenset[str]) -> Fonts:
    families, are_truetype = [_MAIN_FAMILY], True
    missing = characters - _shown(_MAIN_FAMILY, characters)
    for family in _fallbacks() if missing else ():
        if shown := _shown(family, missing):
            families.append(family)
            are_truetype &= _is_truetype(family)
            if not (missing := missing - shown):
                break
    return Fonts(tuple(families), are_truetype)


def _file(family: str) -> str:
    return findfont(FontProperties(family=[family]), fallback_to_default=False)


def _shown(family: str, characters: frozenset[str]) -> frozenset[str]:
    checkpoint()
    # matplotlib's list of fonts may name a file that has since gone or been damaged.
    with suppress(OSError, RuntimeError, ValueError):
        font = get_font(_file(family))
        return frozenset(char for char in characters if font.get_char_index(ord(char)))
    return frozenset()


def _is_truetype(family: str) -> bool:
    with TTFont(_file(family), fontNumber=0, lazy=True) as font:
        return "glyf" in font


def _fallbacks() -> list[str]:
    """Upright families of normal weight: plain TrueType files first, and sans-serif first."""

    def rank(entry: FontEntry) -> tuple[bool, bool, bool, str]:
        is_ttf = Path(entry.fname).suffix.lower() == ".ttf"
        return not is_ttf, "Sans" not in entry.name, "Mono" in entry.name, entry.name

    plain = [
        entry
        for entry in fontManager.ttflist
        # The last-resort font answers for every character, with a box.
        if entry.style == "normal" and entry.weight == 400 and "Last Resort" not in entry.name
    ]
    return list(dict.fromkeys(entry.name for entry in sorted(plain, key=rank)))
