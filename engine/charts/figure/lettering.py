"""Users' text made safe to write, measured, and broken into lines. Lengths are in points."""

import re
import textwrap
from dataclasses import dataclass, field

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from engine.core.jobs import checkpoint

LINE_HEIGHT = 1.3
_LONGEST = 1000
# Control characters, and the code points that XML forbids.
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def writable(text: str) -> str:
    return _UNWRITABLE.sub(" ", text[:_LONGEST])


@dataclass(frozen=True)
class Ruler:
    """Measures text in the figure's fonts."""

    _widths: dict[str, float] = field(default_factory=dict)

    def width(self, line: str, size: float) -> float:
        if line not in self._widths:
            checkpoint()
            font = FontProperties(size=1)
            self._widths[line] = text_to_path.get_text_width_height_descent(line, font, False)[0]
        return self._widths[line] * size

    def widest(self, lines: list[str], size: float) -> float:
        return max((self.width(line, size) for line in lines), default=0.0)

    def wrap(self, text: str, size: float, width: float, most_lines: int = 3) -> list[str]:
        """Lines no wider than `width`. What does not fit in `most_lines` gives way to "…"."""
        text = writable(text)
        lines = [text] if text else []
        letters = len(text)
        while letters > 2 and (widest := self.widest(lines, size)) > width:
            letters = max(2, min(letters - 1, int(letters * width / widest * 1.05)))
            lines = textwrap.wrap(text, letters)
            if len(lines) > most_lines:
                lines[most_lines - 1 :] = [" ".join(lines[most_lines - 1 :])[: letters - 1] + "…"]
        return lines
