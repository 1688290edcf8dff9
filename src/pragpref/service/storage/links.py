"""Participants: their links, the panels that send them, and what they were asked."""

import json
import random
import secrets
import sqlite3
from collections import Counter
from collections.abc import Sequence

from pragpref.core.errors import shown
from pragpref.files.surveys.option_lists import NamedOption
from pragpref.service.errors import Conflict, Unknown
from pragpref.service.storage.database import Database
from pragpref.service.storage.records import BatchProgress, Panel, PanelSettings, Plan, Survey

# A revoked link gives its place back.
_PLACES = """
    SELECT json_extract(plan, '$.condition'), count(*) FROM people
    WHERE panel = ? AND link_key IS NOT NULL GROUP BY 1
"""
_BATCHES = """
    SELECT batch, count(link_key) AS links, count(survey) AS finished,
        sum(EXISTS (SELECT 1 FROM answers WHERE person = people.person)) AS started
    FROM people WHERE batch IS NOT NULL GROUP BY batch ORDER BY min(rowid)
"""


def made_up_name(prefix: str) -> str:
    """A name that is all but sure to be new among thousands."""
    return f"{prefix}-{secrets.token_hex(6)}"


def answer_id(number: int) -> str:
    """The id of a participant's answer to a question."""
    return f"question-{number}"


