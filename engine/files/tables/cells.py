"""What the text of one cell means: a number, a gap or a name."""

import unicodedata

from engine.core.typed_numbers import PADDING, PLAIN, parse_number

# "None", "null" and "-" are plausible class names, so they are gaps only among numbers.
NO_LABEL = frozenset(
    {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "<NA>", "NULL"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
NO_NUMBER = NO_LABEL | {"na", "NAN", "None", "none", "null", "-", "--", "–", "—", ".", "\\N"}
COMMENT_MARKS = ("#", "%", "//")


def is_number(cell: str) -> bool:
    return bool(PLAIN.fullmatch(cell)) or parse_number(cell) is not None


def is_word(cell: str) -> bool:
    """Whether the cell holds something that is neither a number nor a gap."""
    return cell.strip() not in NO_NUMBER and not is_number(cell)


def tidied(cell: str) -> str:
    """The cell less its padding, and with one spelling for what looks the same."""
    text = cell.strip().strip(PADDING).strip()
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\r\n", "\n")


def spreadsheet_safe(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    bare = text.lstrip("'")
    starts = bare.lstrip().startswith(("=", "+", "-", "@")) or bare.startswith(("\t", "\r"))
    return "'" + text if starts and bare not in ("+", "-") and not PLAIN.fullmatch(bare) else text


def escaped(name: str) -> str:
    """A name as we write it in a table: neither a formula nor a marker for a missing value."""
    bare = name.lstrip("'")
    return "'" + name if bare and bare in NO_LABEL else spreadsheet_safe(name)


def unescaped(cell: str) -> str:
    return cell[1:] if escaped(cell[1:]) == cell else cell
