"""The numbers along an axis."""

import math
import re
from functools import lru_cache

# Each position, with its label.
Ticks = dict[float, str]


@lru_cache(maxsize=256)
def number(value: float, resolution: float) -> str:
    """Just enough digits to tell values apart that differ by `resolution`."""
    if abs(value) < resolution / 2:
        return "0"
    power = math.floor(math.log10(resolution) + 1e-9)
    digits = max(0, math.floor(math.log10(abs(value)) + 1e-9) - power)
    plain = f"{value:.{max(0, -power)}f}"
    shorter = min(plain, f"{value:.{digits}e}", key=lambda text: max(len(text), 7))
    return tidied(shorter)


def tidied(text: str) -> str:
    """A formatted number with true minus signs, and no padding in its exponent."""
    return re.sub(r"e\+?(-?)0?", r"e\1", text).replace("-", "−")
