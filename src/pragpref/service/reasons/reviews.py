"""Parses put to a reviewer, and their verdicts."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Callable
from typing import NamedTuple

from pragpref.core.errors import shown
from pragpref.core.parse import Parse
from pragpref.core.query import Query
from pragpref.feedback.log import FeedbackEntry, FeedbackLog, verdicts_of
from pragpref.feedback.statements import gist
from pragpref.feedback.verdicts import Verdict
from pragpref.service.errors import Conflict
from pragpref.service.storage import feedback
from pragpref.service.storage.database import query_of
from pragpref.service.storage.store import REVISE, Store

# A row for each set of equal answers that waits, or for each verdict that stands. `judged` is
# the time of the latest verdict that reaches an answer.
_QUEUE = """
    SELECT min(position) AS position, min(certainty) AS least, judged FROM (
        SELECT *, (SELECT max(time) FROM feedback WHERE reach IN (key, reason)) AS judged
        FROM answers WHERE parse IS NOT NULL AND instr(lower(reason), lower(?1))
    ) WHERE (judged IS NOT NULL) = ?2 GROUP BY reason, coalesce(judged, key)
"""
_ORDER = "ORDER BY judged DESC, least, position"
_STALE = "this parse was judged or changed, or its text was deleted, since it was shown"


class Reading(NamedTuple):
    """A parse in its context, as it stands after the `verdicts` that it has had.

    `position`, `person` and `id` are those of a stored answer.
    """

    query: Query
    parse: Parse
    position: int | None = None
    person: str | None = None
    id: str | None = None
    verdicts: int = 0

    @property
    def version(self) -> str:
        """It starts with the answer's position, and differs after any verdict or new parse."""
        features = sorted({each.feature for each in self.parse.mentions})
        said = [[name, sorted(gist(self.parse.mentions, name), key=str)] for name in features]
        digest = hashlib.sha256(json.dumps([said, self.verdicts]).encode()).hexdigest()[:16]
        return f"{self.position or 0}-{digest}"


class Reviews:
    """Parses are stored as the parser gave them, and verdicts are applied when they are read.

    Attributes:
        texts: Every text that has a verdict, so that parsing any other needs no query.

    Raises:
        InputError: The log is some other kind of file.
    """

    def __init__(self, store: Store, log: FeedbackLog) -> None:
        self._store = store
        self._log = log
        self._changing = threading.Lock()
        with store.transaction() as db:
            feedback.take_in(db, log, store.schema)
            feedback.write_log(db, log)
            db.execute(REVISE)
        store.note_copy("log", log.path)
        self.texts = {text for (text,) in store.rows("SELECT text FROM feedback")}

    def queue(
        self, search: str, judged: bool, offset: int, limit: int
    ) -> tuple[int, list[Reading]]:
        """How many reasons there are, and a page: the least certain first, or the last judged."""
        page = f"SELECT * FROM ({_QUEUE} {_ORDER} LIMIT ?3 OFFSET ?4) JOIN answers USING (position)"
        rows = self._store.rows(f"{page} {_ORDER}", search, judged, limit, offset)
        count = self._store.value(f"SELECT count(*) FROM ({_QUEUE})", search, judged)
        return count, [self.judged(_reading(row)) for row in rows]

    def stored(self, query: Query, version: str | None = None) -> Reading | None:
        """The stored parse that this query is about: in its context, or else the least certain.

        Raises:
            Conflict: `version` is of a stored answer that is gone.
        """
        select = "SELECT * FROM answers WHERE reason = ? AND parse IS NOT NULL"
        if position := version and int(version.partition("-")[0]):
            if not (rows := self._store.rows(f"{select} AND position = ?", query.text, position)):
                raise Conflict(_STALE)
        elif query.options:
            rows = self._store.rows(f"{select} AND key = ? LIMIT 1", query.text, query.answer_key)
        else:
            rows = self._store.rows(f"{select} ORDER BY certainty, position LIMIT 1", query.text)
        return _reading(rows[0]) if rows else None

    def judged(self, reading: Reading) -> Reading:
        """The parser's reading as it counts: corrected, and without what was marked wrong."""
        entries, verdict = self._verdict(reading.query)
        parse, mentions = reading.parse, verdict.applied(reading.parse.mentions)
        if parse.status == "ok" and (verdict.fixes or mentions != parse.mentions):
            parse = Parse.of(mentions, self._store.schema, "correction")
        return reading._replace(parse=parse, verdicts=entries)

    def others_with(self, query: Query) -> int:
        """How many answers give the same words about other options, or for another pick."""
        select = "SELECT count(*) FROM answers WHERE reason = ? AND key != ?"
        return self._store.value(select, query.text, query.answer_key)

    def add(
        self,
        id: str,
        digest: str,
        reading: Reading,
        version: str | None,
        judge: Callable[[Reading], FeedbackEntry],
    ) -> bool:
        """Record `judge`'s entry about the parser's reading as it now counts. False for a repeat.

        Raises:
            Conflict: It has changed since `version`, or its answer has been deleted.
        """
        text = reading.query.text
        with self._changing:
            if self._is_repeat(id, text, digest):
                return False
            if reading.position:
                self.stored(reading.query, reading.version)
            now = self.judged(reading)
            # A text that has become someone's reason since is no conflict, if it reads the same.
            if version and version.partition("-")[2] != now.version.partition("-")[2]:
                raise Conflict(_STALE)
            entry, (_, before) = judge(now), self._verdict(reading.query)
            with self._store.transaction() as db:
                db.execute("REPLACE INTO feedback_receipts VALUES (?, ?, ?)", [id, text, digest])
                feedback.add_entry(db, entry)
                if entry.everywhere or entry.added_to(before, self._store.schema) != before:
                    db.execute(REVISE)
            self.texts.add(text)
            try:
                self._log.append(entry)
            except OSError as error:
                feedback.warn_of_unwritten_log(error)
            return True

    def delete(self, person: str, forget: Callable[[list[str]], None]) -> None:
        """Erase a person, and have `forget` erase the reasons that only they gave."""
        logs = list(map(FeedbackLog, self._store.copies("log")))
        with self._changing, self._store.deleting(person) as (texts, erased_entries):
            forget(texts)
            for log in logs:
                feedback.erase_from_log(log, erased_entries, texts)
        self.texts.difference_update(texts)

    def _verdict(self, query: Query) -> tuple[int, Verdict]:
        """How many entries reach this answer, and what they come to."""
        select = "SELECT entry FROM feedback WHERE reach IN (?, ?) ORDER BY time, rowid"
        entries = feedback.entries_in(self._store.rows(select, query.answer_key, query.text))
        verdicts = verdicts_of(entries, self._store.schema)
        return len(entries), verdicts.get(query.answer_key, verdicts.get(query.text, Verdict()))

    def _is_repeat(self, id: str, text: str, digest: str) -> bool:
        """Whether this feedback is stored. Without an id, only a text's latest can repeat.

        Raises:
            Conflict: The id was used for other feedback.
        """
        query = """
            SELECT digest, rowid = (SELECT max(rowid) FROM feedback_receipts WHERE text = ?)
            FROM feedback_receipts WHERE id = ?
        """
        for earlier, is_latest in self._store.rows(query, text, id):
            if earlier != digest:
                raise Conflict(f"{shown(id)} was already used for other feedback")
            return id != digest or bool(is_latest)
        return False


def _reading(row: sqlite3.Row) -> Reading:
    parse = Parse.model_validate_json(row["parse"])
    return Reading(query_of(row["choice"]), parse, row["position"], row["person"], row["id"])
