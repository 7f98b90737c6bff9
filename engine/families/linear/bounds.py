"""Linear scores are polynomials in the position on screen, as the features are."""

from engine.families.linear.classifier import Linear
from engine.regions.field import Field


def score_field(linear: Linear, features: Field) -> Field:
    return features.combined(linear.weights, linear.bias)
