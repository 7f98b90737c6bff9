"""Numbers as people type them. The locale plays no part: 3.5 and 3,5 are alike everywhere."""

import re
import unicodedata
from typing import NamedTuple

from engine.core.errors import InputError
from engine.core.wording import quoted

PLAIN = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_SPELLINGS = {
    mark: re.compile(
        rf"([+-]?)(\d*|[1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})"
        rf"(?:[{mark}](\d+))?([eE][+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_NEGATIVE = re.compile(r"\(([^-]+)\)|([^-]+)-")
_CURRENCY = re.compile(r"^([+-]?)[$€£¥₹] ?| ?[$€£¥₹]$")
_NUMBER_LIKE = re.compile(r"[\d\s.,'’+\-−–()%$€£¥₹eE．，－]{1,400}")
_INFINITE = re.compile(r"[+-]?(?:inf|infinity)", re.IGNORECASE)
PADDING = " \0\ufeff\u200b\x1a"


class ParsedNumber(NamedTuple):
    """`mark` is the decimal mark that the spelling implies, if any.

    A spelling such as 1,234 is `ambiguous`: `value` takes the mark for a decimal one.
    """

    value: float
    mark: str = ""
    ambiguous: bool = False


def parse_number(cell: str) -> ParsedNumber | None:
    text = cell.strip()
    if PLAIN.fullmatch(text):
        return ParsedNumber(
            float(text), "." if "." in text else "", bool(_EITHER_WAY.fullmatch(text))
        )
    text = text.strip(PADDING)
    if _INFINITE.fullmatch(text):
        return ParsedNumber(float(text))
    return _parse_formatted(text) if _NUMBER_LIKE.fullmatch(text) else None


def _parse_formatted(text: str) -> ParsedNumber | None:
    """Read a number as a spreadsheet displays it."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    if negative := _NEGATIVE.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    text = _CURRENCY.sub(r"\1", text)
    percent = "e-2" if text.endswith("%") else ""
    text = text.removesuffix("%").rstrip()
    if _EITHER_WAY.fullmatch(text):
        return ParsedNumber(float(text.replace(",", ".") + percent), text[-4], not percent)
    for mark, spelling in _SPELLINGS.items():
        if match := spelling.fullmatch(text):
            sign, whole, fraction, exponent = match.groups("")
            if whole or fraction:
                digits = re.sub(r"\D", "", whole)
                implied = mark if "." in text or "," in text else ""
                return ParsedNumber(
                    float(f"{sign}{digits}.{fraction}{exponent or percent}"), implied
                )
    return None


def typed_number(text: str, whole: bool = False) -> float:
    """An int if `whole`. A spelling that could mean two numbers, such as 1,500, is refused.

    The program shows numbers with a point, so 1.500 is in doubt only for a whole number.
    """
    text = text.strip()
    number = parse_number(text.removesuffix(","))
    if number is None:
        raise InputError(f"{quoted(text)} is not a number.")
    if number.ambiguous and (whole or number.mark == ","):
        large = f"{number.value * 1000:.0f}"
        options = (
            large if whole and not number.value.is_integer() else f"{number.value:g} or {large}"
        )
        raise InputError(f"{quoted(text)} is ambiguous. Type {options}.")
    if whole and not number.value.is_integer():
        raise InputError(f"{quoted(text)} is not a whole number.")
    return int(number.value) if whole else number.value
