"""The offline backend: the schema's words and general English, with no model.

A text passes through `vocabulary` (phrases), `binding` (which adjective or amount belongs to which
feature), `clauses` (clauses and list items), `attitudes` (for or against), `tradeoffs` (what is
not a wish) and `stances` (mentions).
"""

from collections.abc import Sequence

from pragpref.core.parse import Mention, Parse
from pragpref.core.schema import Schema
from pragpref.parsing.lexicon.attitudes import assign_attitudes
from pragpref.parsing.lexicon.binding import bind
from pragpref.parsing.lexicon.clauses import split
from pragpref.parsing.lexicon.features import feature_infos
from pragpref.parsing.lexicon.stances import mentions_of
from pragpref.parsing.lexicon.tradeoffs import concede
from pragpref.parsing.lexicon.vocabulary import Vocabulary


class Lexicon:
    """Reads texts about one schema. Threads may share it."""

    def __init__(self, schema: Schema) -> None:
        infos = feature_infos(schema)
        self._schema = schema
        self._numbers = [info for info in infos if info.feature.type == "number"]
        self._vocabulary = Vocabulary(schema, infos)

    def mentions(self, text: str) -> list[Mention]:
        """What the text says of the features, in the order that it says it."""
        clauses = split(bind(self._vocabulary.scan(text), self._numbers))
        assign_attitudes(clauses)
        concede(clauses)
        return mentions_of(clauses, text, self._schema)

    def read(self, texts: Sequence[str]) -> list[Parse]:
        return [Parse.of(self.mentions(text), self._schema, "lexicon") for text in texts]
