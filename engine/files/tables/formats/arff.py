"""Rows from Weka's ARFF. SciPy's reader fails on string attributes and on non-ASCII names."""

import re
from collections.abc import Iterator
from itertools import chain

from engine.core.errors import InputError
from engine.files.tables.formats.raw import Declared, RawTable, Row, in_chunks

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
# For Weka, spaces part values just as commas do. Other writers leave "big cat" bare.
_TOKEN = re.compile(rf"{_QUOTED}|[^\s,]+")
_UP_TO_COMMA = re.compile(rf" *+({_QUOTED}|[^,\t]*+) *+[,\t]\s*")
# Weka takes any % outside quotes for a comment. Other writers leave the one in 5% bare.
_COMMENT = re.compile(rf"({_QUOTED}|\\.)|(?<!\S)%.*")
_WEIGHT = re.compile(r"[,\s]\{\s*[\d.]+\s*\}$")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def is_arff(head: list[str]) -> bool:
    lines = map(str.strip, head)
    first = next((line for line in lines if line and not line.startswith("%")), "")
    return first.lower().startswith("@relation")


def arff_rows(runs: Iterator[list[str]]) -> RawTable:
    bare = (
        _COMMENT.sub(r"\1", line) if "%" in line else line for line in chain.from_iterable(runs)
    )
    lines = ((number, line) for number, line in enumerate(map(str.strip, bare), 1) if line)
    names: Row = []
    nominal: dict[int, Row] = {}
    for number, line in lines:
        if line.lower().startswith("@data") and names:
            # What a sparse row means by leaving a value out.
            zeros = [(nominal.get(index) or ["0"])[0] for index in range(len(names))]
            chunks = in_chunks(((n, _row(text, zeros, n)) for n, text in lines), len(names))
            return RawTable(chunks, ",", names=names, declared=Declared(categorical=nominal))
        if attribute := _ATTRIBUTE.fullmatch(line):
            name, kind = attribute.groups()
            if kind.lower().startswith("relational"):
                raise InputError(f"Line {number} has a relational attribute, which is not read.")
            if kind.startswith("{"):
                is_bare = "," in kind and "'" not in kind and '"' not in kind
                values = (
                    kind.strip("{}").split(",") if is_bare else _TOKEN.findall(kind.strip("{}"))
                )
                nominal[len(names)] = [_unquoted(value) for value in values]
            names.append(_unquoted(name))
    raise InputError("The ARFF file needs @attribute lines and then a @data line.")


def _row(line: str, zeros: Row, number: int) -> Row:
    if line.endswith("}"):
        line = _WEIGHT.sub("", line).rstrip(", ")
    if not line.startswith("{"):
        return _values(line, len(zeros))
    row, line = zeros.copy(), line.strip("{}")
    value = r"[^,]*" if "," in line else r"\S*"
    for index, text in re.findall(rf"(\d{{1,9}})\s+({_QUOTED}|{value})", line):
        if int(index) >= len(row):
            raise InputError(f"Line {number:,} gives a value for an attribute that is not there.")
        row[int(index)] = _unquoted(text)
    return row


def _values(line: str, expected: int) -> Row:
    cells = line.split(",")
    if len(cells) == expected and "'" not in line and '"' not in line:
        return cells
    tokens = _TOKEN.findall(line)
    if len(tokens) != expected and re.search("[,\t]", _TOKEN.sub("", line)):
        tokens = _UP_TO_COMMA.findall(line + ",")
    return [_unquoted(token) for token in tokens] or [""]


def _unquoted(value: str) -> str:
    if len(value) < 2 or value[0] not in "'\"" or value[-1] != value[0]:
        return value
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), value[1:-1])
