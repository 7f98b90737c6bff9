"""What a classifier is, and how its scores become a class."""
