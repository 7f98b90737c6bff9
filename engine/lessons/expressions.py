"""A lesson's only logic: comparisons of measures, and sentences with measures in them.

Both are matched against a fixed pattern. Nothing in a file is ever evaluated.
"""

import math
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from engine.core.errors import InputError
from engine.insight.sheet import NOTHING, figure, percent
from engine.lessons.measures import Value, checked_measure

Values = Mapping[str, Value]
_SIGNS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}
_NAME = r"[A-Za-z_][\w.]*"
_CONDITION = re.compile(
    rf"\s*(?P<name>{_NAME})\s*(?P<sign>{'|'.join(_SIGNS)})\s*(?:"
    r"(?P<number>[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)|(?P<truth>true|false)"
    rf"|(?P<quote>['\"])(?P<word>.*)(?P=quote)|(?P<other>{_NAME}))\s*"
)
_BLANK = re.compile(rf"\{{({_NAME})(%?)\}}")


@dataclass(frozen=True)
class Condition:
    """The measure `name` against a `constant`, or against the measure `other`."""

    text: str
    name: str
    sign: str
    constant: Value = None
    other: str | None = None

    @property
    def names(self) -> set[str]:
        return {self.name, self.other or self.name}

    def holds(self, values: Values) -> bool:
        """A missing value meets no condition, and a word is neither more nor less than anything."""
        left, right = values[self.name], values[self.other] if self.other else self.constant
        has_word = isinstance(left, str) or isinstance(right, str)
        if left is None or right is None or (has_word and self.sign not in ("==", "!=")):
            return False
        return bool(_SIGNS[self.sign](left, right))


def parse_condition(text: str) -> Condition:
    found = _CONDITION.fullmatch(text)
    if found is None:
        raise InputError(
            f"“{text}” is not a condition. Write a measure, one of {' '.join(_SIGNS)}, and then a "
            "number, true, false, a 'word' or another measure."
        )
    name, sign = checked_measure(found["name"]), found["sign"]
    if found["other"]:
        return Condition(text, name, sign, other=checked_measure(found["other"]))
    if found["number"]:
        return Condition(text, name, sign, float(found["number"]))
    if sign not in ("==", "!="):
        raise InputError(f"In “{text}”, only == and != can compare with a word.")
    return Condition(
        text, name, sign, found["truth"] == "true" if found["truth"] else found["word"]
    )


def names_in(sentence: str) -> set[str]:
    return {checked_measure(name) for name, _ in _BLANK.findall(sentence)}


def filled(sentence: str, values: Values) -> str:
    """With each {measure} or {measure%} replaced by its value."""
    return _BLANK.sub(lambda blank: shown(values.get(blank[1]), bool(blank[2])), sentence)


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
