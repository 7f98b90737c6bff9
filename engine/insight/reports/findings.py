"""What a family's `report.findings(fit)` adds to the report of a fit."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from engine.data.notices import Notice


class NumberTable(NamedTuple):
    """`columns` each have a title, and a number or its text for each of the `rows`."""

    title: str
    rows: Sequence[str]
    columns: Sequence[tuple[str, Sequence[float | str]]]


class Findings(NamedTuple):
    """`keys` go into the JSON report. The readable one has `lines`, by title, and `tables`."""

    keys: Mapping[str, Any] = {}
    lines: Mapping[str, str] = {}
    tables: Sequence[NumberTable] = ()
    notices: Sequence[Notice] = ()
