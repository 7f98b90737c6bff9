"""Stage 1: from a file or pasted text to rows of text."""