class Links:
    """Its methods wait for the disk. Each `add_` method returns False for a repeat."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add_link(self, name: str, plan: Plan) -> bool:
        """Give the person their one link, or a new one if theirs was revoked."""
        with self._database.transaction() as db:
            return _add_link(db, name, plan)

    def add_batch(self, batch: str, names: Sequence[str | None], plan: Plan) -> bool:
        """Give each of these people a link, or none of them. None stands for a made-up name."""
        with self._database.transaction() as db:
            query = "SELECT person, plan FROM people WHERE batch = ? ORDER BY rowid"
            if earlier := db.execute(query, [batch]).fetchall():
                given = {name for name in names if name} - {row["person"] for row in earlier}
                same_plan = Plan.model_validate_json(earlier[0]["plan"]) == plan
                if given or len(earlier) != len(names) or not same_plan:
                    raise Conflict(f"the batch {shown(batch)} was already made differently")
                return False
            for name in (name or made_up_name("p") for name in names):
                if not _add_link(db, name, plan, taken="already has a link"):
                    raise Conflict(f"{shown(name)} already has a link, so none was made")
                db.execute("UPDATE people SET batch = ? WHERE person = ?", [batch, name])
            return True

    def batches(self) -> list[BatchProgress]:
        return [BatchProgress(**row) for row in self._database.rows(_BATCHES)]

    def revoke(self, *, person: str | None = None, batch: str | None = None) -> None:
        """End a person's link, or a batch's. Answers stay, and a name that has none is freed."""
        which = "(person = :person OR batch = :batch) AND plan IS NOT NULL"
        names = {"person": person, "batch": batch}
        with self._database.transaction() as db:
            if not db.execute(f"UPDATE people SET link_key = NULL WHERE {which}", names).rowcount:
                raise Unknown(f"no link was made for {shown(person or batch)}")
            db.execute(
                f"DELETE FROM people WHERE {which} AND panel IS NULL "
                "AND NOT EXISTS (SELECT 1 FROM answers WHERE person = people.person)",
                names,
            )

    def add_survey(self, name: str, survey: Survey) -> bool:
        with self._database.transaction() as db:
            return _set_once(db, name, "survey", survey, "already has a different survey")

    def panels(self) -> list[Panel]:
        return list(map(self._panel, self._database.rows("SELECT * FROM panels ORDER BY rowid")))

    def panel(self, name: str) -> Panel:
        for row in self._database.rows("SELECT * FROM panels WHERE name = ?", name):
            return self._panel(row)
        raise Unknown(f"there is no panel link named {shown(name)}")

    def panel_at(self, link_key: str) -> PanelSettings | None:
        rows = self._database.rows("SELECT settings FROM panels WHERE link_key = ?", link_key)
        return PanelSettings.model_validate_json(rows[0][0]) if rows else None

    def add_panel(self, settings: PanelSettings) -> bool:
        with self._database.transaction() as db:
            if earlier := _settings(db, settings.name):
                if earlier != settings:
                    raise Conflict(f"a panel link named {shown(settings.name)} already exists")
                return False
            row = settings.name, _new_key(), settings.model_dump_json()
            db.execute("INSERT INTO panels VALUES (?, ?, ?)", row)
            return True

    def change_panel(self, name: str, changes: dict[str, object]) -> None:
        with self._database.transaction() as db:
            if settings := _settings(db, name):
                changed = settings.model_copy(update=changes).model_dump_json()
                db.execute("UPDATE panels SET settings = ? WHERE name = ?", [changed, name])

    def join(self, panel: str, panel_id: str) -> str:
        """The key of this participant's link. A newcomer gets the condition that has fewest.

        Raises:
            Conflict: The study is closed or full, or their link was revoked.
        """
        with self._database.transaction() as db:
            query = "SELECT link_key FROM people WHERE panel = ? AND panel_id = ?"
            if earlier := db.execute(query, [panel, panel_id]).fetchone():
                if earlier["link_key"] is None:
                    raise Conflict("your place in this study was withdrawn")
                return earlier["link_key"]
            settings, places = _settings(db, panel), Counter(dict(db.execute(_PLACES, [panel])))
            assert settings
            if not settings.open or places.total() >= settings.cap:
                raise Conflict(f"this study is {'full' if settings.open else 'closed'}")
            shuffled = random.sample(settings.conditions, len(settings.conditions))
            plan, key = settings.plan(min(shuffled, key=places.__getitem__)), _new_key()
            db.execute(
                "INSERT INTO people (person, link_key, plan, panel, panel_id) "
                "VALUES (?, ?, ?, ?, ?)",
                [made_up_name("p"), key, plan.model_dump_json(), panel, panel_id],
            )
            return key

    def questions(self, name: str) -> dict[int, list[NamedOption]]:
        """What the person has been asked, by number."""
        rows = self._database.rows("SELECT * FROM questions WHERE person = ?", name)
        return {row["number"]: _question(row) for row in rows}

    def ask(self, name: str, number: int, question: list[NamedOption]) -> list[NamedOption]:
        """Keep a question, unless another tab was first. Returns the one that stands."""
        names, options = zip(*question, strict=True)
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

    def _panel(self, row: sqlite3.Row) -> Panel:
        query = "SELECT count(survey) FROM people WHERE panel = ?"
        return Panel(
            **json.loads(row["settings"]),
            link=f"/join/{row['link_key']}",
            joined=dict(self._database.rows(_PLACES, row["name"])),
            finished=self._database.rows(query, row["name"])[0][0],
        )


def _new_key() -> str:
    return secrets.token_urlsafe(18)


def _add_link(
    db: sqlite3.Connection, name: str, plan: Plan, taken: str = "already has a different plan"
) -> bool:
    db.execute("INSERT OR IGNORE INTO people (person) VALUES (?)", [name])
    _set_once(db, name, "plan", plan, taken)
    query = "UPDATE people SET link_key = ? WHERE person = ? AND link_key IS NULL"
    return db.execute(query, [_new_key(), name]).rowcount > 0


def _set_once(
    db: sqlite3.Connection, name: str, column: str, value: Plan | Survey, taken: str
) -> bool:
    row = db.execute(f"SELECT {column} FROM people WHERE person = ?", [name]).fetchone()
    earlier = row and row[column]
    if earlier and value.model_validate_json(earlier) != value:
        raise Conflict(f"{shown(name)} {taken}")
    db.execute(f"UPDATE people SET {column} = ? WHERE person = ?", [value.model_dump_json(), name])
    return not earlier


def _settings(db: sqlite3.Connection, panel: str) -> PanelSettings | None:
    row = db.execute("SELECT settings FROM panels WHERE name = ?", [panel]).fetchone()
    return row and PanelSettings.model_validate_json(row["settings"])


def _question(row: sqlite3.Row) -> list[NamedOption]:
    options = json.loads(row["options"])
    names = json.loads(row["names"]) if row["names"] else [None] * len(options)
    return list(map(NamedOption, names, options))
