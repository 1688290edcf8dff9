"""A participant's way through a study: consent, facts, the questions shown, and the ratings."""

import json
import sqlite3
from collections.abc import Mapping

from pragpref.files.surveys.option_lists import NamedOption
from pragpref.service.errors import Conflict
from pragpref.service.storage.database import Database

STATEMENT_ID = "statement"


def answer_id(number: int) -> str:
    """The id of a participant's answer to a question."""
    return f"question-{number}"


def agree(db: sqlite3.Connection, name: str) -> bool:
    """Note when they gave their consent. False if they already had."""
    query = """
        UPDATE people SET consented = strftime('%Y-%m-%dT%H:%M:%SZ'), declined = 0
        WHERE person = ? AND consented IS NULL
    """
    return db.execute(query, [name]).rowcount > 0


def mark_seen(db: sqlite3.Connection, name: str) -> None:
    """Start the idle time of their place anew, if a panel sent them."""
    db.execute("UPDATE people SET seen = julianday() WHERE person = ? AND panel NOTNULL", [name])


class ProgressStore:
    """Its methods wait for the disk. Each `add_` method returns False for a repeat."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add_consent(self, name: str, agreed: bool) -> bool:
        """Someone who has declined may still agree. Taking consent back is a deletion."""
        with self._database.transaction() as db:
            if agreed:
                return agree(db, name)
            query = "SELECT 1 FROM people WHERE person = ? AND consented IS NOT NULL"
            if db.execute(query, [name]).fetchone():
                raise Conflict("you have already agreed; ask the researcher to delete your answers")
            query = "UPDATE people SET declined = 1 WHERE person = ? AND NOT declined"
            return db.execute(query, [name]).rowcount > 0

    def add_form(self, name: str, column: str, answers: Mapping[str, object]) -> bool:
        """Store their `facts` or their `survey`. The first to arrive stands."""
        with self._database.transaction() as db:
            row = db.execute(f"SELECT {column} FROM people WHERE person = ?", [name]).fetchone()
            if row and row[column]:
                if json.loads(row[column]) != answers:
                    raise Conflict("this was already answered differently")
                return False
            query = f"UPDATE people SET {column} = ? WHERE person = ?"
            db.execute(query, [json.dumps(answers), name])
            mark_seen(db, name)
            return True

    def finish(self, name: str) -> None:
        with self._database.transaction() as db:
            db.execute("UPDATE people SET finished = 1 WHERE person = ?", [name])

    def questions(self, name: str) -> dict[int, list[NamedOption]]:
        """What the person has been asked, by number."""
        rows = self._database.rows("SELECT * FROM questions WHERE person = ?", name)
        return {row["number"]: _question(row) for row in rows}

    def ask(self, name: str, number: int, question: list[NamedOption]) -> list[NamedOption]:
        """Keep a question, unless another tab was first. Returns the one that stands."""
        names, options = [each.name for each in question], [each.option for each in question]
        with self._database.transaction() as db:
            db.execute(
                "INSERT OR IGNORE INTO questions (person, number, options, names) "
                "SELECT person, ?, ?, ? FROM people WHERE person = ?",
                [number, json.dumps(options), json.dumps(names) if any(names) else None, name],
            )
            query = "SELECT * FROM questions WHERE person = ? AND number = ?"
            row = db.execute(query, [name, number]).fetchone()
        return _question(row) if row else question

    def option_names(self, name: str | None = None) -> dict[str, list[str | None]]:
        """The names that were shown, to one person or to all, by the id of the choice."""
        query = "SELECT person, number, names FROM questions WHERE names IS NOT NULL"
        rows = self._database.rows(
            *([query] if name is None else [f"{query} AND person = ?", name])
        )
        return {f"{who}/{answer_id(number)}": json.loads(names) for who, number, names in rows}


def _question(row: sqlite3.Row) -> list[NamedOption]:
    options = json.loads(row["options"])
    names = json.loads(row["names"]) if row["names"] else [None] * len(options)
    return list(map(NamedOption, names, options))
