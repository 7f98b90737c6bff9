"""All that a solver knows of a loss."""

from typing import NamedTuple, Protocol

from engine.core.arrays import Floats, Ints


class Evaluation(NamedTuple):
    """The mean penalised loss, its derivatives, and the lowest P(own class) of any point."""

    value: float
    gradient: Floats
    hessian: Floats | None
    least_likely: float


class Objective(Protocol):
    """A convex function of `size` parameters that averages over `count` points."""

    size: int
    count: int

    @property
    def extents(self) -> Floats:
        """For each parameter, the largest number that it multiplies."""

    @property
    def units(self) -> Floats:
        """What to multiply the parameters by before their sizes are compared."""

    def ridge(self, hessian: Floats) -> Floats:
        """A tiny addition to the diagonal, for where collinear points make the Hessian singular."""

    def evaluate(self, theta: Floats, hessian: bool = False) -> Evaluation:
        """The value is infinite where `theta` is not allowed."""

    def batch_gradient(self, theta: Floats, rows: Ints) -> Floats:
        """The gradient as estimated from some of the points."""

    def sample_hessian(self, theta: Floats, count: int) -> Floats:
        """The Hessian as estimated from `count` of the points."""

    def hessian_cost(self, count: int) -> float:
        """About how many gradients take as long as that Hessian and its factors."""

    def allows(self, theta: Floats) -> bool: ...

    def rough_solve(self, vector: Floats, value: float) -> Floats:
        """A cheap stand-in for H⁻¹·vector, near where the objective has this value."""

    def safe_step(self, batch_size: int) -> float:
        """A gradient step short enough not to overshoot."""
