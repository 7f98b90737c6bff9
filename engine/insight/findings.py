"""What a family's `report.findings(fit)` adds to the report of a fit."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class NumberTable(NamedTuple):
    """`columns` each have a title, and a number for each of the `rows`."""

    title: str
    rows: Sequence[str]
    columns: Sequence[tuple[str, Sequence[float]]]


class Findings(NamedTuple):
    """`keys` go into the JSON report. The readable one has `lines`, by title, and `tables`."""

    keys: Mapping[str, Any] = {}
    lines: Mapping[str, str] = {}
    tables: Sequence[NumberTable] = ()
