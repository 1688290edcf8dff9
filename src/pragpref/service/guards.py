"""Moved to `web`."""

from pragpref.service.web.guards import Guards

__all__ = ["Guards"]
