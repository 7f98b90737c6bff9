"""A small neural network."""

import re

from engine.core.errors import InputError
from engine.insight.tabs import TRAINING, Count, PartOptions
from engine.optimise.settings import L2, SOLVER_SETTINGS
from engine.settings.family import Family
from engine.settings.setting import Setting
from engine.settings.tab import Tab

MOST_LAYERS, MOST_UNITS = 3, 32


def _tidy_layers(text: str) -> str:
    sizes = re.split(r"[\s,;x×]+", text.strip(" ,()[]"))
    allowed = set(map(str, range(1, MOST_UNITS + 1)))
    if len(sizes) > MOST_LAYERS or not allowed.issuperset(sizes):
        raise InputError(
            f"hidden must be up to {MOST_LAYERS} layers of 1 to {MOST_UNITS} units, "
            f"such as 8,8, not {text[:40]!r}."
        )
    return ",".join(sizes)


HIDDEN = Setting(
    "hidden",
    "8,8",
    "Hidden layers",
    f"The units in each hidden layer, such as 8,8: up to {MOST_LAYERS} layers of {MOST_UNITS}.",
    tidy=_tidy_layers,
    titled=lambda sizes: f"hidden {sizes}",
)
ACTIVATION = Setting(
    "activation",
    "tanh",
    "Activation",
    "What each hidden unit does to its sum. tanh gives curves, and ReLU straight pieces.",
    {"tanh": "tanh", "relu": "ReLU"},
)


class _Diagram(PartOptions, frozen=True):
    unit: Count | None = None


FAMILY = Family(
    (__name__,),
    "Neural network",
    "Layers of simple units learn features that bend the boundary.",
    "Networks",
    main_settings=(HIDDEN, ACTIVATION),
    more_settings=(L2, *SOLVER_SETTINGS),
    tabs=(
        Tab(
            "network",
            "Network",
            "The weights as lines, and what each unit responds to.",
            _Diagram,
            show="diagram.panel",
        ),
        TRAINING,
    ),
    facts={"iterations": "Iterations"},
    favours_wide_features=lambda _: True,
    # Training magnifies rounding, so a replay must add the rows up in the same order.
    needs_row_order=lambda _: True,
    is_random=True,
)
