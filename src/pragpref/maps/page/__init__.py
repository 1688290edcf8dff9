"""The page of `pragpref maps serve`, and its API."""
