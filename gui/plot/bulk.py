"""Hands Qt a table of numbers as a C array, with no Python object for each row."""

from typing import Any

from shiboken6 import Shiboken

from engine.core.arrays import Floats


def as_c_array(rows: Floats, kind: type) -> tuple[Any, int]:
    """The first item and the count. Each row is the doubles of one `kind`. Keep `rows` alive."""
    assert rows.flags.c_contiguous
    assert rows.dtype.char == "d"
    return Shiboken.wrapInstance(rows.__array_interface__["data"][0], kind), len(rows)
