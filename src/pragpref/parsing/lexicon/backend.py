"""The `lexicon` backend."""

from collections.abc import Sequence

from pragpref.core.parse import Parse
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.parsing.backend import Backend, BackendSettings
from pragpref.parsing.lexicon import Lexicon

# Fewer characters than this take less time to read than to hand to a thread.
_QUICK_CHARACTERS = 1000


class LexiconBackend(Backend):
    """Reads English by rule, offline and with no download."""

    reads_whole_quotes = False

    def __init__(self, schema: Schema, settings: BackendSettings) -> None:
        super().__init__(schema, settings)
        self._lexicon = Lexicon(schema)

    def read(self, queries: Sequence[Query]) -> list[Parse]:
        name = self.settings.backend
        return [Parse.of(self._lexicon.read_query(each), self.schema, name) for each in queries]

    async def aread(self, items: Sequence[Query | Parse]) -> list[Parse]:
        if sum(len(each.text) for each in items if isinstance(each, Query)) < _QUICK_CHARACTERS:
            return list(self.stream(iter(items)))
        return await super().aread(items)
