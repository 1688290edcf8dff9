"""The trainable backend: a small network over a frozen sentence encoder and the lexicon.

`encoder` embeds clauses, `similarity` compares them with the features, `signals` adds what the
lexicon found, `associations` guesses how else a feature is spoken of, `network` weighs it all,
`reader` makes parses, and `storage` keeps the weights.

Saved parsers depend on what each signal means. A change to that needs a new format in `storage`.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from pragpref.core.errors import PragprefError


@contextmanager
def needing_extra() -> Iterator[None]:
    """Around an import, turn a missing library into a message that says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise PragprefError(
            f"the learned backend needs {error.name}: run `pip install 'pragpref[learned]'`"
        ) from None
