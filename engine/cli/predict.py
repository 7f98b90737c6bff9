"""`separatrix predict`: apply a saved model to a table."""

from typing import TextIO

import numpy as np

from engine.cli.arguments import Request
from engine.cli.console import complain
from engine.core.atomic import check_writable
from engine.core.errors import InputError
from engine.files.models.json_file import load_model
from engine.files.predictions import prediction_text, save_predictions
from engine.files.tables.cases import read_cases
from engine.pipeline.cases import rows_for


def run_predict(request: Request, out: TextIO) -> None:
    """A row that cannot be read gets empty cells, and its reason goes to standard error."""
    model_path, table_path = request.files
    if request.output:
        check_writable(request.output, inputs=request.files)
    model, whole = load_model(model_path), request.keep_columns
    table = read_cases(table_path, model.encoding.names, request.table_options, whole)
    rows = rows_for(model, table)
    if request.output is None:
        out.writelines(prediction_text(model, rows, whole))
        out.flush()
    elif rows.usable.any():
        save_predictions(model, rows, request.output, whole)
    for notice in rows.notices:
        complain(notice.text)
    for row in np.flatnonzero(~rows.usable).tolist():
        complain(f"Row {row + 1} has no prediction: {rows.problem(row)}.")
    if not rows.usable.any():
        raise InputError(f"No row of {table_path.name} can be read.")
