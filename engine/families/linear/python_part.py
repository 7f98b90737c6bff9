"""Linear scores in an exported Python module."""

from engine.families.linear.classifier import Linear
from engine.files.models.python_file import Code
from engine.model.model import Model

_SCORE = """
def score(z, weights, bias):
    return z @ weights.T + bias
"""


def code(linear: Linear, model: Model) -> Code:
    return Code((_SCORE,), {"weights": linear.weights, "bias": linear.bias})
