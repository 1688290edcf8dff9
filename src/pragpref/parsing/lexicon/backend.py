"""The `lexicon` backend."""

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from pragpref.core.parse import Parse
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.parsing.backend import Backend, BackendSettings
from pragpref.parsing.cleaning import clean, is_no_answer

if TYPE_CHECKING:
    from pragpref.parsing.lexicon.reader import Lexicon

# Fewer characters than this take less time to read than to hand to a thread.
_QUICK_CHARACTERS = 1000
# Slang and typos pass for another language now and then, but not in this share of a file.
_FOREIGN_SHARE = 0.1
# A few texts that all say nothing are no sign of trouble.
_FEWEST_TEXTS = 10
_ONLY_ENGLISH = "The lexicon backend reads only English, and finds no direction in other languages."
_ADVICE = "Use --backend learned, or an LLM backend such as --backend openai."


class LexiconBackend(Backend):
    """Reads English by rule, offline and with no download."""

    reads_whole_quotes = False

    def __init__(self, schema: Schema, settings: BackendSettings) -> None:
        super().__init__(schema, settings)
        self._lock = threading.Lock()
        self._texts = self._foreign = self._empty = 0
        self._warned = False

    @cached_property
    def _lexicon(self) -> "Lexicon":
        # This is the default backend, and a survey without reasons should not pay for the import.
        from pragpref.parsing.lexicon.reader import Lexicon

        return Lexicon(self.schema)

    def read(self, queries: Sequence[Query]) -> list[Parse]:
        name = self.settings.backend
        readings = self._lexicon.read_queries(queries)
        parses = [Parse.of(reading.mentions, self.schema, name) for reading in readings]
        with self._lock:
            self._texts += len(readings)
            self._foreign += sum(reading.foreign for reading in readings)
            self._empty += sum(not reading.mentions for reading in readings)
        return parses

    def notes(self) -> list[str]:
        """One warning, once, if many texts were in another language or most had no mention."""
        with self._lock:
            note = None if self._warned else self._trouble()
            self._warned |= note is not None
        return [f"{note} {_ADVICE}"] if note else []

    def caveat(self, text: str) -> str | None:
        foreign = not is_no_answer(text) and self._lexicon.is_foreign(clean(text).text)
        return f"{_ONLY_ENGLISH} {_ADVICE}" if foreign else None

    def _trouble(self) -> str | None:
        if self._foreign > _FOREIGN_SHARE * self._texts:
            return (
                f"{self._foreign:,} of {self._texts:,} texts seem{'s' * (self._foreign == 1)} to "
                f"be in another language. {_ONLY_ENGLISH}"
            )
        if self._texts >= _FEWEST_TEXTS and 2 * self._empty > self._texts:
            return (
                f"The lexicon backend found no feature in {self._empty:,} of {self._texts:,} "
                "texts: it needs the schema's own words or their synonyms."
            )
        return None

    async def aread(self, items: Sequence[Query | Parse]) -> list[Parse]:
        if sum(len(each.text) for each in items if isinstance(each, Query)) < _QUICK_CHARACTERS:
            return list(self.stream(iter(items)))
        return await super().aread(items)
