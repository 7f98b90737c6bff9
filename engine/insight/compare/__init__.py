"""Models against each other, and against the best possible one."""
