"""Giving options that are texts a value on each feature."""
