"""The order of classes, and whether their names prove it."""

import re
from collections.abc import Iterable
from itertools import pairwise, permutations
from math import inf

from engine.core.typed_numbers import parse_number

# A dash after a letter or a digit is no minus sign: stage-2, 10-19.
_NUMBER = re.compile(
    r"((?:(?<![^\s(\[,_:=<>≤≥])[-−])?(?:\d+|(?<!\w)(?=\.\d))(?:[.,]\d+)*(?:e-?\d+)?)"
)
# With # for each number: <#, >#, #+, #-# or #, and any text around.
_BAND = re.compile(r"([^#<>≤≥]*)(?:([<≤])=?|([>≥])=?)?#(?:[-–—~]#)?(\+?)([^#]*)")


def natural_order(names: Iterable[str]) -> tuple[list[str], bool]:
    """The names sorted, with their numbers by value, and whether that ranks them."""
    names = sorted(names, key=lambda name: (name.casefold(), name))
    # 1,000 may be one or a thousand, so the order is known only if that makes no difference.
    (order, known), other = _sorted(names, 1000), _sorted(names, 1)
    return order, len(names) < 3 or (known and other == (order, True))


def _sorted(names: list[str], comma_scale: int) -> tuple[list[str], bool]:
    def value(text: str) -> float:
        number = parse_number(text)
        if number is None:
            return inf
        return number.value * (comma_scale if number.ambiguous and number.mark == "," else 1)

    if all(map(parse_number, names)):
        return sorted(names, key=value), True
    parts = {name: _NUMBER.split(name.casefold()) for name in names}
    numbers = {name: [value(text) for text in parts[name][1::2]] for name in names}
    forms = {name: "#".join(parts[name][::2]).replace(" ", "") for name in names}
    if all(row and inf not in row for row in numbers.values()):
        bands = {name: _band(forms[name], numbers[name]) for name in names}
        order = sorted(names, key=bands.__getitem__)
        spans = [bands[name] for name in order]
        apart = all(a != b and a[1] <= b[0] and a[2] == b[2] for a, b in pairwise(spans))
        if apart and all(low <= high for low, high, _ in spans):
            return order, True
        order = sorted(names, key=numbers.__getitem__)
        if _are_numbered([forms[name] for name in order], [numbers[name] for name in order]):
            return order, True
    return sorted(names, key=lambda n: [*zip(parts[n][::2], [*numbers[n], 0], strict=True)]), False


def _band(form: str, numbers: list[float]) -> tuple[float, float, str]:
    """The values that a name such as 5-10 kg covers, and the text around them."""
    if match := _BAND.fullmatch(form):
        before, below, above, plus, after = match.groups()
        return -inf if below else numbers[0], inf if above or plus else numbers[-1], before + after
    # In any other wording, two numbers are a range only if the first is the smaller.
    return (numbers[0], numbers[1], form) if len(numbers) == 2 else (-inf, inf, form)


def _are_numbered(forms: list[str], numbers: list[list[float]]) -> bool:
    """Whether the names differ in one number only, or count up as "1 low" and "2 high" do."""
    if len(set(forms)) == 1:
        kinds = [len(set(column)) for column in zip(*numbers, strict=False)]
        return [count for count in kinds if count > 1] == [len(forms)] and "/#" not in forms[0]
    counts_up = all(b[0] == a[0] + 1 for a, b in pairwise(numbers)) and numbers[0][0] <= 1
    # A word that comes again, perhaps a letter longer, is a unit: 3 months, 1 year, 2 years.
    has_unit = any(a in (b, b[:-1]) for a, b in permutations(forms, 2))
    are_captions = not has_unit or all(forms[0] in (form, form[:-1]) for form in forms)
    return counts_up and are_captions and len({form.partition("#")[0] for form in forms}) == 1
