"""A model's answer at one position, and the arithmetic behind it."""
