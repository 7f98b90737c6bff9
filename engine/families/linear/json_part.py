"""A linear classifier in a model file."""

from typing import Annotated, Any, Self

from msgspec import Meta

from engine.core.errors import InputError
from engine.families.linear.classifier import Linear, linear_of
from engine.files.models.json_parts import (
    ClassifierRecord,
    RuleRecord,
    ThresholdsRecord,
    rule_record,
    score_count,
    vector,
)
from engine.files.stored import Rows, matrix, require
from engine.model.coefficients import Coefficients, in_own_units
from engine.model.model import Model
from engine.model.rules import Unit

# Unscaled features of very different sizes do get huge weights. Scores must still be finite.
_Weight = Annotated[float, Meta(ge=-1e270, le=1e270)]


class LinearRecord(ClassifierRecord, frozen=True, omit_defaults=True, tag="linear"):
    rule: RuleRecord | ThresholdsRecord
    weights: list[list[_Weight]]
    bias: list[_Weight]
    sizes: list[Annotated[float, Meta(ge=0)]] | None = None
    unit: Unit = Unit.LOG_ODDS

    @classmethod
    def of(cls, linear: Linear) -> Self:
        sizes = None if linear.sizes is None else linear.sizes.tolist()
        numbers = linear.weights.tolist(), linear.bias.tolist(), sizes
        return cls(rule_record(linear), *numbers, linear.unit)

    def build(self, width: int, classes: int, training: Rows) -> Linear:
        require(len(training.labels) == 0, "a linear model has no training points")
        rule = self.rule.build(classes)
        count = score_count(rule, classes)
        require(len(self.weights) == count, f"`weights` must have {count} rows")
        weights, bias = matrix(self.weights, width, "`weights`"), vector(self.bias, count, "bias")
        sizes = None if self.sizes is None else vector(self.sizes, width, "sizes")
        return Linear(weights, bias, rule, sizes, self.unit)


def own_units(model: Model) -> dict[str, Any] | None:
    def record(found: Coefficients) -> dict[str, Any]:
        plane = {"plane": record(found.plane)} if found.plane else {}
        numbers = {"intercept": found.intercepts.tolist(), "coef": found.weights.tolist()}
        return {"terms": found.term_names, **numbers, **plane}

    linear = linear_of(model.classifier)
    try:
        return record(in_own_units(model, linear.weights, linear.bias))
    except InputError:
        # They are out of range. The model does not depend on them, so it can still be saved.
        return None


RECORD = LinearRecord
