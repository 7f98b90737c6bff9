"""An SVM's scores as ONNX nodes. ONNX's own SVMClassifier has only single precision."""

from engine.families.svm.fast import FARTHEST_OFFSET
from engine.families.svm.kernels import LARGEST_BASE, NEGLIGIBLE
from engine.families.svm.machine import Machine
from engine.files.models.onnx_graph import Value


def score(machine: Machine, features: Value) -> Value:
    if machine.kernel.kind == "linear":
        values = features @ machine.normals.T + machine.bias
    else:
        kernel = _rbf if machine.kernel.kind == "rbf" else _polynomial
        values = kernel(machine, features) @ machine.weights.T + machine.bias
    return values if machine.strategy else (-values).beside(values)


def _polynomial(machine: Machine, features: Value) -> Value:
    kernel = machine.kernel
    # γ goes into the matrix, as onnxruntime would round a lone factor to single precision.
    base = features @ (kernel.gamma * machine.vectors) + kernel.offset
    return base.clipped(LARGEST_BASE).op("Pow", float(kernel.power))


def _rbf(machine: Machine, features: Value) -> Value:
    if (expansion := machine.expansion) is None:
        gaps = features.op("Unsqueeze", [1]) - machine.vectors.T
        exponent = (gaps * gaps).op("ReduceSum", [-1], keepdims=0) * -machine.kernel.gamma
    else:
        # Negated twice, since onnxruntime drops a lone "− 0" or "× 1", judged in single precision.
        offsets = (features.graph.constant(expansion.centre.T) - features) * -expansion.root
        offsets, table = offsets.clipped(FARTHEST_OFFSET), expansion.table.T
        exponent = offsets @ table[:-2] + table[-2] - (offsets * offsets).sum()
    return exponent.op("Max", NEGLIGIBLE).op("Exp")
