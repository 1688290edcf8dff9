"""People, their answers, and the parses of their reasons."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from pragpref.core.choice import Choice
from pragpref.core.errors import shown
from pragpref.core.parse import Parse
from pragpref.core.query import Query
from pragpref.feedback.log import verdicts_of
from pragpref.feedback.review import certainty
from pragpref.service.errors import Conflict, Unavailable, Unknown
from pragpref.service.storage import feedback
from pragpref.service.storage.database import Database, query_of
from pragpref.service.storage.links import replace_keys
from pragpref.service.storage.progress import mark_seen
from pragpref.service.storage.records import Counts, Person

_PEOPLE = """
    SELECT person, '/study#' || link_key AS link, status, finished, plan, consented, facts, survey,
        batch, panel, panel_id,
        count(id) AS answers, total(waiting) AS unparsed, round(sum(seconds), 3) AS seconds
    FROM participants LEFT JOIN answers USING (person)
    WHERE {} GROUP BY arrival ORDER BY arrival
"""
_NEWEST = """
    arrival IN (
        SELECT rowid FROM people
        WHERE (instr(lower(person), lower(?1)) OR panel_id = ?1 COLLATE NOCASE)
        AND (plan IS NOT NULL OR NOT ?2)
        ORDER BY ?4 AND EXISTS (SELECT 1 FROM answers WHERE person = people.person) DESC, rowid DESC
        LIMIT ?3
    )
"""
_TOTALS = """
    SELECT (SELECT count(*) FROM people) AS people,
        (SELECT count(DISTINCT person) FROM answers) AS answered,
        (SELECT count(*) FROM answers) AS answers,
        (SELECT count(*) FROM answers WHERE waiting) AS unparsed
"""
_FEEDBACK = """
    SELECT entry FROM feedback WHERE reach IN (
        SELECT key FROM answers WHERE {whose} UNION SELECT reason FROM answers WHERE {whose}
    ) ORDER BY time, rowid
"""
# A person's values of a column, but for those that someone else's answer has too.
_ONLY_THEIRS = """
    SELECT DISTINCT {0} FROM answers own WHERE person = ? AND reason IS NOT NULL AND NOT EXISTS (
        SELECT 1 FROM answers WHERE reason = own.reason AND {0} = own.{0} AND person != own.person
    )
