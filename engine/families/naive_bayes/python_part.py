"""Naive Bayes in an exported Python module."""

from engine.families.gaussian.python_code import gaussian_code
from engine.families.naive_bayes.classifier import AlignedGaussians
from engine.files.models.python_file import Code
from engine.model.model import Model


def code(gaussians: AlignedGaussians, model: Model) -> Code:
    return gaussian_code(gaussians, gaussians.inverse_deviations, "* w")
