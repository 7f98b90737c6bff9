"""A random forest."""

from typing import Literal

from engine.families.tree import CRITERION, MAX_DEPTH, MIN_LEAF
from engine.insight.tabs import Count, PartOptions
from engine.settings.family import Family
from engine.settings.setting import Setting
from engine.settings.tab import Tab

TREES = Setting(
    "trees",
    50,
    "Trees",
    "How many trees vote. Each is grown on a random sample of the points.",
    bounds=(1, 1000),
    titled=lambda count: f"{count} tree{'s' * (count > 1)}",
    stops=(1, 2, 3, 5, 10, 15, 20, 30, 50, 75, 100, 150, 200),
)


class _Forest(PartOptions, frozen=True):
    # The trees that have joined the first.
    step: Count | Literal["end"] = "end"
    page: Count = 0
    tree: Count | None = None


FAMILY = Family(
    (__name__, "engine.families.tree"),
    "Random forest",
    "Many trees vote, each grown on a random sample of the points.",
    "Trees",
    main_settings=(TREES, MAX_DEPTH),
    more_settings=(MIN_LEAF, CRITERION),
    tabs=(
        Tab(
            "forest",
            "Forest",
            "The trees one by one, the out-of-bag error, and which features matter.",
            _Forest,
            "inspector.panel",
            readings=("trees", "oob_error", "left_out"),
        ),
    ),
    uses_only_thresholds=True,
    memorises=True,
    is_random=True,
)
