"""Pictures described once, for the screen and the figure export to draw."""
