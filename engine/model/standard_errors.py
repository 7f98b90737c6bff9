"""How sure an unpenalised fit is of its coefficients, as a model file also holds it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

# Why a coefficient has no standard error. An `unused` term is off the plane that the model sees.
Cause = Literal["collinear", "separated", "unused"]
StandardError = Annotated[float, Meta(gt=0)] | Cause


class StandardErrors(Struct, frozen=True, forbid_unknown_fields=True):
    """Of one fitted model, in the data's own units. An ordinal one's intercepts are thresholds."""

    intercept: list[StandardError]
    coef: list[list[StandardError]]
    deviance: Annotated[float, Meta(ge=0, le=1e300)]
    # Those that the data can tell apart.
    parameters: Annotated[int, Meta(ge=0, le=10**6)]

    @property
    def aic(self) -> float:
        return self.deviance + 2 * self.parameters
