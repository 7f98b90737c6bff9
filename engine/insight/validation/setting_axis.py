"""Which values of a numeric setting are charted, and where each lies along the axis."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.charts.digits import number, tidied
from engine.pipeline.sweep import Value
from engine.settings.setting import Setting, round_numbers
from engine.settings.settings import Settings

LARGEST_COUNT, MOST_COUNTED = 50, 200
_LARGEST_OTHER = 1_000
# A value that is not on the scale stands this share of the axis away from it.
_APART = 0.14


def tunable(settings: Settings) -> list[Setting[Any]]:
    found = (*settings.family.settings, Settings.degree)
    return [each for each in found if each.kind in (int, float) and each.when(settings)]


def is_count(setting: Setting[Any]) -> bool:
    """Whether it goes up one by one, with no end that a chart could reach."""
    return setting.kind is int and setting.stops is None and setting.bounds[1] > MOST_COUNTED


def numbers_for(
    setting: Setting[Any], largest: float | None, points: int, automatic: float | None
) -> list[float]:
    """Those of its slider or, if it has an `automatic` size, three decades to each side of that."""
    low, high = setting.bounds
    numbers, usual = setting.steps, float(_LARGEST_OTHER)
    if is_count(setting):
        numbers, usual = range(int(low), min(MOST_COUNTED, points) + 1), LARGEST_COUNT
    elif automatic and setting.kind is float:
        middle, usual = 10.0 ** round(math.log10(min(max(automatic, low), high))), high
        numbers = round_numbers(max(low, middle / 1001), min(high, middle * 1001))
    last = usual if largest is None else largest
    return [setting.kind(each) for place, each in enumerate(numbers) if each <= last or place < 2]


@dataclass(frozen=True, eq=False)
class SettingAxis:
    """`places` are by value, from left to right. A line joins the values `on_scale`.

    The others are zero on a logarithmic axis, and the setting's word.
    """

    setting: Setting[Any]
    places: dict[Value, float]
    on_scale: list[float]
    is_log: bool
    word_number: float | None

    @classmethod
    def of(
        cls, setting: Setting[Any], numbers: list[float], current: Value, automatic: float | None
    ) -> "SettingAxis":
        """A word with an `automatic` number lies there while in use. Any other lies at the end."""
        in_use = automatic if isinstance(current, str) else current
        spanned = numbers if in_use is None else sorted({*numbers, in_use})
        gaps = np.diff(spanned)
        is_log = len(gaps) > 0 and bool(gaps.max() >= 10 * gaps.min())
        scale = {n: math.log10(n) if is_log else float(n) for n in spanned if n or not is_log}
        left, right = min(scale.values()), max(scale.values())
        apart = _APART * (right - left or 1)
        on_scale = [n for n in scale if n in numbers or n == current]
        places: dict[Value, float] = {n: scale[n] for n in on_scale}
        if len(scale) < len(spanned):
            places[spanned[0]] = left - apart
        if setting.word and automatic is None:
            places[setting.word[0]] = right + apart
        elif isinstance(current, str) and automatic:
            places[current] = scale[automatic]
        places = dict(sorted(places.items(), key=lambda item: item[1]))
        return cls(setting, places, on_scale, is_log, automatic)

    @property
    def span(self) -> tuple[float, float]:
        left, right = min(self.places.values()), max(self.places.values())
        return left - 0.04 * (right - left or 1), right + 0.06 * (right - left or 1)

    @property
    def ticks(self) -> tuple[tuple[float, str], ...]:
        """Few enough for a narrow chart."""
        low, high = self.on_scale[0], self.on_scale[-1]
        if self.is_log:
            powers = range(math.ceil(math.log10(low)), math.floor(math.log10(high)) + 1)
            every = math.ceil(len(powers) / 4)
            ticks = [(float(p), number(10.0**p, 10.0**p)) for p in powers if p % every == 0]
        else:
            least = max((high - low) / 5, self.setting.kind is int, 1e-30)
            step = round_numbers(least, math.inf)[0]
            multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
            ticks = [(each * step, number(each * step, step)) for each in multiples]
        apart: list[Value] = [v for v in self.places if v == 0 and self.is_log]
        apart += [v for v in self.places if isinstance(v, str) and self.word_number is None]
        return (*ticks, *((self.places[value], self.text(value)) for value in apart))

    def nearest(self, place: float) -> Value:
        return min(self.places, key=lambda value: abs(self.places[value] - place))

    def number(self, value: Value) -> float:
        """A word that stands for no number is larger than all."""
        return (self.word_number or math.inf) if isinstance(value, str) else value

    def text(self, value: Value) -> str:
        if not isinstance(value, str):
            return tidied(f"{value:,.10g}")
        assert self.setting.word is not None
        title = self.setting.word[1]
        return f"{title} ({tidied(f'{self.word_number:.3g}')})" if self.word_number else title

    def named(self, value: Value) -> str:
        return f"{self.setting.label} = {self.text(value)}"
