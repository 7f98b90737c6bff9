"""A loss to minimise, and the solvers."""
