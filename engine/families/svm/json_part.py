"""An SVM in a model file. Its support vectors are the file's points."""

from dataclasses import astuple
from typing import Annotated, Literal, Self

import numpy as np
from msgspec import Meta

from engine.families.svm.fit import MOST_ROWS
from engine.families.svm.kernels import Kernel
from engine.families.svm.machine import Machine, machine_of
from engine.files.models.json_parts import (
    ClassifierRecord,
    HighestRecord,
    OneVsOneRecord,
    OneVsRestRecord,
    rule_record,
    stored_rows,
    vector,
)
from engine.files.stored import Record, Rows, require
from engine.model.model import Model
from engine.model.strategies import Strategy

# Within these, every score is finite.
_Weight = Annotated[float, Meta(ge=-1e12, le=1e12)]
_Bias = Annotated[float, Meta(ge=-1e100, le=1e100)]
_LARGEST_LINEAR_VECTOR = 1e100


class _Binary(Record, frozen=True):
    support: Annotated[list[Annotated[int, Meta(ge=0, lt=MOST_ROWS)]], Meta(min_length=1)]
    weights: list[_Weight]
    bias: _Bias


class MachineRecord(ClassifierRecord, frozen=True, tag="svm"):
    rule: HighestRecord | OneVsRestRecord | OneVsOneRecord
    kernel: Literal["rbf", "linear", "poly"]
    gamma: Annotated[float, Meta(gt=0, le=1e100)]
    power: Annotated[int, Meta(ge=2, le=6)]
    offset: Annotated[float, Meta(ge=0, le=100)]
    cost: Annotated[float, Meta(gt=0, le=1e6)]
    copies: Annotated[
        list[Annotated[int, Meta(ge=1, le=MOST_ROWS)]], Meta(min_length=1, max_length=MOST_ROWS)
    ]
    machines: list[_Binary]

    @classmethod
    def of(cls, machine: Machine) -> Self:
        machines = [
            _Binary(np.flatnonzero(row).tolist(), row[row != 0].tolist(), bias)
            for row, bias in zip(machine.weights, machine.bias.tolist(), strict=True)
        ]
        kind, gamma, power, offset = astuple(machine.kernel)
        rule, copies = rule_record(machine), machine.copies.tolist()
        return cls(rule, kind, gamma, power, offset, machine.cost, copies, machines)

    def build(self, width: int, classes: int, training: Rows) -> Machine:
        points, labels, _ = training
        rule, count = self.rule.build(classes), len(self.copies)
        require(len(labels) == count, f"it has {len(labels):,} of its {count:,} support vectors")
        require(isinstance(rule, Strategy) or classes == 2, "three classes need a strategy")
        wanted = len(rule.duels) if isinstance(rule, Strategy) else 1
        require(len(self.machines) == wanted, f"`machines` must have length {wanted}")
        is_held = self.kernel != "linear" or np.abs(points).max() < _LARGEST_LINEAR_VECTOR
        require(is_held, "its support vectors overflow")
        weights = np.zeros((wanted, count))
        for row, each in zip(weights, self.machines, strict=True):
            require(max(each.support) < count, "`support` names a vector that is not there")
            require(len(set(each.support)) == len(each.support), "`support` names a vector twice")
            require(all(each.weights), "a support vector has a weight of 0")
            row[each.support] = vector(each.weights, len(each.support), "weights")
        kernel = Kernel(self.kernel, self.gamma, self.power, self.offset)
        bias, copies = np.array([each.bias for each in self.machines]), np.array(self.copies)
        return Machine(kernel, self.cost, points.T, labels, copies, weights, bias, rule)


def training_rows(model: Model) -> Rows:
    machine = machine_of(model.classifier)
    return stored_rows(model.steps, machine.vectors, machine.labels)


RECORD = MachineRecord
