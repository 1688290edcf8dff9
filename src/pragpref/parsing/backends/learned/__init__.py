"""The trainable backend: a small network over a frozen sentence encoder and the lexicon.

`encoder` embeds clauses, `signals` compares them with the features, `network` weighs those
signals, `reader` turns its decisions into parses, and `storage` keeps its weights.
"""

from pragpref.core.errors import PragprefError

try:
    from pragpref.parsing.backends.learned.reader import Learned
except ModuleNotFoundError as error:
    raise PragprefError(
        f"the learned backend needs {error.name}: run `pip install 'pragpref[learned]'`"
    ) from None

__all__ = ["Learned"]
