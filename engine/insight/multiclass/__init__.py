"""The strategies for many classes, and their binary models."""
