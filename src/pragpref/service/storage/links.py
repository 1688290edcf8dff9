"""Participants' own links: making them, alone or in batches, and ending them."""

import hashlib
import secrets
import sqlite3
from collections.abc import Sequence

from pragpref.core.errors import shown
from pragpref.service.errors import Conflict, Unknown
from pragpref.service.storage.database import Database
from pragpref.service.storage.records import BatchProgress, Plan

_HAS_ANSWERED = "EXISTS (SELECT 1 FROM answers WHERE person = people.person)"
_BATCHES = f"""
    SELECT batch, count(link_key) AS links, sum(link_key IS NULL) AS revoked,
        sum({_HAS_ANSWERED}) AS started, sum(finished) AS finished, sum(declined) AS declined
    FROM people WHERE batch IS NOT NULL GROUP BY batch ORDER BY min(rowid)
"""


def made_up_name(prefix: str) -> str:
    """A name that is all but sure to be new among thousands."""
    return f"{prefix}-{secrets.token_hex(6)}"


def new_key() -> str:
    return secrets.token_urlsafe(18)


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def end_links(db: sqlite3.Connection, which: str, parameters: Sequence[object]) -> None:
    """Note that the links of the people who meet this condition are about to stop working."""
    query = f"SELECT link_key, json_extract(plan, '$.language') FROM people WHERE {which}"
    ended = [(digest_of(key), language) for key, language in db.execute(query, parameters) if key]
    db.executemany("REPLACE INTO ended_links VALUES (?, ?)", ended)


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
            query = "SELECT person, plan, link_key FROM people WHERE batch = ? ORDER BY rowid"
            earlier = db.execute(query, [batch]).fetchall()
            if live := next((row for row in earlier if row["link_key"]), None):
                new = {name for name in names if name} - {row["person"] for row in earlier}
                if new or len(earlier) != len(names) or _plan(live) != plan:
                    raise Conflict(
                        f"the batch {shown(batch)} has working links, for other people or "
                        "settings; revoke it first, or choose another name"
                    )
                return False
            for name in (name or made_up_name("p") for name in names):
                if not _add_link(db, name, plan):
                    raise Conflict(f"{shown(name)} already has a link, so none was made")
                db.execute("UPDATE people SET batch = ? WHERE person = ?", [batch, name])
            return True

    def batches(self) -> list[BatchProgress]:
        return [BatchProgress(**row) for row in self._database.rows(_BATCHES)]

    def revoke(self, *, person: str | None = None, batch: str | None = None) -> None:
        """End a person's link, or a batch's. Answers stay, and an unused name is freed."""
        which, names = "(person = ? OR batch = ?) AND plan IS NOT NULL", [person, batch]
        with self._database.transaction() as db:
            end_links(db, which, names)
            if not db.execute(f"UPDATE people SET link_key = NULL WHERE {which}", names).rowcount:
                raise Unknown(f"no link was made for {shown(person or batch)}")
            unused = f"panel IS NULL AND NOT declined AND NOT {_HAS_ANSWERED}"
            db.execute(f"DELETE FROM people WHERE {which} AND {unused}", names)

    def ended_language(self, key: str) -> str | None:
        """The language of a link that once worked. None for any other key."""
        query = "SELECT coalesce(language, 'en') FROM ended_links WHERE digest = ?"
        return next((row[0] for row in self._database.rows(query, digest_of(key))), None)


def _add_link(db: sqlite3.Connection, name: str, plan: Plan) -> bool:
    db.execute("INSERT OR IGNORE INTO people (person) VALUES (?)", [name])
    query = f"SELECT plan, link_key, {_HAS_ANSWERED} AS answered FROM people WHERE person = ?"
    row = db.execute(query, [name]).fetchone()
    if row["plan"] and (earlier := _plan(row)) != plan:
        differing = ", ".join(
            f"`{field}` was {shown(value)}"
            for field, value in earlier
            if value != getattr(plan, field)
        )
        if row["link_key"] or row["answered"]:
            has = "already has a link with" if row["link_key"] else "has answered under"
            raise Conflict(
                f"{shown(name)} {has} other settings, and one person has one study; "
                f"choose another name, or the same settings: {differing}"
            )
        db.execute("DELETE FROM questions WHERE person = ?", [name])
    if row["link_key"]:
        return False
    db.execute(
        "UPDATE people SET plan = ?, link_key = ?, browser = NULL WHERE person = ?",
        [plan.model_dump_json(), new_key(), name],
    )
    return True


def _plan(row: sqlite3.Row) -> Plan:
    return Plan.model_validate_json(row["plan"])
