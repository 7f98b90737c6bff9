"""Two ways to write mathematics: as plain text, and as LaTeX that ziamath also typesets."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from engine.core.wording import raised

# ziamath knows no escapes inside \text, so these are written between two of them, as mathematics.
_LATEX_SYMBOLS = {
    **{symbol: "\\" + symbol for symbol in "_&%#${}"},
    **{symbol: f"{{{symbol}}}" for symbol in "<>|"},
    "\\": r"{\backslash}",
    "^": r"{\wedge}",
    "~": r"{\sim}",
}
_LATEX_SYMBOL = re.compile("([" + re.escape("".join(_LATEX_SYMBOLS)) + "])")


@dataclass(frozen=True)
class Notation:
    name: Callable[[str], str]
    number: Callable[[str], str]
    power: Callable[[str, int], str]
    times: str
    more: str


def _latex_name(name: str) -> str:
    pieces = filter(None, _LATEX_SYMBOL.split(name))
    return "{" + "".join(_LATEX_SYMBOLS.get(piece, rf"\text{{{piece}}}") for piece in pieces) + "}"


def _latex_number(digits: str) -> str:
    mantissa, _, exponent = digits.partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else digits


TEXT = Notation(
    name=str,
    number=str,
    power=raised,
    times="·",
    more="…",
)

LATEX = Notation(
    name=_latex_name,
    number=_latex_number,
    power=lambda base, power: f"{base}^{{{power}}}",
    times=r" \cdot ",
    more=r"\ldots",
)
