"""An SVM's scores in an exported Python module."""

from engine.families.svm.kernels import LARGEST_BASE
from engine.families.svm.machine import Machine
from engine.files.models.python_file import Code
from engine.model.model import Model

_LINEAR = '''
def score(z, weights, bias):
    """A row of weights is one machine's w: its support vectors, weighted and added up."""
    f = z @ weights.T + bias
    return %s
'''
_RBF = '''
def score(z, vectors, weights, bias, gamma):
    """A row of weights has one machine's alpha * y for each support vector."""
    with np.errstate(over="ignore"):
        kernel = np.exp(-gamma * ((z[:, None] - vectors) ** 2).sum(axis=2))
    f = kernel @ weights.T + bias
    return %s
'''
_POLYNOMIAL = f'''
def score(z, vectors, weights, bias, gamma, offset, power):
    """A row of weights has one machine's alpha * y for each support vector."""
    with np.errstate(over="ignore"):
        kernel = np.clip(gamma * (z @ vectors.T) + offset, -{LARGEST_BASE}, {LARGEST_BASE}) ** power
    f = kernel @ weights.T + bias
    return %s
'''


def code(machine: Machine, model: Model) -> Code:
    kernel, result = machine.kernel, "f" if machine.strategy else "np.hstack([-f, f])"
    if kernel.kind == "linear":
        return Code((_LINEAR % result,), {"weights": machine.normals, "bias": machine.bias})
    parameters = {
        "vectors": machine.vectors.T,
        "weights": machine.weights,
        "bias": machine.bias,
        "gamma": kernel.gamma,
    }
    if kernel.kind == "rbf":
        return Code((_RBF % result,), parameters, numbers=machine.vectors.size + machine.width)
    parameters |= {"offset": kernel.offset, "power": kernel.power}
    return Code((_POLYNOMIAL % result,), parameters)
