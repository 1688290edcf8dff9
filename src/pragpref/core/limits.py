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
