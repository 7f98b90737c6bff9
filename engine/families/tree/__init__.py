"""A decision tree (CART). The forest builds on this folder."""

from typing import Annotated, Literal

from msgspec import Meta

from engine.insight.tabs import Count, PartOptions
from engine.settings.family import Family
from engine.settings.setting import Setting
from engine.settings.tab import Tab

MAX_DEPTH: Setting[int | Literal["none"]] = Setting(
    "max_depth",
    "none",
    "Depth",
    "The most questions that a tree may ask about one point.",
    bounds=(1, 1000),
    word=("none", "No limit"),
    first=3,
    titled=lambda depth: f"depth ≤ {depth}" * (depth != "none"),
    stops=range(1, 21),
)
MIN_LEAF = Setting(
    "min_leaf",
    1,
    "Smallest leaf",
    "No split may leave fewer training points than this on either side.",
    bounds=(1, 1e6),
    titled=lambda points: f"leaves of {points} or more" * (points > 1),
    stops=(*range(1, 11), 15, 20, 30, 50, 100),
)
CRITERION = Setting(
    "criterion",
    "gini",
    "Criterion",
    "The measure of how mixed the classes are, which each split lowers as far as it can.",
    {"gini": "Gini", "entropy": "Entropy"},
    titled=lambda criterion: "entropy" * (criterion == "entropy"),
)


class _Tree(PartOptions, frozen=True):
    # The answers that lead from the root to the picked node: "yn" is yes, then no.
    node: Annotated[str, Meta(pattern=r"^[yn]*\Z")] | None = None
    # Where the probe was at the click, or () for nowhere. Once it moves, it leads again.
    picked_at: tuple[float, ...] | None = None
    step: Count | Literal["end"] = "end"
    show: Literal["gains", "outline", "rules"] = "gains"
    feature: Count | None = None


FAMILY = Family(
    (__name__,),
    "Decision tree",
    "Yes-or-no questions, each about one feature, cut the space into boxes.",
    "Trees",
    main_settings=(MAX_DEPTH,),
    more_settings=(MIN_LEAF, CRITERION),
    tabs=(
        Tab(
            "tree",
            "Tree",
            "The tree as a diagram and as rules, how it grew, and what each split gains.",
            _Tree,
            "inspector.panel",
            "probe",
            readings=("leaves", "depth", "node_points", "gain"),
        ),
    ),
    uses_only_thresholds=True,
    memorises=True,
)
