"""Feedback in the database, which is its record, and the log that is written from it."""

import hashlib
import json
import logging
import sqlite3
from collections.abc import Collection, Iterable
from datetime import UTC, datetime

from pragpref.core.errors import InputError
from pragpref.core.parse import Parse
from pragpref.core.schema import Schema
from pragpref.feedback.log import FeedbackEntry, FeedbackLog, verdicts_of
from pragpref.feedback.verdicts import Verdict

logger = logging.getLogger(__name__)

# A summary doesn't say when it was made, so any entry that has a time wins over it.
_UNKNOWN_TIME = datetime.fromtimestamp(0, UTC)
_IS_OWN_TEXT = """
    EXISTS (SELECT 1 FROM answers WHERE reason = feedback.text)
    OR text IN (SELECT text FROM feedback_receipts)
"""


def entries_in(rows: Iterable[sqlite3.Row]) -> list[FeedbackEntry]:
    return [FeedbackEntry.model_validate_json(row["entry"]) for row in rows]


def add_entry(db: sqlite3.Connection, entry: FeedbackEntry) -> None:
    """Store a new entry as the latest on its text, even if the clock has gone back."""
    query = "SELECT max(time) FROM feedback WHERE text = ?"
    _insert(db, entry, db.execute(query, [entry.text]).fetchone()[0] or 0)


def take_in(db: sqlite3.Connection, log: FeedbackLog, schema: Schema) -> None:
    """Store the log's entries for this schema that the database lacks and has not erased.

    A log may serve several databases. So an entry that came from it, and is about no text of this
    one, goes again when the log loses it: its author may have been deleted in another.

    Raises:
        InputError: The file is not a feedback log.
    """
    erased, latest, source = _ids(db, "erased_feedback"), 0.0, str(log.path.resolve())
    if log.path.exists():
        db.execute(f"DELETE FROM feedback WHERE source = ? AND NOT ({_IS_OWN_TEXT})", [source])
    for entry in log.applying_to(schema):
        if _id(entry) not in erased:
            latest = _insert(db, entry, latest, source)
    _restore_summaries(db, schema)
    db.execute("DELETE FROM feedback_receipts WHERE text NOT IN (SELECT text FROM feedback)")


def write_log(db: sqlite3.Connection, log: FeedbackLog) -> None:
    """Make the log hold the database's entries, in order. Those of other schemas stay."""
    own = entries_in(db.execute("SELECT entry FROM feedback ORDER BY time, rowid"))
    stored, erased = _ids(db, "feedback"), _ids(db, "erased_feedback")
    replaced = stored | erased

    def renewed(logged: list[FeedbackEntry]) -> list[FeedbackEntry]:
        ids = set(map(_id, logged))
        if stored <= ids and erased.isdisjoint(ids):
            return logged
        return [each for each in logged if _id(each) not in replaced] + own

    try:
        if own or log.path.exists():
            log.rewrite(renewed)
    except (OSError, InputError) as error:
        warn_of_unwritten_log(error)


def warn_of_unwritten_log(error: Exception) -> None:
    logger.warning("the feedback log is behind the database, until the next start: %s", error)


def erase(db: sqlite3.Connection, reaches: Collection[str], texts: Collection[str]) -> set[str]:
    """Erase the entries about these answers and these texts. Returns every erased entry's id."""
    for column, values in (("reach", reaches), ("text", texts)):
        rows = [(value,) for value in values]
        which = f"FROM feedback WHERE {column} = ?"
        db.executemany(f"INSERT OR IGNORE INTO erased_feedback SELECT id {which}", rows)
        db.executemany(f"DELETE {which}", rows)
    db.executemany("DELETE FROM feedback_receipts WHERE text = ?", [(text,) for text in texts])
    return _ids(db, "erased_feedback")


def erase_from_log(log: FeedbackLog, ids: Collection[str], texts: Collection[str]) -> None:
    """Erase from a log what `erase` has, and whatever else it says of those texts."""
    if log.path.exists():
        log.rewrite(
            lambda logged: [
                each for each in logged if each.text not in texts and _id(each) not in ids
            ]
        )


def _id(entry: FeedbackEntry) -> str:
    written = json.dumps([entry.time.timestamp(), entry.text, entry.ticks], sort_keys=True)
    return hashlib.sha256(written.encode()).hexdigest()[:32]


def _ids(db: sqlite3.Connection, table: str) -> set[str]:
    return {id for (id,) in db.execute(f"SELECT id FROM {table}")}


def _insert(
    db: sqlite3.Connection, entry: FeedbackEntry, not_before: float, source: str | None = None
) -> float:
    time = max(entry.time.timestamp(), not_before)
    row = _id(entry), entry.text, entry.reach, time, entry.model_dump_json(), source
    db.execute("INSERT OR IGNORE INTO feedback VALUES (?, ?, ?, ?, ?, ?)", row)
    return time


def _restore_summaries(db: sqlite3.Connection, schema: Schema) -> None:
    """Make an entry of each verdict of format 2 whose log is not at hand."""
    for text, written in db.execute("SELECT * FROM summarised_verdicts").fetchall():
        verdict = Verdict.model_validate_json(written)
        logged = db.execute("SELECT entry FROM feedback WHERE text = ? ORDER BY time", [text])
        known = verdicts_of(entries_in(logged), schema).get(text, Verdict())
        if (known.fixes, known.rejected) == (verdict.fixes, verdict.rejected):
            continue
        query = "SELECT parse FROM answers WHERE reason = ? AND parse IS NOT NULL"
        stored = db.execute(query, [text]).fetchone()
        read = Parse.model_validate_json(stored[0]).mentions if stored else []
        shown = [each for each in read if each.feature not in verdict.rejected]
        shown += [each for wrong in verdict.rejected.values() for each in wrong]
        entry = FeedbackEntry(
            time=_UNKNOWN_TIME,
            schema_name=schema.name,
            text=text,
            parse=Parse.of(shown, schema, "unknown"),
            propensity=dict.fromkeys(schema.names, 1.0),
            ticks=dict.fromkeys([*verdict.fixes, *verdict.rejected], False),
            corrections=verdict.fixes,
        )
        _insert(db, entry, 0)
    db.execute("DELETE FROM summarised_verdicts")
