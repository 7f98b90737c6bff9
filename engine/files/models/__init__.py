"""Fitted models as files.

A model is feature steps, a family's scores, and a rule. Each format writes the steps and the rules
here, and asks the family's `json_part`, `python_part` or `onnx_part` for its scores.
"""

import importlib
from pathlib import Path

from engine.core.atomic import atomic_write, check_writable
from engine.core.errors import InputError
from engine.core.jobs import progress
from engine.model.model import Model
from engine.settings.family import Family

MODEL_FORMATS = {".json": "Separatrix model", ".py": "Python module", ".onnx": "ONNX model"}
# Named rather than imported, because onnx is slow to load.
_STEMS = {".json": "json", ".py": "python", ".onnx": "onnx"}


def formats_of(family: Family) -> dict[str, str]:
    return {
        end: name for end, name in MODEL_FORMATS.items() if family.offers(f"{_STEMS[end]}_part")
    }


def check_model_path(path: Path, family: Family | None = None) -> None:
    if (suffix := path.suffix.lower()) not in MODEL_FORMATS:
        raise InputError(
            f"Cannot tell the model format from the name {path.name}. "
            f"End it with one of {', '.join(MODEL_FORMATS)}."
        )
    if family is not None and suffix not in formats_of(family):
        reason = "it gives its answers, but not the arithmetic behind them"
        raise InputError(f"“{family.title}” cannot be exported as {suffix}: {reason}.")
    check_writable(path)


def export_model(model: Model, path: Path, beside_window: bool = False) -> None:
    """Write the model in the format that the extension names.

    Loading onnx holds Python's lock for half a second, so `beside_window` a child process does it.
    """
    check_model_path(path, model.settings.family)
    progress("Exporting the model")
    if (stem := _STEMS[path.suffix.lower()]) != "onnx":
        importlib.import_module(f"{__name__}.{stem}_file").write(model, path)
        return
    from engine.core.process import call_in_child

    content = call_in_child(_as_onnx, model) if beside_window else _as_onnx(model)
    with atomic_write(path) as file:
        file.write(content)


def _as_onnx(model: Model) -> bytes:
    from engine.files.models.onnx_file import serialised

    return serialised(model)
