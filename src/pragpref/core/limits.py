"""Sizes past which input is refused. docs/formats.md lists them for users."""

MAX_TEXT_CHARACTERS = 20_000
MAX_FEATURES = 500
MAX_CATEGORY_VALUES = 500
MAX_OPTIONS = 1_000
MAX_NESTING = 32
MAX_SCHEMA_BYTES = 2_000_000
MAX_LINE_CHARACTERS = 20_000_000
# A number this many ranges away from its own is a mistake, and would swamp the arithmetic.
MAX_RANGES = 10_000
# What a workbook may unpack to. A sheet's cells are counted up to its last row and column.
MAX_SHEET_CELLS = 10_000_000
MAX_UNPACKED_BYTES = 250_000_000
# Past these bytes, a workbook may be only so many times its file's size. Ten is usual.
SMALL_UNPACKED_BYTES, MAX_UNPACKED_RATIO = 10_000_000, 100
# What a Parquet file may unpack to, with those bytes, for each megabyte of its size or part of one.
MAX_PARQUET_ROWS = 1_000_000
MAX_PARQUET_VALUES = 5_000_000
MAX_OPTION_CHARACTERS = 100_000
