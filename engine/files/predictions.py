"""A model's predictions as CSV: for new cases, and for the training points."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from engine.core.arrays import Floats, Ints, blocks
from engine.core.errors import InputError
from engine.core.jobs import progress
from engine.data.dataset import Dataset
from engine.files.numbers import number_lines
from engine.files.tables.cases import RowsToPredict
from engine.files.tables.cells import escaped, spreadsheet_safe
from engine.files.tables.writing import csv_cell, csv_line, feature_lines, packed_as_csv, write_csv
from engine.model.model import Model

_REASON = "no prediction because"


def prediction_text(
    model: Model, rows: RowsToPredict, keep_columns: bool, end: str = "\n", only: Ints | None = None
) -> Iterator[str]:
    """A header, then a line for every row, with empty cells if it has no answer.

    With `keep_columns`, the table's own cells come first, and the reason for no answer comes last.
    """
    table, wanted = rows.table, np.arange(len(rows.points)) if only is None else only
    features = dict(zip(rows.features, model.encoding.names, strict=True))
    own = table.headings(features) if keep_columns else []
    explains = keep_columns and not rows.usable.all()
    header = *own, *model.answer_headings, *[_REASON] * explains
    yield csv_line(map(spreadsheet_safe, header)) + end
    for block in blocks(len(wanted), 4 * (len(own) + len(model.classes))):
        progress("Writing the predictions", block.start / len(wanted))
        part = wanted[block]
        usable = rows.usable[part]
        answers = np.full(len(part), "," * len(model.classes), object)
        answers[usable] = _answers(model, rows.points[part[usable]], spreadsheet_safe)
        columns: list[Iterable[str]] = [answers]
        if keep_columns:
            columns.insert(0, [packed_as_csv(table.packed_rows[row]) for row in part.tolist()])
        if explains:
            pairs = zip(part.tolist(), usable.tolist(), strict=True)
            columns.append(["" if ok else csv_cell(rows.problem(row)) for row, ok in pairs])
        yield _joined(columns, end)


def save_predictions(
    model: Model, rows: RowsToPredict, path: Path, keep_columns: bool = True
) -> None:
    write_csv(path, prediction_text(model, rows, keep_columns, "\r\n"))


def clipboard_text(model: Model, rows: RowsToPredict, only: Ints | None) -> str:
    """What would be saved, with tabs between the cells."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for piece in prediction_text(model, rows, True, only=only):
        writer.writerows(csv.reader(io.StringIO(piece, newline="")))
    return text.getvalue()


def export_predictions(model: Model, data: Dataset, path: Path) -> None:
    """Write each point, its class, the predicted class and the probabilities, for a spreadsheet."""
    if data.features != model.features:
        raise InputError("The model was fitted to other features than the points have.")
    write_csv(path, _training_text(model, data))


def _training_text(model: Model, data: Dataset) -> Iterator[str]:
    header = *data.encoding.names, data.label_name, *model.answer_headings
    yield csv_line(map(escaped, header)) + "\r\n"
    given = np.array([csv_cell(escaped(name)) for name in data.class_names], object)
    is_plain = not (data.fills or data.encoding.has_categories)
    for rows in blocks(len(data), 4 * (len(data.features) + len(model.classes))):
        progress("Exporting predictions", rows.start / len(data))
        points = data.points[rows]
        features = number_lines(points) if is_plain else feature_lines(data, rows)
        columns = features, given[data.labels[rows]], _answers(model, points, escaped)
        yield _joined(columns, "\r\n")


def _answers(model: Model, points: Floats, safe: Callable[[str], str]) -> list[str]:
    """Each point's class, and its probabilities or scores."""
    answer, names = model.predict(points), [csv_cell(safe(style.name)) for style in model.classes]
    pairs = zip(answer.labels.tolist(), number_lines(answer.per_class), strict=True)
    return [f"{names[label]},{numbers}" for label, numbers in pairs]


def _joined(columns: Iterable[Iterable[str]], end: str) -> str:
    return end.join(map(",".join, zip(*columns, strict=True))) + end
