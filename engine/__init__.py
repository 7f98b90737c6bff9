"""Classification on numpy arrays. Nothing in this package imports Qt."""

__version__ = "0.2.0"