"""
REVISE = "UPDATE service SET revision = revision + 1"
_JSON_COLUMNS = "plan", "facts", "survey"

# An answer's position and its key. The position alone would not do: a deleted one's is used again.
Waiting = tuple[int, str]
CopyKind = Literal["log", "cache"]
RememberedFlag = Literal["options", "languages"]


class Store(Database):
    """The database's people and answers. Call it off the event loop: it waits for the disk."""

    def revision(self) -> int:
        """A number that grows whenever `choices` would give something new."""
        return self.value("SELECT revision FROM service")

    def people(self, batch: str | None = None) -> list[Person]:
        return self._people("true") if batch is None else self._people("batch = ?", batch)

    def newest(
        self, search: str, invited: bool, limit: int | None, answered_first: bool
    ) -> list[Person]:
        """The last people whose name has `search` or whose panel id it is, oldest first."""
        return self._people(
            _NEWEST, search, invited, -1 if limit is None else limit, answered_first
        )

    def counts(self) -> Counts:
        return Counts(**self.rows(_TOTALS)[0])

    def person(self, name: str) -> Person:
        for person in self._people("person = ?", name):
            return person
        raise Unknown(f"nothing is stored about {shown(name)}")

    def holder(self, link_key: str) -> Person | None:
        return next(iter(self._people("link_key = ?", link_key)), None)

    def add_answer(self, choice: Choice, seconds: float | None) -> bool:
        """Store an answer. It returns False for a repeat."""
        record = choice.model_dump_json(exclude_none=True, exclude={"id", "person"})
        waiting = bool(choice.reason) and choice.mask is None and choice.mentions is None
        key = Query.of(choice).answer_key if choice.reason else None
        with self.transaction():
            query = "SELECT choice FROM answers WHERE person = ? AND id = ?"
            if earlier := self.value(query, choice.person, choice.id):
                if json.loads(earlier) != json.loads(record):
                    raise Conflict(f"{shown(choice.id)} was already answered differently")
                return False
            self.change("INSERT OR IGNORE INTO people (person) VALUES (?)", choice.person)
            query = """INSERT INTO answers (person, id, choice, reason, key, waiting, seconds)
                VALUES (?, ?, ?, ?, ?, ?, ?)"""
            self.change(
                query, choice.person, choice.id, record, choice.reason, key, waiting, seconds
            )
            mark_seen(self, str(choice.person))
            return self.change(REVISE)

    def choices(self, name: str | None = None) -> Iterator[tuple[Choice, float | None]]:
        """One person's answers or everyone's, as a fit is to take them, and their seconds."""
        verdicts = verdicts_of(feedback.entries_in(self.rows_of(name, _FEEDBACK)), self.schema)
        for row in self.rows_of(name, "SELECT * FROM answers WHERE {whose} ORDER BY position"):
            choice, verdict = _choice(row), verdicts.get(row["key"], verdicts.get(row["reason"]))
            yield verdict.counted(choice, self.schema) if verdict else choice, row["seconds"]

    def answer_ids(self, name: str) -> set[str]:
        return {row["id"] for row in self.rows("SELECT id FROM answers WHERE person = ?", name)}

    def unparsed(self, name: str | None = None) -> list[Waiting]:
        """The answers that wait for a parse: one person's, or everyone's."""
        rows = self.rows_of(name, "SELECT position, key FROM answers WHERE waiting AND {whose}")
        return list(map(tuple, rows))

    def query(self, position: int) -> Query | None:
        """What the parser is to be asked about an answer, unless that no longer waits."""
        choice = self.value("SELECT choice FROM answers WHERE position = ? AND waiting", position)
        return choice and query_of(choice)

    def set_parse(self, position: int, query: Query, parse: Parse) -> bool:
        """Store an answer's parse. False if its reason has meanwhile been deleted everywhere."""
        with self.transaction():
            if self.query(position) != query:  # A deleted answer's position is used again.
                return bool(self.value("SELECT 1 FROM answers WHERE reason = ?", query.text))
            update = "UPDATE answers SET parse = ?, certainty = ?, waiting = 0 WHERE position = ?"
            self.change(update, parse.model_dump_json(), certainty(parse, query.text), position)
            return self.change(REVISE)

    def remember(self, flag: RememberedFlag, given: object) -> None:
        """Keep what a flag gave, so that a restart needn't give it again."""
        self.change(f"UPDATE service SET {flag} = ?", json.dumps(given))

    def remembered(self, flag: RememberedFlag) -> dict[str, Any]:
        return json.loads(self.value(f"SELECT {flag} FROM service") or "{}")

    def note_copy(self, kind: CopyKind, path: Path) -> None:
        """Remember a place that reasons are written to, so that a deletion reaches it."""
        self.change("INSERT OR IGNORE INTO copies VALUES (?, ?)", kind, str(path.resolve()))

    def copies(self, kind: CopyKind) -> list[Path]:
        """Those of the noted places that exist."""
        rows = self.rows("SELECT path FROM copies WHERE kind = ?", kind)
        return [Path(path) for (path,) in rows if os.access(path, os.F_OK)]

    @contextmanager
    def deleting(self, name: str) -> Iterator[tuple[list[str], set[str]]]:
        """Erase a person, unless the block fails.

        Yields:
            The reasons that only they gave, and the ids of all erased feedback.
        """
        self.person(name)
        with self.transaction() as db:
            keys, texts = (
                [value for (value,) in db.execute(_ONLY_THEIRS.format(column), [name])]
                for column in ("key", "reason")
            )
            replace_keys(self, "person = ?", name, None)
            db.execute("DELETE FROM people WHERE person = ?", [name])
            db.executemany("DELETE FROM vectors WHERE reason = ?", [(text,) for text in texts])
            db.execute(REVISE)
            yield texts, feedback.erase(db, keys, texts)
        self.checkpoint()

    def _people(self, condition: str, *parameters: object) -> list[Person]:
        return [
            Person(**dict(row) | {key: json.loads(row[key] or "null") for key in _JSON_COLUMNS})
            for row in self.rows(_PEOPLE.format(condition), *parameters)
        ]


def _choice(row: sqlite3.Row) -> Choice:
    record: dict[str, Any] = {"id": f"{row['person']}/{row['id']}", "person": row["person"]}
    try:
        if row["parse"]:
            record["mentions"] = json.loads(row["parse"])["mentions"]
        return Choice(**record, **json.loads(row["choice"]))
    except (ValueError, TypeError, KeyError):
        cause = f"the database is corrupt: answer number {row['position']} cannot be read"
        raise Unavailable(f"{cause}; restore a backup") from None
