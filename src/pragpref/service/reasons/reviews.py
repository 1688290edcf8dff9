"""Parses put to a reviewer, and their verdicts, which go to the feedback log."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Callable
from typing import NamedTuple

from pragpref.core.errors import shown
from pragpref.core.parse import Mention, Parse
from pragpref.core.query import Query
from pragpref.feedback.log import FeedbackEntry, FeedbackLog
from pragpref.feedback.statements import gist
from pragpref.feedback.verdicts import Verdict
from pragpref.service.errors import Conflict
from pragpref.service.storage.store import REVISE, Store, query_of

_UNREVIEWED = """
    SELECT position, min(certainty) AS least FROM answers
    WHERE certainty IS NOT NULL AND reason NOT IN (SELECT text FROM reviews) GROUP BY reason
"""
_STALE = "this parse has changed, or its text was deleted, since it was shown"


class Reading(NamedTuple):
    """A parse in its context. `position`, `person` and `id` are those of a stored answer."""

    query: Query
    parse: Parse
    position: int | None = None
    person: str | None = None
    id: str | None = None

    @property
    def version(self) -> str:
        """It differs if the statements do, and starts with the answer's position."""
        features = sorted({each.feature for each in self.parse.mentions})
        said = [[name, sorted(gist(self.parse.mentions, name), key=str)] for name in features]
        digest = hashlib.sha256(json.dumps(said).encode()).hexdigest()[:16]
        return f"{self.position or 0}-{digest}"


class Reviews:
    """The log is the record. The store has a copy of its verdicts, to apply them to answers.

    Attributes:
        corrections: The log's, kept up to date, for the parser.
    """

    def __init__(self, store: Store, log: FeedbackLog) -> None:
        self.corrections: dict[str, list[Mention]] = {}
        self._store = store
        self._log = log
        self._changing = threading.Lock()
        self._verdicts: dict[str, Verdict] = {}
        with store.transaction() as db:
            db.execute("DELETE FROM verdicts")
            db.execute(REVISE)
            for text, verdict in log.verdicts(store.schema).items():
                _store_verdict(db, text, verdict)
                self._hold(text, verdict)

    def unreviewed(self, offset: int, limit: int) -> tuple[int, list[Reading]]:
        """How many texts no one has judged, and a page of them, each at its least certain."""
        rows = self._store.rows(
            f"SELECT * FROM ({_UNREVIEWED} ORDER BY least, position LIMIT ? OFFSET ?) "
            "JOIN answers USING (position) ORDER BY least, position",
            *(limit, offset),
        )
        waiting = self._store.rows(f"SELECT count(*) FROM ({_UNREVIEWED})")[0][0]
        return waiting, list(map(self._reading, rows))

    def stored(self, query: Query, version: str | None = None) -> Reading | None:
        """The stored parse that this query is about: in its context, or else the least certain.

        Raises:
            Conflict: `version` is of a stored answer that is gone.
        """
        select = "SELECT * FROM answers WHERE reason = ? AND parse IS NOT NULL"
        if position := version and int(version.partition("-")[0]):
            for row in self._store.rows(f"{select} AND position = ?", query.text, position):
                return self._reading(row)
            raise Conflict(_STALE)
        rows = self._store.rows(f"{select} ORDER BY certainty, position", query.text)
        found = next((row for row in rows if not query.options or query_of(row) == query), None)
        return found and self._reading(found)

    def is_repeat(self, id: str, text: str, digest: str) -> bool:
        """Whether this feedback is in the log. Without an id, only a text's latest can repeat.

        Raises:
            Conflict: The id was used for other feedback.
        """
        query = """
            SELECT digest, rowid = (SELECT max(rowid) FROM reviews WHERE text = ?)
            FROM reviews WHERE id = ?
        """
        for earlier, is_latest in self._store.rows(query, text, id):
            if earlier != digest:
                raise Conflict(f"{shown(id)} was already used for other feedback")
            return id != digest or bool(is_latest)
        return False

    def add(
        self,
        id: str,
        digest: str,
        reading: Reading,
        version: str | None,
        judge: Callable[[Reading], FeedbackEntry],
    ) -> bool:
        """Log `judge`'s entry about the reading as it now stands. False for a repeat.

        Raises:
            Conflict: It has changed since `version`, or its answer has been deleted.
        """
        text = reading.query.text
        with self._changing:
            if self.is_repeat(id, text, digest):
                return False
            now = self.stored(reading.query, reading.version) if reading.position else None
            now = now or self._corrected(reading)
            # A text that has become someone's reason since is no conflict, if it reads the same.
            if version and version.partition("-")[2] != now.version.partition("-")[2]:
                raise Conflict(_STALE)
            entry = judge(now)
            verdict = entry.added_to(self._verdicts.get(text, Verdict()), self._store.schema)
            with self._store.transaction() as db:
                db.execute("REPLACE INTO reviews VALUES (?, ?, ?)", [id, text, digest])
                if verdict != self._verdicts.get(text, Verdict()):
                    _store_verdict(db, text, verdict)
                    db.execute(REVISE)
                self._log.append(entry)
            self._hold(text, verdict)
            return True

    def delete(self, person: str, forget: Callable[[list[str]], None]) -> None:
        """Erase a person, and have `forget` erase the reasons that only they gave."""
        with self._changing, self._store.deleting(person) as texts:
            forget(texts)
            self._log.forget(texts)
            for text in texts:
                self._verdicts.pop(text, None)
                self.corrections.pop(text, None)

    def _hold(self, text: str, verdict: Verdict) -> None:
        self._verdicts[text] = verdict
        if verdict.mentions is not None:
            self.corrections[text] = verdict.mentions

    def _reading(self, row: sqlite3.Row) -> Reading:
        parse = Parse.model_validate_json(row["parse"])
        stored = Reading(query_of(row), parse, row["position"], row["person"], row["id"])
        return self._corrected(stored)

    def _corrected(self, reading: Reading) -> Reading:
        verdict = self._verdicts.get(reading.query.text)
        if not (verdict and verdict.fixes):
            return reading
        mentions = verdict.corrected(reading.parse.mentions)
        return reading._replace(parse=Parse.of(mentions, self._store.schema, "correction"))


def _store_verdict(db: sqlite3.Connection, text: str, verdict: Verdict) -> None:
    stored = verdict.model_dump_json(exclude={"mentions"})
    db.execute("REPLACE INTO verdicts VALUES (?, ?)", [text, stored])
