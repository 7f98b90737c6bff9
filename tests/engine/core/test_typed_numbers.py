"""One reading of a typed number, whatever the locale."""

import pytest

from engine.core.errors import InputError
from engine.core.typed_numbers import typed_number
from engine.settings.settings import SETTINGS


@pytest.mark.parametrize(
    ("value", "spellings"),
    [
        (3.5, ["3.5", "3,5", " +3,50 ", "35e-1", "0,35E1", "３，５"]),
        (-0.125, ["-0.125", "−0,125", "-,125"]),
        (3, ["3", "3.", "3,"]),
        (1234.5, ["1,234.5", "1.234,5", "1 234,5"]),
        (1.125, ["1.125", "1,1250"]),
    ],
)
def test_both_decimal_marks_are_read_alike(value, spellings):
    assert {typed_number(text) for text in spellings} == {value}


@pytest.mark.parametrize("text", ["1,500", "-12,345", "1,2,3", "3.5.1", "3 5", "1_0", "", "nan"])
def test_what_is_in_doubt_is_refused(text):
    with pytest.raises(InputError):
        typed_number(text)


@pytest.mark.parametrize("text", ["1,000", "1.000", "3,5", "3.5", "inf"])
def test_a_whole_number_is_never_rounded_or_guessed(text):
    with pytest.raises(InputError):
        typed_number(text, whole=True)


def test_settings_use_the_same_reading():
    assert SETTINGS["l2"].parse("0,5") == 0.5
    assert SETTINGS["iterations"].parse("10 000") == 10_000
    assert SETTINGS["k"].parse(" CV ") == "cv"
    with pytest.raises(InputError, match="ambiguous"):
        SETTINGS["iterations"].parse("1.000")
