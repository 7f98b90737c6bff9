"""The one table reader, and the CSV writer.

Each stage imports only those before it: `formats` gives rows of text, `structure` finds the columns
among them, `meaning` picks features and classes, and `reading`, `matching` and `cases` build the
results.
"""
