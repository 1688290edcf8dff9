"""What to say when the extra `maps` is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager

from pragpref.core.errors import PragprefError


@contextmanager
def needing_extra() -> Iterator[None]:
    """Around an import, turn a missing library into a message that says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        extra = "translation" if error.name == "transformers" else "maps"
        cause = f"map questions need {error.name}: run `pip install 'pragpref[{extra}]'`"
        raise PragprefError(cause) from None
