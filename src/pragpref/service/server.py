"""Moved to `web`."""

from pragpref.service.web.server import listening, run

__all__ = ["listening", "run"]
