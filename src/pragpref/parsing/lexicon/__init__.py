"""The offline backend: the schema's words and general English, with no model.

A text passes through `vocabulary` (phrases), `binding` (which adjective or amount belongs to which
feature), `clauses` (clauses and list items), `attitudes` (for or against), `tradeoffs` (what is
not a wish) and `stances` (mentions). Reading in context adds `language` (whether it is English),
`options` (which option is spoken of) and `directions` (which way, if that is sure).
"""

from pragpref.parsing.lexicon.reader import Lexicon

__all__ = ["Lexicon"]
