"""What a family's `fit` is given."""

from dataclasses import dataclass

from engine.core.arrays import Floats, Ints
from engine.settings.settings import Settings

# The last fit's parameters: for the model, or for each binary one.
WarmStart = tuple[Floats, ...]


@dataclass(frozen=True, eq=False)
class Indicators:
    """The `features` that stand for one categorical column, and each one's two values."""

    features: slice
    off: Floats
    on: Floats


@dataclass(frozen=True, eq=False)
class Problem:
    """Points to learn from, a column each. Labels run from 0, and no class is empty.

    `categories` are given unless a projection or a polynomial has mixed them up.
    `tickets` are the data set's, for random draws that neither row order nor a drag may change.
    """

    features: Floats
    labels: Ints
    classes: int
    settings: Settings
    has_wild_values: bool = False
    warm_start: WarmStart = ()
    categories: tuple[Indicators, ...] = ()
    # For notices. A binary model of a strategy has none.
    class_names: tuple[str, ...] = ()
    tickets: Ints | None = None
