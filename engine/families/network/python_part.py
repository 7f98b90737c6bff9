"""A network in an exported Python module."""

from engine.families.network.classifier import Network
from engine.files.models.python_file import Code
from engine.model.model import Model

_SCORE = """
def score(z, layers):
    for weights, bias in layers[:-1]:
        z = %s
    weights, bias = layers[-1]
    return z @ weights.T + bias
"""
_UNITS = {"tanh": "np.tanh(z @ weights.T + bias)", "relu": "np.maximum(z @ weights.T + bias, 0)"}


def code(network: Network, model: Model) -> Code:
    return Code((_SCORE % _UNITS[network.activation],), {"layers": network.layers})
