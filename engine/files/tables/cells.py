"""What the text of one cell means: a number, a gap or a name."""

import re
import unicodedata
from typing import NamedTuple

# "None", "null" and "-" are plausible class names, so they are gaps only among numbers.
NO_LABEL = frozenset(
    {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "<NA>", "NULL"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
NO_NUMBER = NO_LABEL | {"na", "NAN", "None", "none", "null", "-", "--", "–", "—", ".", "\\N"}
COMMENT_MARKS = ("#", "%", "//")

_PLAIN = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)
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
_PADDING = " \0\ufeff\u200b\x1a"


class Number(NamedTuple):
    """`mark` is the decimal mark that the spelling implies, if any.

    A spelling such as 1,234 is `ambiguous`: `value` takes the mark for a decimal one.
    """

    value: float
    mark: str = ""
    ambiguous: bool = False


def parse_number(cell: str) -> Number | None:
    text = cell.strip()
    if _PLAIN.fullmatch(text):
        return Number(float(text), "." if "." in text else "", bool(_EITHER_WAY.fullmatch(text)))
    text = text.strip(_PADDING)
    if _INFINITE.fullmatch(text):
        return Number(float(text))
    return _parse_formatted(text) if _NUMBER_LIKE.fullmatch(text) else None


def _parse_formatted(text: str) -> Number | None:
    """Read a number as a spreadsheet displays it."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    if negative := _NEGATIVE.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    text = _CURRENCY.sub(r"\1", text)
    percent = "e-2" if text.endswith("%") else ""
    text = text.removesuffix("%").rstrip()
    if _EITHER_WAY.fullmatch(text):
        return Number(float(text.replace(",", ".") + percent), text[-4], not percent)
    for mark, spelling in _SPELLINGS.items():
        if match := spelling.fullmatch(text):
            sign, whole, fraction, exponent = match.groups("")
            if whole or fraction:
                digits = re.sub(r"\D", "", whole)
                implied = mark if "." in text or "," in text else ""
                return Number(float(f"{sign}{digits}.{fraction}{exponent or percent}"), implied)
    return None


def is_number(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell)) or parse_number(cell) is not None


def is_word(cell: str) -> bool:
    """Whether the cell holds something that is neither a number nor a gap."""
    return cell.strip() not in NO_NUMBER and not is_number(cell)


def tidied(cell: str) -> str:
    """The cell less its padding, and with one spelling for what looks the same."""
    text = cell.strip().strip(_PADDING).strip()
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\r\n", "\n")


def spreadsheet_safe(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    bare = text.lstrip("'")
    starts = bare.lstrip().startswith(("=", "+", "-", "@")) or bare.startswith(("\t", "\r"))
    return "'" + text if starts and bare not in ("+", "-") and not _PLAIN.fullmatch(bare) else text


def escaped(name: str) -> str:
    """A name as we write it in a table: neither a formula nor a marker for a missing value."""
    bare = name.lstrip("'")
    return "'" + name if bare and bare in NO_LABEL else spreadsheet_safe(name)


def unescaped(cell: str) -> str:
    return cell[1:] if escaped(cell[1:]) == cell else cell
