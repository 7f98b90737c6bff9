"""A solver's steps: replayed, raced, and drawn on the loss surface."""
