"""Foundations that know nothing of classification."""
