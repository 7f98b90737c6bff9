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
    """The strings with `%s` in them are templates."""

    name: Callable[[str], str]
    number: Callable[[str], str]
    power: Callable[[str, int], str]
    times: str
    more: str
    log_ratio: str
    at_most: str
    neighbours: str
    weights: dict[bool, str]
    distances: dict[str, str]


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
    log_ratio="log(P(%s) / P(%s))",
    at_most="logit P(%s ≤ %s)",
    neighbours="P(c) = Σ wᵢ·[yᵢ = c] / Σ wᵢ, summed over the %s nearest points",
    weights={False: "wᵢ = 1", True: "wᵢ = 1 / dᵢ"},
    distances={
        "euclidean": "dᵢ = √(Σⱼ (zⱼ - zᵢⱼ)²)",
        "manhattan": "dᵢ = Σⱼ |zⱼ - zᵢⱼ|",
        "chebyshev": "dᵢ = maxⱼ |zⱼ - zᵢⱼ|",
    },
)

LATEX = Notation(
    name=_latex_name,
    number=_latex_number,
    power=lambda base, power: f"{base}^{{{power}}}",
    times=r" \cdot ",
    more=r"\ldots",
    log_ratio=r"\log \frac{P(%s)}{P(%s)}",
    at_most=r"\operatorname{logit}\, P(%s \le %s)",
    neighbours=(
        r"P(c) = \frac{\sum_i w_i \, [y_i = c]}{\sum_i w_i}"
        r" \quad \text{over the %s nearest points}"
    ),
    weights={False: "w_i = 1", True: "w_i = 1 / d_i"},
    distances={
        "euclidean": r"d_i = \sqrt{\sum_j (z_j - z_{ij})^2}",
        "manhattan": r"d_i = \sum_j |z_j - z_{ij}|",
        "chebyshev": r"d_i = \max_j |z_j - z_{ij}|",
    },
)
