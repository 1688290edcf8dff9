"""Panels' links, and the places that their participants hold."""

import json
import random
from collections import Counter

from pragpref.core.errors import shown
from pragpref.service.errors import Conflict, Unknown
from pragpref.service.storage.database import Database
from pragpref.service.storage.links import digest_of, made_up_name, new_key, replace_keys
from pragpref.service.storage.progress import add_consent, mark_seen
from pragpref.service.storage.records import Panel, PanelSettings, Plan

_PLACES = """
    SELECT json_extract(plan, '$.condition'), count(*) FROM participants
    WHERE panel = ? AND status IN ('open', 'finished') GROUP BY 1
"""
# A database of format 2 may hold an id in two spellings, and each keeps its own place.
_HOLDER = """
    SELECT person, link_key, browser, status FROM participants
    WHERE panel = ?1 AND panel_id = ?2 COLLATE NOCASE ORDER BY panel_id = ?2 DESC
"""
# A longer idle time would otherwise bring back places that newcomers have since taken.
_KEEP_LAPSED = """
    UPDATE people SET seen = 0
    WHERE person IN (SELECT person FROM participants WHERE panel = ? AND status = 'lapsed')
"""


def settings_of(db: Database, name: str) -> PanelSettings:
    if written := db.value("SELECT settings FROM panels WHERE name = ?", name):
        return PanelSettings.model_validate_json(written)
    raise Unknown(f"there is no panel link named {shown(name)}")


def at(db: Database, link_key: str) -> PanelSettings | None:
    name = db.value("SELECT name FROM panels WHERE link_key = ?", link_key)
    return name and settings_of(db, name)


def described(db: Database, name: str, base_url: str) -> Panel:
    """A panel with its link and its progress."""
    [row] = db.rows("SELECT * FROM panels WHERE name = ?", name)
    query = "SELECT status, count(*) FROM participants WHERE panel = ? GROUP BY status"
    statuses, link = Counter(dict(db.rows(query, name))), f"/join/{row['link_key']}"
    return Panel(
        **json.loads(row["settings"]),
        link=link,
        url=base_url + link,
        joined=dict(db.rows(_PLACES, name)),
        declined=row["declined"],
        **{status: statuses[status] for status in ("finished", "lapsed", "revoked")},
    )


def names(db: Database) -> list[str]:
    return [name for (name,) in db.rows("SELECT name FROM panels ORDER BY rowid")]


def add(db: Database, settings: PanelSettings) -> bool:
    """False for a repeat."""
    query = "INSERT OR IGNORE INTO panels (name, link_key, settings) VALUES (?, ?, ?)"
    new = db.change(query, settings.name, new_key(), settings.model_dump_json())
    if not new and settings_of(db, settings.name) != settings:
        cause = f"a panel link named {shown(settings.name)} already exists"
        raise Conflict(f"{cause}; choose another name")
    return new


def change(db: Database, name: str, changes: dict[str, object]) -> None:
    with db.transaction():
        changed = settings_of(db, name).model_copy(update=changes).model_dump_json()
        db.change(_KEEP_LAPSED, name)
        db.change("UPDATE panels SET settings = ? WHERE name = ?", changed, name)


def join(
    db: Database, panel: str, panel_id: str, browser: str | None, agreed: bool | None
) -> str | None:
    """The key of this participant's link. A newcomer gets the condition that has fewest.

    Args:
        db: Where the panel is.
        panel: Its name.
        panel_id: What the panel calls the participant, in upper or lower case.
        browser: A secret. Only the first that is given for a place opens it again.
        agreed: Their answer to the consent, if the study asks for one and they have answered.

    Returns:
        None for someone who declines, or has yet to agree. Only the former's number is stored.

    Raises:
        Conflict: The study is closed or full, or the place is revoked or another browser's.
    """
    holder = digest_of(browser or new_key())
    with db.transaction():
        settings = settings_of(db, panel)
        if settings.consent and agreed is False:
            db.change("UPDATE panels SET declined = declined + 1 WHERE name = ?", panel)
            return None
        for name, key, earlier_holder, status in db.rows(_HOLDER, panel, panel_id):
            if status == "revoked":
                raise Conflict("your place in this study was withdrawn", "revoked")
            if earlier_holder not in (None, holder):
                cause = "this place is held by another browser, until the researcher releases it"
                raise Conflict(cause, "elsewhere")
            retake(db, panel, name)
            db.change("UPDATE people SET browser = ? WHERE person = ?", holder, name)
            return key
        places = Counter(dict(db.rows(_PLACES, panel)))
        if not settings.open or places.total() >= settings.cap:
            state = "full" if settings.open else "closed"
            raise Conflict(f"this study is {state}", state)
        if settings.consent and not agreed:
            return None
        shuffled = random.sample(settings.conditions, len(settings.conditions))
        plan = Plan.of(settings, condition=min(shuffled, key=places.__getitem__))
        name, key = made_up_name("p"), new_key()
        query = """INSERT INTO people (person, link_key, plan, panel, panel_id, browser, seen)
            VALUES (?, ?, ?, ?, ?, ?, julianday())"""
        db.change(query, name, key, plan.model_dump_json(), panel, panel_id, holder)
        if settings.consent:
            add_consent(db, name, agreed=True)
        return key


def retake(db: Database, panel: str, person: str) -> None:
    """Renew a place. Raises Conflict if it has lapsed, and others have filled the study."""
    with db.transaction():
        lapsed = db.value("SELECT status = 'lapsed' FROM participants WHERE person = ?", person)
        if lapsed and sum(dict(db.rows(_PLACES, panel)).values()) >= settings_of(db, panel).cap:
            raise Conflict("your place lapsed, and the study has filled up since", "lapsed")
        mark_seen(db, person)


def release(db: Database, person: str) -> None:
    """Shut out the browser that holds a place, and give the place to the next that comes."""
    which = "person = ? AND panel IS NOT NULL AND link_key IS NOT NULL"
    if not replace_keys(db, which, person, new_key()):
        raise Unknown(f"{shown(person)} holds no place in a panel's study")
