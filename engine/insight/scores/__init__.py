"""How well one model does, and what a threshold changes."""
