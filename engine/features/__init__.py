"""From a table's columns to what a classifier sees, and the plane on show."""
