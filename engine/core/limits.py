"""The sizes past which input is refused."""

MAX_ROWS = 2_000_000
MAX_FEATURES = 200
# As many as a spreadsheet has.
MAX_COLUMNS = 16_384
MAX_CLASSES = 30
MAX_CATEGORIES = 100
MAX_INDICATOR_CELLS = 40_000_000
MAX_FILE_BYTES = 1 << 30
MAX_UNPACKED_WORKBOOK_BYTES = 512 << 20
# In a sparse or compressed table, whose file says little about its size.
MAX_UNPACKED_CELLS = 32_000_000
MAX_POLYNOMIAL_TERMS = 1_000
MAX_POLYNOMIAL_CELLS = 100_000_000
# The models that one cross-validation trains, and the rows that they see in all.
MAX_REFITS = 40_000
MAX_REFITTED_ROWS = 100_000_000
# Squares of differences must stay finite.
MAX_MAGNITUDE = 1e100
MAX_NOTE_LETTERS = 10_000
# Compared side by side.
MOST_MODELS = 4
