"""k nearest neighbours."""

from typing import Literal

from engine.settings.family import Family
from engine.settings.setting import Setting

LARGEST_K = 50

K: Setting[int | Literal["cv"]] = Setting(
    "k",
    5,
    "k",
    "How many nearest points vote. Cross-validation can choose it.",
    bounds=(1, 1e9),
    word=("cv", "By CV"),
    titled=lambda k: "k by cross-validation" if k == "cv" else f"k = {k}",
    keys={"raise": "]", "lower": "["},
)
METRIC = Setting(
    "metric",
    "euclidean",
    "Metric",
    "Distance as the straight line, the sum of the differences, or the largest difference.",
    {"euclidean": "Euclidean", "manhattan": "Manhattan", "chebyshev": "Chebyshev"},
)
WEIGHTED = Setting(
    "weighted", False, "Weight by distance", "Each neighbour's vote counts as 1 / distance."
)

FAMILY = Family(
    (__name__,),
    "k-NN",
    "The k nearest points vote.",
    "Neighbours",
    main_settings=(K,),
    more_settings=(METRIC, WEIGHTED),
    facts={"k": "k"},
    tune_readings=("voters", "radius"),
    shortcut="Ctrl+4",
    favours_wide_features=lambda _: True,
    fits_strategies=True,
    uses_only_distances=True,
    memorises=True,
    needs_row_order=lambda _: True,
    fewest_rows=lambda values: 0 if (k := values[K]) == "cv" else k + 1,
    bisects=True,
)
