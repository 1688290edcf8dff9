"""The vectors of people's reasons, stored so that each sentence is embedded once."""

from functools import cached_property

import numpy as np

from pragpref.parsing.parser import Parser
from pragpref.pipeline import column_texts, sentences_of
from pragpref.rewards.learner import ReasonVectors
from pragpref.service.storage.database import Database

_REASONS_AT_ONCE = 256
_FLOAT = "<f4"
_MISSING = """
    SELECT DISTINCT reason FROM answers WHERE reason IS NOT NULL AND {whose}
    AND NOT EXISTS (SELECT 1 FROM vectors WHERE reason = answers.reason)
"""
# Its author may have been deleted while the reason was embedded.
_INSERT = """
    INSERT OR IGNORE INTO vectors SELECT ?1, ?2, ?3, ?4
    WHERE EXISTS (SELECT 1 FROM answers WHERE reason = ?1)
"""


class Embedder:
    """Keeps the stored vectors complete. It does nothing for a parser with no encoder."""

    def __init__(self, parser: Parser, database: Database) -> None:
        self._parser = parser
        self._database = database
        if parser.encoder:
            database.change("DELETE FROM vectors WHERE encoder != ?", parser.encoder)

    def catch_up(self, person: str | None = None) -> ReasonVectors | None:
        """Embed one person's new reasons or everyone's. Returns the vectors of the columns."""
        if not self._parser.encoder:
            return None
        missing = [reason for (reason,) in self._database.rows_of(person, _MISSING)]
        for start in range(0, len(missing), _REASONS_AT_ONCE):
            self.embed(missing[start : start + _REASONS_AT_ONCE])
        return self._columns

    def embed(self, reasons: list[str]) -> None:
        """Store the vectors of these reasons' sentences."""
        pairs = [(reason, sentence) for reason in reasons for sentence in sentences_of(reason)]
        vectors = self._parser.embed([sentence for _, sentence in pairs]).astype(_FLOAT)
        with self._database.transaction():
            for pair, vector in zip(pairs, vectors, strict=True):
                self._database.change(_INSERT, *pair, self._parser.encoder, vector.tobytes())

    @cached_property
    def _columns(self) -> ReasonVectors:
        vectors = self._parser.embed(column_texts(self._parser.schema))
        return ReasonVectors(str(self._parser.encoder), vectors, {})


def with_reasons(
    columns: ReasonVectors | None, database: Database, person: str | None = None
) -> ReasonVectors | None:
    """What `Embedder.catch_up` gave, with the stored vectors of one person or of everyone."""
    if columns is None:
        return None
    query = """SELECT reason, sentence, vector FROM vectors
        WHERE reason IN (SELECT reason FROM answers WHERE {whose}) ORDER BY rowid"""
    reasons: dict[str, dict[str, np.ndarray]] = {}
    for reason, sentence, vector in database.rows_of(person, query):
        reasons.setdefault(reason, {})[sentence] = np.frombuffer(vector, _FLOAT)
    return columns._replace(reasons=reasons) if reasons else None
