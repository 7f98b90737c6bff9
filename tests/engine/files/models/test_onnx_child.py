"""Beside a window, a child process makes the ONNX file."""

import pickle

import pytest

from engine.core import process
from engine.files.models import export_model, formats_of
from engine.pipeline.outcome import compute_outcome
from engine.settings.registry import FAMILIES
from engine.settings.settings import Settings
from tests.engine.clouds import cloud


def written(algorithm, folder):
    model = compute_outcome(cloud(60), Settings(algorithm=algorithm, strategy="ovo")).model
    for beside_window in (True, False):
        export_model(model, folder / "model.onnx", beside_window)
        yield (folder / "model.onnx").read_bytes()


def test_the_child_writes_the_same_file(tmp_path):
    assert len(set(written("knn", tmp_path))) == 1


@pytest.mark.parametrize("name", [n for n, each in FAMILIES.items() if ".onnx" in formats_of(each)])
def test_every_model_can_be_sent_to_the_child(name, tmp_path, monkeypatch):
    monkeypatch.setattr(process, "call_in_child", lambda f, m: f(pickle.loads(pickle.dumps(m))))
    assert len(set(written(name, tmp_path))) == 1
