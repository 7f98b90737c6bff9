"""Stage 2: from rows of text to named columns."""
