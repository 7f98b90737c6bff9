"""Gaussian scores in an exported Python module."""

from engine.core.arrays import Floats
from engine.families.gaussian.classifier import LARGEST_SQUARE, Gaussians
from engine.files.models.python_file import Code

_SCORE = '''
def score(z, means, whitenings, peaks%s):
    """A Gaussian's peak is ln(prior) - ln(det covariance) / 2. Half the squared distance goes."""
    with np.errstate(over="ignore"):
        squares = [(((z - m) %s) ** 2).sum(axis=1) for m, w in zip(means, whitenings)]
    each = peaks - np.minimum(np.column_stack(squares), LARGEST_SQUARE) / 2
    return %s
'''


def gaussian_code(gaussians: Gaussians, whitenings: Floats, whiten: str) -> Code:
    """`whiten` is the code that applies `w`, one of the `whitenings`, to the rows before it."""
    given = {"means": gaussians.means, "whitenings": whitenings, "peaks": gaussians.peaks}
    constants = (f"LARGEST_SQUARE = {LARGEST_SQUARE}  # Keeps a distant point's scores finite.",)
    if gaussians.sides is None:
        return Code((_SCORE % ("", whiten, "each"),), given, constants)
    score = _SCORE % (", sides", whiten, "each[:, sides[0]] - each[:, sides[1]]")
    return Code((score,), {**given, "sides": gaussians.sides}, constants)
