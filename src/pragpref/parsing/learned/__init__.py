"""The trainable backend: a small network over a frozen sentence encoder and the lexicon.

`encoder` embeds clauses, `similarity` compares them with the features, `signals` adds what the
lexicon found, `associations` guesses how else a feature is spoken of, `network` weighs it all,
`reader` makes parses, and `storage` keeps the weights.

Saved parsers depend on what each signal means. A change to that needs a new format in `storage`.
"""

from pragpref.core.errors import PragprefError

try:
    from pragpref.parsing.learned.reader import Learned
except ModuleNotFoundError as error:
    raise PragprefError(
        f"the learned backend needs {error.name}: run `pip install 'pragpref[learned]'`"
    ) from None

__all__ = ["Learned"]
