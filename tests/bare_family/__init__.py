"""The least that a family can be: the example in docs/architecture.md."""

from engine.settings.family import Family

FAMILY = Family((__name__,), "Nearest mean", "The nearest class mean wins.", "Linear")
