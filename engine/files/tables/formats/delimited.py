"""Rows from lines of delimited text.

General sniffers take decimal commas for separators and know no aligned columns. Our tables hold
numbers, so the separator is the one that leaves rows of equal length with their numbers whole.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from engine.core.errors import InputError
from engine.core.jobs import checkpoint
from engine.files.tables.cells import COMMENT_MARKS, is_number
from engine.files.tables.formats.raw import Chunk, RawTable, Row

_SEPARATOR_LINE = re.compile(r'"?sep=([^\w"\r\n])"?[,;\s]*', re.IGNORECASE)
SPACES = " "
# Gaps of two spaces or more, between cells that may hold single ones.
WIDE_GAPS = "  "
_ONE_COLUMN = "\x1f"
# In order of preference.
_SEPARATORS = ("\t", ";", ",", "|", SPACES, WIDE_GAPS, _ONE_COLUMN)

_SAMPLE_LINES = 40
_SAMPLE_CHARACTERS = 20_000
_WIDE_GAP = re.compile(r"\s{2,}|\t")
_CUT_WRONGLY = re.compile(r"\d[,;|\t]|[,;|\t][-\d]|^\s*[-+]?[\d.]+ +[-+.\d]")
_NUMBER_THEN_WORD = re.compile(r"\s*[-+]?[\d.]+ +\S")
_SINGLE_QUOTED = re.compile(r"(?:^|[,;|\t ])'[^'\n]*'(?:[,;|\t ]|\r?$)")
_ALL_SINGLE_QUOTED = re.compile(r"\s*'[^']*'(?:[,;|\s]+'[^']*')+\s*")


class Dialect(NamedTuple):
    separator: str
    quote: str = '"'
    escape: str | None = None

    def reader(self, lines: Iterable[str], strict: bool = False) -> Iterator[Row]:
        if self.separator == WIDE_GAPS:
            return ([cell.strip('"') for cell in _WIDE_GAP.split(line.strip())] for line in lines)
        if self.separator == SPACES:
            lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=True,
            strict=strict,
        )


def _sample(lines: Sequence[str]) -> list[str]:
    """The first lines, reaching past any long preamble."""
    sample: list[str] = []
    size = with_digits = 0
    for line in lines:
        if line.strip() and not line.startswith(("# ", "% ", "// ")):
            sample.append(line)
            size += len(line)
            with_digits += bool(re.search(r"\d", line)) and not line.startswith(COMMENT_MARKS)
            if with_digits >= _SAMPLE_LINES or (size > _SAMPLE_CHARACTERS and with_digits > 3):
                break
    return sample


def _fitness(sample: list[str], separator: str) -> float:
    checkpoint()
    try:
        rows = list(Dialect(separator).reader(sample))
    except csv.Error:
        return -1
    numbers = [[is_number(cell) for cell in row] for row in rows]
    numbered = [index for index, flags in enumerate(numbers) if any(flags)]
    widths = Counter(len(rows[index]) for index in numbered or range(len(rows)))
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    if width < 2 and separator != _ONE_COLUMN:
        return -1
    if not numbered:
        return 0.001 * widths[width] if width > 1 else 0
    header = numbered[0] - 1
    # R and pandas leave the row names without a heading.
    score = {width: 0.5, width - 1: 0.25}.get(len(rows[header]), 0) if header >= 0 else 0.0
    words = [len(" ".join(row).split()) for row in rows]
    headed = header >= 0 and len(rows[header]) == width
    for index in numbered:
        cells = zip(rows[index], numbers[index], strict=True)
        texts = [cell for cell, number in cells if not number]
        if any(map(_CUT_WRONGLY.search, texts)):
            worth = 0.1 + 0.5 * sum(numbers[index]) / len(rows[index])
        else:
            # "3 stars" may be two cells, unless the header has no name to spare for the second.
            is_class = headed and words[header] != words[index]
            worth = 0.7 if not is_class and any(map(_NUMBER_THEN_WORD.match, texts)) else 1
        # Spaces fit almost anything, so only other separators get credit for ragged rows.
        ragged = 0.5 if separator.strip(" ") and len(rows[index]) > 1 else 0
        score += worth * (1 if len(rows[index]) == width else ragged)
    return score


def _with_quoting(sample: list[str], separator: str) -> Dialect:
    """Standard quoting, unless the sample shows single quotes or backslash escapes."""
    standard = unusual = Dialect(separator)
    text = "".join(sample)
    if '\\"' in text and not _parses(standard, sample):
        unusual = Dialect(separator, escape="\\")
    elif '"' not in text:
        # On most lines, or around every name in the header. One quoted class may be meant so.
        quoted = sum(bool(_SINGLE_QUOTED.search(line)) for line in sample)
        if quoted > len(sample) / 2 or any(map(_ALL_SINGLE_QUOTED.fullmatch, sample)):
            unusual = Dialect(separator, quote="'")
    return unusual if _parses(unusual, sample) else standard


def _parses(dialect: Dialect, sample: list[str]) -> bool:
    try:
        list(dialect.reader(sample, strict=True))
    except csv.Error as error:
        # The sample may end inside a cell of several lines.
        return "end of data" in str(error)
    return True


def verbatim_rows(runs: Iterator[list[str]]) -> RawTable:
    return RawTable(_chunks(runs, Dialect(",")), ",", verbatim=True)


def delimited_rows(head: list[str], rest: Iterator[list[str]]) -> RawTable:
    """`head` is the first run of lines, and `rest` the later runs."""
    if declared := _SEPARATOR_LINE.fullmatch(head[0]):
        head = ["\n", *head[1:]]
    sample = _sample(head)
    text = "".join(sample)
    present = [s for s in _SEPARATORS if s in text or s in (SPACES, WIDE_GAPS, _ONE_COLUMN)]
    separator = declared[1] if declared else max(present, key=lambda each: _fitness(sample, each))
    return RawTable(_chunks(chain([head], rest), _with_quoting(sample, separator)), separator)


def _chunks(runs: Iterator[list[str]], dialect: Dialect) -> Iterator[Chunk]:
    first = 1
    for lines in runs:
        rows: list[Row] = []
        is_plain = dialect.separator == SPACES and dialect.quote not in "".join(lines)
        # A quoted cell that runs past the end of its line swallows a line, if only the extra one.
        padded = [*lines, "\n"]
        with suppress(csv.Error):
            rows = list(map(str.split, padded) if is_plain else dialect.reader(padded))
        if len(rows) > len(lines):
            yield range(first, first + len(lines)), rows[:-1]
        else:
            yield _rows_of_several_lines(lines, runs, first, dialect)
        first += len(lines)


def _rows_of_several_lines(
    lines: list[str], runs: Iterator[list[str]], first: int, dialect: Dialect
) -> Chunk:
    """Read strictly, lest a stray quote swallow rows. `lines` grows if a row runs past its end."""
    used = 0

    def supply() -> Iterator[str]:
        nonlocal used
        while used < len(lines):
            used += 1
            yield lines[used - 1]
            if used == len(lines):
                lines.extend(next(runs, []))

    reader = dialect.reader(supply(), strict=True)
    starts: list[int] = []
    rows: list[Row] = []
    while used < len(lines):
        starts.append(first + used)
        try:
            rows.append(next(reader))
        except csv.Error:
            raise InputError(
                f"Line {starts[-1]:,} has a quotation mark that is not closed properly, "
                f"or a cell of more than {csv.field_size_limit():,} characters."
            ) from None
    return starts, rows
