"""People, their answers and the parses of their reasons. All the service's SQL is here."""

import json
import secrets
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pragpref.core.choice import Choice, Option
from pragpref.core.errors import PragprefError, shown
from pragpref.core.parse import Parse
from pragpref.feedback.review import certainty
from pragpref.service.database import Database
from pragpref.service.records import Person, Plan, Survey

_PEOPLE = """
    SELECT person, '/study#' || link_key AS link, plan, survey, count(id) AS answers,
        count(text) - count(parse) AS unparsed, round(sum(seconds), 3) AS seconds
    FROM people LEFT JOIN answers USING (person) LEFT JOIN reasons USING (text)
    WHERE {} GROUP BY person ORDER BY people.rowid
"""
_UNREVIEWED = "FROM reasons WHERE parse IS NOT NULL AND text NOT IN (SELECT text FROM reviews)"


class Conflict(PragprefError):
    """A submission contradicts what is stored."""


class Unknown(PragprefError):
    """There is no such person."""


class Store(Database):
    """Its methods wait for the disk, so call them off the event loop."""

    def revision(self) -> int:
        """A number that grows whenever `choices` would give something new."""
        return self._rows("SELECT revision FROM service")[0]["revision"]

    def people(self) -> list[Person]:
        return [_person(row) for row in self._rows(_PEOPLE.format("true"))]

    def person(self, name: str) -> Person:
        for row in self._rows(_PEOPLE.format("person = ?"), name):
            return _person(row)
        raise Unknown(f"nothing is stored about {shown(name)}")

    def holder(self, link_key: str) -> Person | None:
        rows = self._rows(_PEOPLE.format("link_key = ?"), link_key)
        return _person(rows[0]) if rows else None

    def add_link(self, name: str, plan: Plan) -> bool:
        """Give the person their one link. Like each `add_` method, False for a repeat."""
        with self.transaction() as db:
            db.execute("INSERT OR IGNORE INTO people (person) VALUES (?)", [name])
            db.execute(
                "UPDATE people SET link_key = coalesce(link_key, ?) WHERE person = ?",
                [secrets.token_urlsafe(18), name],
            )
            return _set_once(db, name, "plan", plan)

    def add_survey(self, name: str, survey: Survey) -> bool:
        with self.transaction() as db:
            return _set_once(db, name, "survey", survey)

    def add_answer(self, choice: Choice, seconds: float | None) -> bool:
        record = choice.model_dump_json(exclude_none=True, exclude={"id", "person"})
        text = choice.reason if choice.mask is None and choice.mentions is None else None
        with self.transaction() as db:
            query = "SELECT choice FROM answers WHERE person = ? AND id = ?"
            if earlier := db.execute(query, [choice.person, choice.id]).fetchone():
                if json.loads(earlier["choice"]) != json.loads(record):
                    raise Conflict(f"{shown(choice.id)} was already answered differently")
                return False
            db.execute("INSERT OR IGNORE INTO people (person) VALUES (?)", [choice.person])
            db.execute(
                "INSERT INTO answers (person, id, choice, text, seconds) VALUES (?, ?, ?, ?, ?)",
                [choice.person, choice.id, record, text, seconds],
            )
            if text:
                db.execute("INSERT OR IGNORE INTO reasons (text) VALUES (?)", [text])
            db.execute("UPDATE service SET revision = revision + 1")
            return True

    def choices(self) -> Iterator[tuple[Choice, float | None]]:
        """Each answer, with its reason's mentions once parsed, and the seconds that it took."""
        for row in self._rows(
            "SELECT * FROM answers LEFT JOIN reasons USING (text) ORDER BY position"
        ):
            names = {"id": f"{row['person']}/{row['id']}", "person": row["person"]}
            parsed = {"mentions": json.loads(row["parse"])["mentions"]} if row["parse"] else {}
            yield Choice(**names, **json.loads(row["choice"]), **parsed), row["seconds"]

    def answer_ids(self, name: str) -> set[str]:
        return {row["id"] for row in self._rows("SELECT id FROM answers WHERE person = ?", name)}

    def question(self, name: str, number: int) -> list[Option] | None:
        query = "SELECT options FROM questions WHERE person = ? AND number = ?"
        rows = self._rows(query, name, number)
        return json.loads(rows[0]["options"]) if rows else None

    def ask(self, name: str, number: int, options: list[Option]) -> list[Option]:
        """Keep a question, unless another tab was first. Returns the one that stands."""
        self._rows(
            "INSERT OR IGNORE INTO questions SELECT person, ?, ? FROM people WHERE person = ?",
            *(number, json.dumps(options), name),
        )
        return self.question(name, number) or options

    def unparsed(self, name: str | None = None) -> list[str]:
        """The reasons that wait for a parse: one person's, or everyone's."""
        query = "SELECT text FROM reasons WHERE parse IS NULL"
        if name is None:
            return [row["text"] for row in self._rows(query)]
        query += " AND text IN (SELECT text FROM answers WHERE person = ?)"
        return [row["text"] for row in self._rows(query, name)]

    def parse_of(self, text: str) -> Parse | None:
        rows = self._rows("SELECT parse FROM reasons WHERE text = ? AND parse IS NOT NULL", text)
        return Parse.model_validate_json(rows[0]["parse"]) if rows else None

    def set_parses(self, parses: Mapping[str, Parse]) -> int:
        """Store the parses of those texts that are someone's reason. Returns how many are."""
        with self.transaction() as db:
            db.execute("UPDATE service SET revision = revision + 1")
            return db.executemany(
                "UPDATE reasons SET parse = ?, certainty = ? WHERE text = ?",
                [
                    (one.model_dump_json(), certainty(one, text), text)
                    for text, one in parses.items()
                ],
            ).rowcount

    def unreviewed(self, offset: int, limit: int) -> tuple[int, dict[str, Parse]]:
        """How many reasons no one has judged, and a page of them, least certain first."""
        query = f"SELECT text, parse {_UNREVIEWED} ORDER BY certainty, rowid LIMIT ? OFFSET ?"
        rows = self._rows(query, limit, offset)
        page = {row["text"]: Parse.model_validate_json(row["parse"]) for row in rows}
        return self._rows(f"SELECT count(*) {_UNREVIEWED}")[0][0], page

    @contextmanager
    def adding_review(self, id: str, text: str, digest: str) -> Iterator[bool]:
        """Yields whether the review is new. Its receipt is kept only if the block succeeds."""
        with self.transaction() as db:
            if id == digest:  # It came without an id, so only the text's latest review can repeat.
                db.execute(
                    "DELETE FROM reviews WHERE id = ? "
                    "AND rowid < (SELECT max(rowid) FROM reviews WHERE text = ?)",
                    [id, text],
                )
            earlier = db.execute("SELECT digest FROM reviews WHERE id = ?", [id]).fetchone()
            if earlier and earlier["digest"] != digest:
                raise Conflict(f"{shown(id)} was already used for other feedback")
            db.execute("INSERT OR IGNORE INTO reviews VALUES (?, ?, ?)", [id, text, digest])
            yield not earlier

    @contextmanager
    def deleting(self, name: str) -> Iterator[list[str]]:
        """Yields the reasons that only this person gave. If the block fails, nothing is deleted."""
        self.person(name)
        with self.transaction() as db:
            reasons = "SELECT json_extract(choice, '$.reason') FROM answers WHERE person"
            query = f"{reasons} = :name EXCEPT {reasons} != :name"
            texts = [text for (text,) in db.execute(query, {"name": name}) if text]
            db.execute("DELETE FROM people WHERE person = ?", [name])
            db.execute(
                "DELETE FROM reasons WHERE text NOT IN (SELECT ifnull(text, '') FROM answers)"
            )
            db.executemany("DELETE FROM reviews WHERE text = ?", [[text] for text in texts])
            db.execute("UPDATE service SET revision = revision + 1")
            yield texts
        self.erase_history()

    def _rows(self, query: str, *parameters: object) -> list[Any]:
        with self.transaction() as db:
            return db.execute(query, parameters).fetchall()


def _person(row: sqlite3.Row) -> Person:
    nested = {column: json.loads(row[column] or "null") for column in ("plan", "survey")}
    return Person(**dict(row) | nested)


def _set_once(db: sqlite3.Connection, name: str, column: str, value: Plan | Survey) -> bool:
    row = db.execute(f"SELECT {column} FROM people WHERE person = ?", [name]).fetchone()
    earlier = row and row[column]
    if earlier and value.model_validate_json(earlier) != value:
        raise Conflict(f"{shown(name)} already has a different {column}")
    db.execute(f"UPDATE people SET {column} = ? WHERE person = ?", [value.model_dump_json(), name])
    return not earlier
