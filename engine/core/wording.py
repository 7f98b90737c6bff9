"""Names, counts and lists as they appear in messages: short, however long the input."""

import re
from collections.abc import Sequence
from decimal import Decimal

_LONGEST_NAME = 40
MOST_LISTED = 12
_SUPERSCRIPTS = str.maketrans("23456", "²³⁴⁵⁶")


def quoted(text: str) -> str:
    shown = text if len(text) <= _LONGEST_NAME else text[:_LONGEST_NAME] + "…"
    return '"' + "".join(c if c.isprintable() else " " for c in shown) + '"'


def one_line(text: str) -> str:
    return " ".join(text.split())


def joined(items: Sequence[str], total: int) -> str:
    """The first few of `total` items, and a count of the rest."""
    shown = items[:MOST_LISTED]
    return ", ".join(shown) + (f" and {total - len(shown):,} more" if total > len(shown) else "")


def listed(names: Sequence[str]) -> str:
    return joined([quoted(name) for name in names[:MOST_LISTED]], len(names))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def sample_in_words(used: int, total: int, noun: str = "point") -> str:
    """“150 points”, or “a sample of 30 of the 150 points”."""
    return f"a sample of {used:,} of the " * (used < total) + counted(total, noun)


def sample_note(used: int, total: int) -> str:
    """A sentence for results that come from only some of the points. Empty if from all."""
    return f"From {sample_in_words(used, total)}." * (used < total)


def rounded_percent(share: float, decimals: int) -> str:
    """A half goes to the even digit, whatever the last bit. So accuracy and error add up to 100."""
    return format(Decimal(f"{share:.12f}"), f".{decimals}%")


def percent(share: float) -> str:
    """Never rounds to 0% or 100% unless it is so."""
    if share in (0, 1):
        return rounded_percent(share, 0)
    return rounded_percent(min(max(share, 0.001), 0.999), 1)


def share_of(part: str, whole: str, noun: str) -> str:
    """Of two printed numbers: “2 of the 3 votes”, but “the only vote”."""
    if whole == "1":
        return f"the only {noun}" if part == whole else f"{part} of the only {noun}"
    return f"{part} of the {whole} {noun}s"


def raised(base: str, power: int) -> str:
    return base + str(power).translate(_SUPERSCRIPTS)


def subscripted(letter: str, number: int) -> str:
    return letter + str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def without_flags(message: str) -> str:
    """For the window, where hints such as (--label) mean nothing."""
    return re.sub(r" \(--[^()]*\)", "", message)


def printable(text: str) -> str:
    """Spell out control characters, so that a name cannot break a line or steer the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
