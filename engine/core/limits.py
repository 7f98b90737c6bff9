"""The sizes past which input is refused."""

MAX_ROWS = 2_000_000
MAX_FEATURES = 200
MAX_CLASSES = 30
MAX_FILE_BYTES = 1 << 30
MAX_UNPACKED_WORKBOOK_BYTES = 512 << 20
MAX_POLYNOMIAL_TERMS = 1_000
MAX_POLYNOMIAL_CELLS = 100_000_000
# Squares of differences must stay finite.
MAX_MAGNITUDE = 1e100
# Compared side by side.
MOST_MODELS = 4
