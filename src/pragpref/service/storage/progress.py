"""A participant's way through a study. Each `add_` function returns False for a repeat."""

import json
from collections.abc import Mapping

from pragpref.files.surveys.option_lists import NamedOption
from pragpref.service.errors import Conflict
from pragpref.service.storage.database import Database

_AGREE = """
    UPDATE people SET consented = strftime('%Y-%m-%dT%H:%M:%SZ'), declined = 0
    WHERE person = ? AND consented IS NULL
"""
_ASK = """
    INSERT OR IGNORE INTO questions (person, number, options, names)
    SELECT person, ?, ?, ? FROM people WHERE person = ?
"""


def answer_id(step: int | str) -> str:
    """The id of a participant's answer to the question of this number, or to a named step."""
    return step if isinstance(step, str) else f"question-{step}"


def mark_seen(db: Database, name: str) -> None:
    """Start the idle time of their place anew, if a panel sent them."""
    db.change("UPDATE people SET seen = julianday() WHERE person = ? AND panel NOTNULL", name)


def add_consent(db: Database, name: str, agreed: bool) -> bool:
    """Someone who has declined may still agree. Taking consent back is a deletion."""
    with db.transaction():
        if agreed:
            return db.change(_AGREE, name)
        if db.value("SELECT consented FROM people WHERE person = ?", name):
            raise Conflict("you have already agreed; ask the researcher to delete your answers")
        return db.change("UPDATE people SET declined = 1 WHERE person = ? AND NOT declined", name)


def add_form(db: Database, name: str, column: str, answers: Mapping[str, object]) -> bool:
    """Store their `facts` or their `survey`. The first to arrive stands."""
    with db.transaction():
        if earlier := db.value(f"SELECT {column} FROM people WHERE person = ?", name):
            if json.loads(earlier) != answers:
                raise Conflict("this was already answered differently")
            return False
        db.change(f"UPDATE people SET {column} = ? WHERE person = ?", json.dumps(answers), name)
        mark_seen(db, name)
        return True


def finish(db: Database, name: str) -> None:
    db.change("UPDATE people SET finished = 1 WHERE person = ?", name)


def questions(db: Database, name: str) -> dict[int, list[NamedOption]]:
    """What the person has been asked, by number."""
    asked = {}
    for row in db.rows("SELECT * FROM questions WHERE person = ?", name):
        options = json.loads(row["options"])
        names = json.loads(row["names"]) if row["names"] else [None] * len(options)
        asked[row["number"]] = list(map(NamedOption, names, options))
    return asked


def ask(db: Database, name: str, number: int, question: list[NamedOption]) -> list[NamedOption]:
    """Keep a question, unless another tab was first. Returns the one that stands."""
    names, options = zip(*question, strict=True)
    if db.change(
        _ASK, number, json.dumps(options), json.dumps(names) if any(names) else None, name
    ):
        return question
    return questions(db, name).get(number, question)


def option_names(db: Database, name: str | None = None) -> dict[str, list[str | None]]:
    """The names that were shown, to one person or to all, by the id of the choice."""
    query = "SELECT person, number, names FROM questions WHERE names IS NOT NULL AND {whose}"
    rows = db.rows_of(name, query)
    return {f"{who}/{answer_id(number)}": json.loads(names) for who, number, names in rows}
