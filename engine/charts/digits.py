"""The numbers along an axis."""

import math
import re

# Each position, with its label.
Ticks = dict[float, str]
_ALWAYS_PLAIN = 7  # characters


def number(value: float, resolution: float) -> str:
    """Just enough digits to tell values apart that differ by `resolution`."""
    if abs(value) < resolution / 2:
        return "0"
    power = math.floor(math.log10(resolution) + 1e-9)
    plain = f"{value:.{max(0, -power)}f}"
    if len(plain) <= _ALWAYS_PLAIN:
        return plain.replace("-", "−")
    digits = max(0, math.floor(math.log10(abs(value)) + 1e-9) - power)
    return tidied(min(plain, f"{value:.{digits}e}", key=len))


def tidied(text: str) -> str:
    """A formatted number with true minus signs, and no padding in its exponent."""
    return re.sub(r"e\+?(-?)0?", r"e\1", text).replace("-", "−")
