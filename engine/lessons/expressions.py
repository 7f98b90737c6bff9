"""A lesson's only logic: comparisons of measures, and sentences with measures in them.

Both are matched against a fixed pattern. Nothing in a file is ever evaluated.
"""

import math
import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from engine.core.errors import InputError
from engine.core.wording import percent
from engine.insight.sheet import NOTHING, figure
from engine.lessons.text import RichText
from engine.lessons.work import Value, Values

_SIGNS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}
_ROUNDS_TO = "~"
_NAME = r"[A-Za-z_][\w.]*"
_CONDITION = re.compile(
    rf"\s*(?P<name>{_NAME})\s*(?P<sign>{'|'.join(_SIGNS)}|{_ROUNDS_TO})\s*(?:"
    r"(?P<number>[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,3})?)(?P<percent>%?)"
    rf"|(?P<truth>true|false)|(?P<quote>['\"])(?P<word>.*)(?P=quote)|(?P<other>{_NAME}))\s*"
)
_BLANK = re.compile(rf"\{{({_NAME})(%?)\}}")


@dataclass(frozen=True)
class Condition:
    """The measure `name` against a `constant`, or against the measure `other`.

    With the sign ~, it may be off by `slack`: half of the constant's last digit.
    """

    text: str
    name: str
    sign: str
    constant: Value = None
    other: str | None = None
    slack: float = 0.0

    @property
    def names(self) -> set[str]:
        return {self.name, self.other or self.name}

    def holds(self, values: Values) -> bool:
        """A missing value meets no condition, and a word is neither more nor less than anything."""
        left, right = values[self.name], values[self.other] if self.other else self.constant
        has_word = isinstance(left, str) or isinstance(right, str)
        if left is None or right is None or (has_word and self.sign not in ("==", "!=")):
            return False
        if self.sign == _ROUNDS_TO:
            return is_within(float(left), float(right), self.slack)
        return bool(_SIGNS[self.sign](left, right))


def is_within(value: float, goal: float, tolerance: float) -> bool:
    """The limits count, whatever their binary fractions."""
    return math.isfinite(goal) and abs(value - goal) <= tolerance + 1e-9 * abs(goal)


def unmet(conditions: Iterable[Condition], values: Values) -> str:
    """The first that fails and its value, for the lesson's writer. Empty if they all hold."""
    for each in conditions:
        if not each.holds(values):
            found = {name: values[name] for name in sorted(each.names)}
            parts = [
                f"{name} has no value here"
                if value is None
                else f"{name} is {figure(value, 5) if isinstance(value, float) else shown(value)}"
                for name, value in found.items()
            ]
            return f"“{each.text}”: {' and '.join(parts)}"
    return ""


@dataclass(frozen=True)
class Hint:
    when: tuple[Condition, ...]
    text: RichText


def first_hint(hints: Iterable[Hint], values: Values) -> RichText:
    return next(
        (filled_text(h.text, values) for h in hints if not unmet(h.when, values)), RichText()
    )


def parse_condition(text: str) -> Condition:
    found = _CONDITION.fullmatch(text)
    if found is None:
        raise InputError(
            f"“{text}” is not a condition. Write a measure, one of {' '.join(_SIGNS)} ~, and then "
            "a number, true, false, a 'word' or another measure."
        )
    name, sign = found["name"], found["sign"]
    if found["number"]:
        number = Decimal(found["number"]).scaleb(-2 if found["percent"] else 0)
        slack = Decimal(5).scaleb(int(number.as_tuple().exponent) - 1)
        return Condition(text, name, sign, float(number), slack=float(slack))
    if sign == _ROUNDS_TO:
        raise InputError(f"In “{text}”, ~ needs a number after it.")
    if found["other"]:
        return Condition(text, name, sign, other=found["other"])
    if sign not in ("==", "!="):
        raise InputError(f"In “{text}”, only == and != can compare with a word.")
    return Condition(
        text, name, sign, found["truth"] == "true" if found["truth"] else found["word"]
    )


def names_in(sentence: str) -> set[str]:
    return {name for name, _ in _BLANK.findall(sentence)}


def filled(sentence: str, values: Values) -> str:
    """With each {measure} or {measure%} replaced by its value."""
    return _BLANK.sub(lambda blank: shown(values.get(blank[1]), bool(blank[2])), sentence)


def filled_text(text: RichText, values: Values) -> RichText:
    return text.reworded(lambda words: filled(words, values))


def shown(value: Value, as_share: bool = False) -> str:
    if isinstance(value, str):
        return value
    if value is None or math.isnan(value):
        return NOTHING
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not as_share:
        return figure(value)
    return percent(value) if 0 <= value <= 1 else f"{figure(100 * value)}%"
