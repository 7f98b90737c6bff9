"""A model's predictions as CSV."""

from pathlib import Path

import numpy as np

from engine.core.arrays import blocks
from engine.core.atomic import atomic_write
from engine.core.errors import InputError
from engine.core.jobs import progress
from engine.data.dataset import Dataset
from engine.files.numbers import number_lines
from engine.files.tables.cells import escaped
from engine.files.tables.writing import csv_line, feature_lines
from engine.model.model import Model


def prediction_header(model: Model) -> list[str]:
    what = "P" if model.has_probabilities else "score"
    return [f"predicted {model.label_name}", *(f"{what}({style.name})" for style in model.classes)]


def export_predictions(model: Model, data: Dataset, path: Path) -> None:
    """Write each point, its class, the predicted class and the probabilities, for a spreadsheet."""
    if data.features != model.features:
        raise InputError("The model was fitted to other features than the points have.")
    header = csv_line(
        map(escaped, (*data.encoding.names, data.label_name, *prediction_header(model)))
    )
    given, predicted = (
        np.array([csv_line([escaped(style.name)]) for style in classes], object)
        for classes in (data.classes, model.classes)
    )
    is_plain = not (data.fills or data.encoding.has_categories)
    with atomic_write(Path(path)) as file:
        # Spreadsheets need the byte-order mark to know that the text is UTF-8.
        file.write(f"{header}\r\n".encode("utf-8-sig", "replace"))
        for rows in blocks(len(data), 4 * (len(data.features) + len(model.classes))):
            progress("Exporting predictions", rows.start / len(data))
            answer = model.predict(data.points[rows])
            columns = (
                number_lines(data.points[rows]) if is_plain else feature_lines(data, rows),
                given[data.labels[rows]],
                predicted[answer.labels],
                number_lines(answer.per_class),
            )
            lines = map(",".join, zip(*columns, strict=True))
            file.write(("\r\n".join(lines) + "\r\n").encode(errors="replace"))
