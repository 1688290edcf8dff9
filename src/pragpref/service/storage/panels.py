"""Panels' links, and the places that their participants hold."""

import json
import random
import sqlite3
from collections import Counter

from pragpref.core.errors import shown
from pragpref.service.errors import Conflict, Unknown
from pragpref.service.storage.database import Database
from pragpref.service.storage.links import digest_of, end_links, made_up_name, new_key
from pragpref.service.storage.progress import agree, mark_seen
from pragpref.service.storage.records import Panel, PanelSettings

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


class Panels:
    """Its methods wait for the disk."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def listed(self) -> list[Panel]:
        return list(map(self._panel, self._database.rows("SELECT * FROM panels ORDER BY rowid")))

    def named(self, name: str) -> Panel:
        for row in self._database.rows("SELECT * FROM panels WHERE name = ?", name):
            return self._panel(row)
        raise Unknown(f"there is no panel link named {shown(name)}")

    def at(self, link_key: str) -> PanelSettings | None:
        rows = self._database.rows("SELECT settings FROM panels WHERE link_key = ?", link_key)
        return PanelSettings.model_validate_json(rows[0][0]) if rows else None

    def add(self, settings: PanelSettings) -> bool:
        """False for a repeat."""
        with self._database.transaction() as db:
            if earlier := _settings(db, settings.name):
                if earlier != settings:
                    cause = f"a panel link named {shown(settings.name)} already exists"
                    raise Conflict(f"{cause}; choose another name")
                return False
            row = settings.name, new_key(), settings.model_dump_json()
            db.execute("INSERT INTO panels (name, link_key, settings) VALUES (?, ?, ?)", row)
            return True

    def change(self, name: str, changes: dict[str, object]) -> None:
        with self._database.transaction() as db:
            if settings := _settings(db, name):
                db.execute(_KEEP_LAPSED, [name])
                changed = settings.model_copy(update=changes).model_dump_json()
                db.execute("UPDATE panels SET settings = ? WHERE name = ?", [changed, name])

    def join(self, panel: str, panel_id: str, browser: str | None, agreed: bool) -> str | None:
        """The key of this participant's link. A newcomer gets the condition that has fewest.

        Args:
            panel: Its name.
            panel_id: What the panel calls the participant, in upper or lower case.
            browser: A secret. Only the first that is given for a place opens it again.
            agreed: Whether they have given the consent that the study asks for.

        Returns:
            None for a newcomer who has yet to agree. Nothing is stored of them.

        Raises:
            Conflict: The study is closed or full, or the place is revoked or another browser's.
        """
        holder = digest_of(browser or new_key())
        with self._database.transaction() as db:
            if earlier := db.execute(_HOLDER, [panel, panel_id]).fetchone():
                return _rejoin(db, panel, earlier, holder)
            settings, places = _settings(db, panel), _places(db, panel)
            assert settings
            if not settings.open or places.total() >= settings.cap:
                state = "full" if settings.open else "closed"
                raise Conflict(f"this study is {state}", state)
            if settings.consent and not agreed:
                return None
            shuffled = random.sample(settings.conditions, len(settings.conditions))
            plan = settings.plan(min(shuffled, key=places.__getitem__))
            name, key = made_up_name("p"), new_key()
            db.execute(
                "INSERT INTO people (person, link_key, plan, panel, panel_id, browser, seen) "
                "VALUES (?, ?, ?, ?, ?, ?, julianday())",
                [name, key, plan.model_dump_json(), panel, panel_id, holder],
            )
            if settings.consent:
                agree(db, name)
            return key

    def count_refusal(self, panel: str) -> None:
        """Note that someone declined to take part."""
        with self._database.transaction() as db:
            db.execute("UPDATE panels SET declined = declined + 1 WHERE name = ?", [panel])

    def retake(self, panel: str, person: str) -> None:
        """Give a place back to someone who had let it lapse.

        Raises:
            Conflict: Others have filled the study meanwhile.
        """
        with self._database.transaction() as db:
            _retake(db, panel, person)

    def release(self, person: str) -> None:
        """Shut out the browser that holds a place, and give the place to the next that comes."""
        which = "person = ? AND panel IS NOT NULL AND link_key IS NOT NULL"
        with self._database.transaction() as db:
            end_links(db, which, [person])
            query = f"UPDATE people SET link_key = ?, browser = NULL WHERE {which}"
            if not db.execute(query, [new_key(), person]).rowcount:
                raise Unknown(f"{shown(person)} holds no place in a panel's study")

    def _panel(self, row: sqlite3.Row) -> Panel:
        query = "SELECT status, count(*) FROM participants WHERE panel = ? GROUP BY status"
        statuses = Counter(dict(self._database.rows(query, row["name"])))
        return Panel(
            **json.loads(row["settings"]),
            link=f"/join/{row['link_key']}",
            joined=dict(self._database.rows(_PLACES, row["name"])),
            declined=row["declined"],
            **{status: statuses[status] for status in ("finished", "lapsed", "revoked")},
        )


def _rejoin(db: sqlite3.Connection, panel: str, place: sqlite3.Row, holder: str) -> str:
    if place["status"] == "revoked":
        raise Conflict("your place in this study was withdrawn", "revoked")
    if place["browser"] not in (None, holder):
        cause = "this place is held by another browser, until the researcher releases it"
        raise Conflict(cause, "elsewhere")
    _retake(db, panel, place["person"])
    db.execute("UPDATE people SET browser = ? WHERE person = ?", [holder, place["person"]])
    return place["link_key"]


def _retake(db: sqlite3.Connection, panel: str, person: str) -> None:
    query = "SELECT 1 FROM participants WHERE person = ? AND status = 'lapsed'"
    if db.execute(query, [person]).fetchone():
        settings = _settings(db, panel)
        assert settings
        if _places(db, panel).total() >= settings.cap:
            raise Conflict("your place lapsed, and the study has filled up since", "lapsed")
    mark_seen(db, person)


def _places(db: sqlite3.Connection, panel: str) -> Counter[str]:
    return Counter(dict(db.execute(_PLACES, [panel])))


def _settings(db: sqlite3.Connection, panel: str) -> PanelSettings | None:
    row = db.execute("SELECT settings FROM panels WHERE name = ?", [panel]).fetchone()
    return row and PanelSettings.model_validate_json(row["settings"])
