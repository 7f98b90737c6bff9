"""Rows from Weka's ARFF. SciPy's reader fails on string attributes and on non-ASCII names."""

import re
from collections.abc import Iterator
from itertools import chain

from engine.errors import InputError
from engine.files.tables.formats.raw import Chunk, RawTable, Row

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf" *({_QUOTED}|[^,\t]*) *[,\t]\s*")
_SPARSE_VALUE = re.compile(rf"(\d{{1,9}})\s+({_QUOTED}|[^,}}]*)")
_COMMENT = re.compile(rf"({_QUOTED})|(?<!\S)%.*")
_WEIGHT = re.compile(r",\s*\{[\d.]+\}$")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_CELLS_PER_CHUNK = 50_000


def is_arff(head: list[str]) -> bool:
    lines = (line.lstrip("\ufeff").strip() for line in head)
    first = next((line for line in lines if line and not line.startswith("%")), "")
    return first.lower().startswith("@relation")


def arff_rows(runs: Iterator[list[str]]) -> RawTable:
    numbered = enumerate(map(_without_comment, chain.from_iterable(runs)), 1)
    lines = ((number, line) for number, line in numbered if line)
    names: list[str] = []
    # What a sparse row means by leaving a value out.
    zeros: Row = []
    categorical: set[int] = set()
    for number, line in lines:
        if line.lower().startswith("@data") and names:
            chunks = _chunks(lines, zeros)
            return RawTable(chunks, ",", names=tuple(names), categorical=frozenset(categorical))
        if attribute := _ATTRIBUTE.fullmatch(line):
            name, kind = attribute.groups()
            if kind.lower().startswith("relational"):
                raise InputError(f"Line {number} has a relational attribute, which is not read.")
            if kind.startswith("{"):
                categorical.add(len(names))
            names.append(_unquoted(name))
            zeros.append(_values(kind.strip("{}"))[0] if kind.startswith("{") else "0")
    raise InputError("The ARFF file needs @attribute lines and then a @data line.")


def _without_comment(line: str) -> str:
    """Weka takes any % outside quotes for a comment. Other writers leave the one in 5% bare."""
    if "%" in line:
        line = _COMMENT.sub(lambda match: match[1] or "", line)
    return line.strip()


def _chunks(lines: Iterator[tuple[int, str]], zeros: Row) -> Iterator[Chunk]:
    numbers: list[int] = []
    rows: list[Row] = []
    for number, text in lines:
        line = _WEIGHT.sub("", text) if text.endswith("}") else text
        numbers.append(number)
        rows.append(_sparse(line, zeros, number) if line.startswith("{") else _values(line))
        if len(rows) * len(zeros) >= _CELLS_PER_CHUNK:
            yield Chunk(numbers, rows)
            numbers, rows = [], []
    yield Chunk(numbers, rows)


def _values(line: str) -> Row:
    if "'" in line or '"' in line or "\t" in line:
        return [_unquoted(value) for value in _VALUE.findall(line + ",")]
    return line.split(",") if "," in line else line.split() or [""]


def _sparse(line: str, zeros: Row, number: int) -> Row:
    row = zeros.copy()
    for index, value in _SPARSE_VALUE.findall(line):
        if int(index) >= len(row):
            raise InputError(f"Line {number:,} gives a value for an attribute that is not there.")
        row[int(index)] = _unquoted(value)
    return row


def _unquoted(value: str) -> str:
    if len(value) < 2 or value[0] not in "'\"" or value[-1] != value[0]:
        return value
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), value[1:-1])
