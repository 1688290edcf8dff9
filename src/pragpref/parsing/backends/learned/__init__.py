"""The trainable backend: a small network over a frozen sentence encoder and the lexicon.

`encoder` embeds clauses, `similarity` compares them with the features, `signals` adds what the
lexicon found, `network` weighs it all, `reader` makes parses, and `storage` keeps the weights.
"""

from pragpref.core.errors import PragprefError

try:
    from pragpref.parsing.backends.learned.reader import Learned
except ModuleNotFoundError as error:
    raise PragprefError(
        f"the learned backend needs {error.name}: run `pip install 'pragpref[learned]'`"
    ) from None

__all__ = ["Learned"]
