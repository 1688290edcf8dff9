"""The trainable backend: a small network over two sentence encoders and the lexicon.

`wording` prepares a text, `taggers` read it, `signals` adds the lexicon's reading and the chosen
option's `leads`, `stances` weighs it all, `reader` makes parses, and `storage` keeps the weights.
Saved parsers depend on what each signal means, so a change to that needs a new format.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from pragpref.core.errors import PragprefError

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@contextmanager
def needing_extra() -> Iterator[None]:
    """Around an import, turn a missing library into a message that says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise PragprefError(
            f"the learned backend needs {error.name}: run `pip install 'pragpref[learned]'`"
        ) from None
