"""Numbers as people type them. The locale plays no part: 3.5 and 3,5 are alike everywhere."""

from engine.core.errors import InputError
from engine.core.wording import quoted
from engine.files.tables.cells import parse_number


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
