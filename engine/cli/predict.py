"""`separatrix predict`: apply a saved model to a table."""

from dataclasses import replace
from pathlib import Path
from typing import TextIO

import numpy as np

from engine.cli.console import complain
from engine.core.arrays import Bools, Floats, blocks
from engine.core.errors import InputError
from engine.files.models.json_file import load_model
from engine.files.numbers import number_lines
from engine.files.predictions import prediction_header
from engine.files.tables import TableOptions, read_rows, spreadsheet_safe
from engine.files.tables.writing import csv_line
from engine.model.model import Model


def run_predict(
    model_path: Path, table_path: Path, table_options: TableOptions, out: TextIO
) -> None:
    """A row that cannot be read gets empty cells, and its reason goes to standard error."""
    model = load_model(model_path)
    # A sparse file leaves out a column that is all zero, unless it is asked for.
    options = replace(table_options, features=model.encoding.names)
    rows = read_rows(table_path, model.encoding, model.scale.fill is not None, options)
    readable = np.ones(len(rows.points), bool)
    readable[list(rows.problems)] = False
    out.write(csv_line(prediction_header(model)) + "\n")
    for block in blocks(len(rows.points), len(model.classes)):
        out.write("\n".join(_lines(model, rows.points[block], readable[block])) + "\n")
    out.flush()
    for notice in rows.notices:
        complain(notice.text)
    for row, why in rows.problems.items():
        complain(f"Row {row + 1} has no prediction: {why}.")
    if rows.problems and len(rows.problems) == len(rows.points):
        raise InputError(f"No row of {Path(table_path).name} can be read.")


def _lines(model: Model, points: Floats, readable: Bools) -> list[str]:
    answer = model.predict(points[readable])
    names = np.array(
        [csv_line([spreadsheet_safe(style.name)]) + "," for style in model.classes], object
    )
    lines = np.full(len(points), "," * len(model.classes), object)
    lines[readable] = names[answer.labels] + np.array(number_lines(answer.per_class), object)
    return list(lines)
