"""Support vector machines."""

from typing import Literal

from engine.insight.tabs import HAND, PartOptions
from engine.settings.family import Family
from engine.settings.setting import Setting
from engine.settings.tab import Tab

KERNEL = Setting(
    "kernel",
    "rbf",
    "Kernel",
    "How alike two points are: exp(−γ‖x − s‖²), x·s, or (γ x·s + offset) to a power.",
    {"rbf": "RBF", "linear": "Linear", "poly": "Polynomial"},
    titled=lambda kind: {"rbf": "RBF", "linear": "linear", "poly": "polynomial"}[kind] + " kernel",
)
COST = Setting(
    "cost",
    1.0,
    "C",
    "The price of a point inside the margin. A small C gives a wide margin, a large C a hard one.",
    bounds=(1e-6, 1e6),
    titled=lambda cost: f"C = {cost:g}",
)
GAMMA: Setting[float | Literal["auto"]] = Setting(
    "gamma",
    "auto",
    "γ",
    "A larger γ makes each point's influence more local. Automatic is 1 / the sum of the "
    "features' variances.",
    bounds=(1e-30, 1e30),
    word=("auto", "Auto"),
    first=0.5,
    when=lambda values: values[KERNEL] != "linear",
    titled=lambda gamma: "" if gamma == "auto" else f"γ = {gamma:g}",
)
POWER = Setting(
    "kernel_power",
    3,
    "Power",
    "The degree of the polynomial kernel.",
    bounds=(2, 6),
    when=lambda values: values[KERNEL] == "poly",
    titled=lambda power: f"power {power}" * (power != 3),
)
OFFSET = Setting(
    "kernel_offset",
    1.0,
    "Offset",
    "The constant in the polynomial kernel. At 0 it has only terms of the highest degree.",
    bounds=(0, 100),
    when=lambda values: values[KERNEL] == "poly",
    titled=lambda offset: f"offset {offset:g}" * (offset != 1),
)

FAMILY = Family(
    (__name__,),
    "SVM",
    "The widest margin between classes. It gives scores, not probabilities.",
    "Margins",
    main_settings=(KERNEL, COST, GAMMA),
    more_settings=(POWER, OFFSET),
    tabs=(
        Tab(
            "margins",
            "Margins",
            "Each point's margin and its loss, and each support vector's share at the probe.",
            PartOptions,
            show="inspector.panel",
            readings=("inside_margin", "margin_width"),
            follows="probe",
        ),
        HAND,
    ),
    facts={"support_vectors": "Support vectors"},
    is_multiclass=False,
    gives_probabilities=False,
    favours_wide_features=lambda _: True,
    fits_strategies=True,
    needs_sorted_rows=True,
    bisects=True,
)
