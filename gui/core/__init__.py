"""What every part of the window uses: the theme, the worker, storage and the log."""
