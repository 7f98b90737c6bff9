"""What the families that model each class as a Gaussian share."""

from engine.settings.setting import Setting

PRIORS = Setting(
    "priors",
    "frequency",
    "Priors",
    "How likely each class is before a point is seen.",
    {"frequency": "Class frequency", "equal": "Equal"},
)
