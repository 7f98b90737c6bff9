"""Gaussian scores in an exported Python module."""

from typing import Any

from engine.core.arrays import Floats
from engine.families.gaussian.classifier import LARGEST_SQUARE, Gaussians
from engine.files.models.python_file import Code

_SCORE = '''
def score(z, %s):
    """A Gaussian's peak is ln(prior) - ln(det covariance) / 2. Half the squared distance goes."""
    with np.errstate(over="ignore"):
        squares = [(((z - m) %s) ** 2).sum(axis=1) for m, w in zip(means, whitenings)]
    each = peaks - np.minimum(np.column_stack(squares), LARGEST_SQUARE) / 2%s
    return %s
'''


def gaussian_code(gaussians: Gaussians, whitenings: Floats, whiten: str) -> Code:
    """`whiten` is the code that applies `w`, one of the `whitenings`, to the rows before it."""
    given: dict[str, Any] = {
        "means": gaussians.means,
        "whitenings": whitenings,
        "peaks": gaussians.peaks,
    }
    constants = (f"LARGEST_SQUARE = {LARGEST_SQUARE}  # Keeps a distant point's scores finite.",)
    linear, answer = "", "each"
    if gaussians.linear_part is not None:
        given["weights"], given["bias"] = gaussians.linear_part
        linear = "\n    each += z @ weights.T + bias  # The logarithms of the categories' shares."
    if gaussians.sides is not None:
        given["sides"], answer = gaussians.sides, "each[:, sides[0]] - each[:, sides[1]]"
    return Code((_SCORE % (", ".join(given), whiten, linear, answer),), given, constants)
