"""People's reasons: parsing them in the background, and reviewing the parses."""
