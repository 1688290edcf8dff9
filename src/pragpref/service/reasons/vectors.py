"""The vectors of people's reasons, stored so that each sentence is embedded once."""

from functools import cached_property
from typing import TYPE_CHECKING

from pragpref.parsing.parser import Parser
from pragpref.pipeline import column_texts, sentences_of
from pragpref.service.storage.database import Database

if TYPE_CHECKING:
    from pragpref.rewards.learner import ReasonVectors

_REASONS_AT_ONCE = 256
_FLOAT = "<f4"
_MISSING = """
    SELECT DISTINCT reason FROM answers WHERE reason IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM vectors WHERE reason = answers.reason)
"""
# Its author may have been deleted while the reason was embedded.
_INSERT = """
    INSERT OR IGNORE INTO vectors SELECT :reason, :sentence, :encoder, :vector
    WHERE EXISTS (SELECT 1 FROM answers WHERE reason = :reason)
"""


class Embedder:
    """Keeps the stored vectors complete. It does nothing for a parser with no encoder."""

    def __init__(self, parser: Parser, database: Database) -> None:
        self._parser = parser
        self._database = database
        if parser.encoder:
            with database.transaction() as db:
                db.execute("DELETE FROM vectors WHERE encoder != ?", [parser.encoder])

    def catch_up(self, person: str | None = None) -> "ReasonVectors | None":
        """Embed one person's new reasons or everyone's. Returns the vectors of the columns."""
        if not self._parser.encoder:
            return None
        query = [_MISSING] if person is None else [f"{_MISSING} AND person = ?", person]
        missing = [reason for (reason,) in self._database.rows(*query)]
        for start in range(0, len(missing), _REASONS_AT_ONCE):
            self.embed(missing[start : start + _REASONS_AT_ONCE])
        return self._columns

    def embed(self, reasons: list[str]) -> None:
        """Store the vectors of these reasons' sentences."""
        pairs = [(reason, sentence) for reason in reasons for sentence in sentences_of(reason)]
        vectors = self._parser.embed([sentence for _, sentence in pairs]).astype(_FLOAT)
        rows = (
            {"reason": reason, "sentence": sentence, "encoder": self._parser.encoder}
            | {"vector": vector.tobytes()}
            for (reason, sentence), vector in zip(pairs, vectors, strict=True)
        )
        with self._database.transaction() as db:
            db.executemany(_INSERT, rows)

    @cached_property
    def _columns(self) -> "ReasonVectors":
        from pragpref.rewards.learner import ReasonVectors

        vectors = self._parser.embed(column_texts(self._parser.schema))
        return ReasonVectors(str(self._parser.encoder), vectors, {})


def with_reasons(
    columns: "ReasonVectors | None", database: Database, person: str | None = None
) -> "ReasonVectors | None":
    """What `Embedder.catch_up` gave, with the stored vectors of one person or of everyone."""
    import numpy as np

    if columns is None:
        return None
    own = "" if person is None else "WHERE reason IN (SELECT reason FROM answers WHERE person = ?)"
    query = f"SELECT reason, sentence, vector FROM vectors {own} ORDER BY rowid"
    reasons: dict[str, dict[str, np.ndarray]] = {}
    for reason, sentence, vector in database.rows(query, *filter(None, [person])):
        reasons.setdefault(reason, {})[sentence] = np.frombuffer(vector, _FLOAT)
    return columns._replace(reasons=reasons) if reasons else None
