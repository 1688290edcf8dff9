"""The terminal: results on standard output, messages on standard error."""

from rich.console import Console

# Markup is off because users' words, brackets included, pass through both.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
