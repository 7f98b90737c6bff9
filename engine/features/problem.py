"""What a family's `fit` is given."""

from dataclasses import dataclass

from engine.core.arrays import Floats, Ints
from engine.settings.settings import Settings


@dataclass(frozen=True, eq=False)
class Problem:
    """Points to learn from, a column each. Labels run from 0, and no class is empty."""

    features: Floats
    labels: Ints
    classes: int
    settings: Settings
    has_wild_values: bool = False
    warm_start: tuple[Floats | None, ...] = ()
