"""Fitted models as files.

A model is feature steps (scale, project, polynomial), a scorer (linear, or neighbours) and a rule
(softmax, thresholds, vote, one-vs-rest, one-vs-one). Each format writes each of those parts once.
"""

import importlib
from pathlib import Path

from engine.core.atomic import check_writable
from engine.core.errors import InputError
from engine.core.jobs import progress
from engine.files.models.json_file import load_model
from engine.model.model import Model

__all__ = ["MODEL_FORMATS", "check_model_path", "export_model", "load_model"]

MODEL_FORMATS = {".json": "Separatrix model", ".py": "Python module", ".onnx": "ONNX model"}
# Named rather than imported, because onnx is slow to load.
_WRITERS = {".json": "json_file", ".py": "python_file", ".onnx": "onnx_file"}


def check_model_path(path: Path) -> None:
    path = Path(path)
    if path.suffix.lower() not in MODEL_FORMATS:
        raise InputError(
            f"Cannot tell the model format from the name {path.name}. "
            f"End it with one of {', '.join(MODEL_FORMATS)}."
        )
    check_writable(path)


def export_model(model: Model, path: Path) -> None:
    """Write the model in the format that the extension names."""
    path = Path(path)
    check_model_path(path)
    progress("Exporting the model")
    importlib.import_module(f"{__name__}.{_WRITERS[path.suffix.lower()]}").write(model, path)
