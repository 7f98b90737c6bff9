"""Writing many numbers as text, exactly and quickly."""

import msgspec

from engine.core.arrays import Floats


def number_lines(table: Floats) -> list[str]:
    """Each row's finite numbers between commas, as the shortest text that reads back the same.

    The JSON encoder does this several times faster than `repr`.
    """
    return msgspec.json.encode(table.tolist()).decode()[2:-2].split("],[") if len(table) else []
