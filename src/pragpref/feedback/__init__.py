"""Improving the parser from ticked statements and from later choices."""
