"""The HTTP API, its store and its pages."""
