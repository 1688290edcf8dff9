"""Participants' own links: making them, alone or in batches, and ending them."""

import hashlib
import secrets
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


def add_link(db: Database, name: str, plan: Plan) -> bool:
    """Give the person their one link, or a new one if theirs was revoked. False for a repeat."""
    with db.transaction():
        db.change("INSERT OR IGNORE INTO people (person) VALUES (?)", name)
        query = f"SELECT plan, link_key, {_HAS_ANSWERED} FROM people WHERE person = ?"
        [(stored, key, answered)] = db.rows(query, name)
        if stored and (earlier := Plan.model_validate_json(stored)) != plan:
            if key or answered:
                has = "already has a link with" if key else "has answered under"
                differing = (f"`{k}` was {shown(v)}" for k, v in earlier if v != getattr(plan, k))
                raise Conflict(
                    f"{shown(name)} {has} other settings, and one person has one study; "
                    f"choose another name, or the same settings: {', '.join(differing)}"
                )
            db.change("DELETE FROM questions WHERE person = ?", name)
        query = "UPDATE people SET plan = ?, link_key = ?, browser = NULL WHERE person = ?"
        return not key and db.change(query, plan.model_dump_json(), new_key(), name)


def add_batch(db: Database, batch: str, names: Sequence[str | None], plan: Plan) -> bool:
    """Give each a link, or none of them. None stands for a made-up name. False for a repeat."""
    with db.transaction():
        query = "SELECT person, plan, link_key FROM people WHERE batch = ? ORDER BY rowid"
        earlier = db.rows(query, batch)
        if live := next((row["plan"] for row in earlier if row["link_key"]), None):
            new = {name for name in names if name} - {row["person"] for row in earlier}
            if new or len(earlier) != len(names) or Plan.model_validate_json(live) != plan:
                raise Conflict(
                    f"the batch {shown(batch)} has working links, for other people or "
                    "settings; revoke it first, or choose another name"
                )
            return False
        for name in (name or made_up_name("p") for name in names):
            if not add_link(db, name, plan):
                raise Conflict(f"{shown(name)} already has a link, so none was made")
            db.change("UPDATE people SET batch = ? WHERE person = ?", batch, name)
        return True


def batches(db: Database) -> list[BatchProgress]:
    return [BatchProgress(**row) for row in db.rows(_BATCHES)]


def revoke(db: Database, column: str, name: str) -> None:
    """End the link of a `person`, or those of a `batch`. Answers stay; an unused name is freed."""
    which = f"{column} = ? AND plan IS NOT NULL"
    with db.transaction():
        if not replace_keys(db, which, name, None):
            raise Unknown(f"no link was made for {shown(name)}")
        unused = f"panel IS NULL AND NOT declined AND NOT {_HAS_ANSWERED}"
        db.change(f"DELETE FROM people WHERE {which} AND {unused}", name)


def replace_keys(db: Database, which: str, name: str, key: str | None) -> bool:
    """End the links of the people who meet a condition on `name`. False if there are none."""
    query = f"SELECT link_key, json_extract(plan, '$.language') FROM people WHERE {which}"
    with db.transaction():
        for ended, language in db.rows(f"{query} AND link_key IS NOT NULL", name):
            db.change("REPLACE INTO ended_links VALUES (?, ?)", digest_of(ended), language)
        return db.change(f"UPDATE people SET link_key = ?, browser = NULL WHERE {which}", key, name)


def ended_language(db: Database, key: str) -> str | None:
    """The language of a link that once worked. None for any other key."""
    query = "SELECT coalesce(language, 'en') FROM ended_links WHERE digest = ?"
    return db.value(query, digest_of(key))
