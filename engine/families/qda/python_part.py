"""QDA in an exported Python module."""

from engine.families.gaussian.python_code import gaussian_code
from engine.families.qda.classifier import FullGaussians
from engine.files.models.python_file import Code
from engine.model.model import Model


def code(gaussians: FullGaussians, model: Model) -> Code:
    return gaussian_code(gaussians, gaussians.whitenings, "@ w.T")
