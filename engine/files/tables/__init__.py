"""The one table reader, and the CSV writer.

Each stage imports only those before it: `formats` gives rows of text, `structure` finds the columns
among them, `meaning` picks features and classes, and `reading`, `matching` and `cases` build the
results.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.files.tables.cells import spreadsheet_safe
    from engine.files.tables.matching import Addition, pasted_rows, pasted_table
    from engine.files.tables.options import OptionError, TableOptions
    from engine.files.tables.reading import Preview, Table, preview_table, read_table, read_text
    from engine.files.tables.writing import table_text, write_table
else:

    def __getattr__(name: str) -> object:
        """Load the reader on first use: start-up needs only the options."""
        if name in __all__:
            for part in ("options", "cells", "writing", "reading", "matching"):
                if hasattr(module := import_module(f"{__name__}.{part}"), name):
                    return getattr(module, name)
        raise AttributeError(name)


__all__ = [
    "Addition",
    "OptionError",
    "Preview",
    "Table",
    "TableOptions",
    "pasted_rows",
    "pasted_table",
    "preview_table",
    "read_table",
    "read_text",
    "spreadsheet_safe",
    "table_text",
    "write_table",
]
