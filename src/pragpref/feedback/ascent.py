"""Renamed to `optimize`."""

from pragpref.feedback.optimize import ascend

__all__ = ["ascend"]
