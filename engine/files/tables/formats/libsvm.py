"""Rows from LIBSVM's sparse text: a label, then index:value for each value that is not zero."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import msgspec
import numpy as np

from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.core.jobs import awaited, started
from engine.core.limits import MAX_COLUMNS
from engine.core.wording import quoted
from engine.files.tables.formats.raw import Chunk, Declared, RawTable
from engine.files.tables.formats.typed import check_size, number_texts, spans
from engine.files.tables.options import TableOptions

_START = re.compile(r"[-+.\d][-+.,\deE]*+(?:$|\s++(?:qid|\d++):[^\s:]*+(?:\s|$))")
_NUMBER_AND_TIME = re.compile(r"\S+(?:\s+(?:[02-9]|\d\d):[0-5]\d)+(?:\s+[^\s:]+)*")
_NUMBER = r"\d[-+.\deE]*+"
_PLAIN_LINES = re.compile(rf"(?:\n[-+]?{_NUMBER}(?: \d{{1,5}}+:-?{_NUMBER})*+)*+")
_FEATURE = re.compile(r"x(\d{1,5})")


def is_libsvm(head: list[str]) -> bool:
    bare = (line.partition("#")[0].strip() for line in head)
    lines = list(islice(filter(None, bare), 20))
    paired = [line for line in lines if ":" in line and _START.match(line)]
    if all(map(_NUMBER_AND_TIME.fullmatch, paired)):
        return False
    fitting = [bool(_START.match(line)) for line in lines]
    return fitting[0] and 2 * sum(fitting) >= len(lines)


def libsvm_rows(runs: Iterator[list[str]], options: TableOptions) -> RawTable:
    """Index 3 is the column x3. Features that the `options` name are there even if all zero."""
    parts, lines = [], list[int]()
    named = [int(m[1]) for m in map(_FEATURE.fullmatch, options.features or ()) if m]
    first, last, line = min([1, *named]), max([1, *named]), 1
    for run in runs:
        bare = [text.partition("#")[0].strip() for text in run]
        numbers = [number for number, text in enumerate(bare, line) if text]
        line += len(run)
        if not numbers:
            continue
        values, labels = _parse(list(filter(None, bare)), numbers)
        if values.nnz:
            first, last = min(first, int(values.indices.min())), max(last, values.shape[1] - 1)
        lines += numbers
        check_size(len(lines), last - first + 2)
        parts.append((values, labels))
    names = [*(f"x{index}" for index in range(first, last + 1)), "label"]

    def chunks() -> Iterator[Chunk]:
        from scipy.sparse import vstack

        for values, _ in parts:
            values.resize(values.shape[0], last + 1)
        table = vstack([values for values, _ in parts], "csr")
        labels, width = np.concatenate([labels for _, labels in parts]), len(names)
        parts.clear()
        for span in spans(len(lines), width):
            rows = slice(span.start, span.stop)
            block = np.column_stack([table[rows].toarray()[:, first:], labels[rows]])
            cells = number_texts(block.ravel(), options.decimal)
            yield lines[rows], [cells[at : at + width] for at in range(0, len(cells), width)]

    return RawTable(chunks(), names=names, declared=Declared(label=len(names) - 1))


def _load_plain(texts: Sequence[str]) -> tuple[Any, Floats] | None:
    """Most files hold only numbers that JSON reads too, far sooner than scikit-learn is loaded."""
    from scipy.sparse import csr_matrix

    if not _PLAIN_LINES.fullmatch(text := "\n" + "\n".join(texts)):
        return None
    listed = text.replace("\n+", "\n").encode()[1:].translate(bytes.maketrans(b"\n :", b",,,"))
    try:
        numbers = np.array(msgspec.json.decode(b"[%b]" % listed, type=list[float]))
    except msgspec.DecodeError:
        return None
    starts = np.cumsum([0, *(line.count(":") for line in texts)])
    label_places = 2 * starts[:-1] + np.arange(len(texts))
    indices, values = np.delete(numbers, label_places).reshape(-1, 2).T
    shape = len(texts), int(indices.max(initial=0)) + 1
    table = csr_matrix((values.copy(), indices.astype(np.int32), starts), shape)
    return (table, numbers[label_places]) if table.has_canonical_format else None


def _load_any(texts: Sequence[str]) -> Any:
    from sklearn.datasets import load_svmlight_file

    stream = io.BytesIO("\n".join(texts).encode(errors="replace"))
    return load_svmlight_file(stream, zero_based=True)


def _load(texts: Sequence[str]) -> tuple[Any, Floats]:
    values, labels = _load_plain(texts) or _load_any(texts)
    if values.shape[1] > MAX_COLUMNS:
        raise OverflowError
    return values, labels


def _parse(texts: Sequence[str], lines: Sequence[int]) -> tuple[Any, Floats]:
    """The library names no line, so a run that fails is halved until one is left."""
    try:
        # On a thread, since the first call imports libraries, which can take a second.
        return awaited(started(lambda: _load(texts)))
    except (ValueError, OverflowError, IndexError) as error:
        if half := len(texts) // 2:
            _parse(texts[:half], lines[:half])
            _parse(texts[half:], lines[half:])
        fault = "is not one number for the class, then index:value pairs with rising indices"
        if isinstance(error, OverflowError):
            fault = f"has an index that makes over {MAX_COLUMNS:,} columns, which is the limit"
        message = f"Line {lines[0]:,} of the LIBSVM file {fault}: {quoted(texts[0])}."
        raise InputError(message) from None
