import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pragpref import InputError, Schema
from pragpref.service import database
from pragpref.service.store import Store

FLATS = Schema(features=[{"name": "rent", "type": "number"}])


def run(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


@pytest.fixture
def first_version(tmp_path):
    run(tmp_path / "old.db", (Path(__file__).parent / "database-1.sql").read_text())
    return tmp_path / "old.db"


def test_the_first_version_still_opens(first_version):
    with closing(Store(first_version, FLATS)) as store:
        [(choice, seconds)] = store.choices()
        assert (choice.person, choice.mentions[0].stance, seconds) == ("p1", "less", 2.5)
        assert store.holder("a-link").survey.ease == 6


def test_a_migration_applies_once_and_wholly_or_not_at_all(first_version, tmp_path, monkeypatch):
    script = tmp_path / "next.sql"
    monkeypatch.setattr(database, "_MIGRATIONS", [*database._MIGRATIONS, script])
    script.write_text("CREATE TABLE extra (x); nonsense;")
    with pytest.raises(InputError):
        Store(first_version, FLATS)
    script.write_text("CREATE TABLE extra (x);")
    for _ in "12":
        with closing(Store(first_version, FLATS)) as store, store.transaction() as db:
            assert db.execute("SELECT * FROM extra").fetchall() == []


def test_a_newer_database_is_refused(first_version):
    run(first_version, "PRAGMA user_version = 999")
    with pytest.raises(InputError, match="needs a newer pragpref"):
        Store(first_version, FLATS)


def test_a_foreign_file_is_refused_and_left_alone(tmp_path):
    run(tmp_path / "other.db", "CREATE TABLE recipes (name)")
    (tmp_path / "notes.txt").write_text("not a database, but long enough to look at")
    for name, cause in [("other.db", "another program"), ("notes.txt", "not a database")]:
        before = (tmp_path / name).read_bytes()
        with pytest.raises(InputError, match=cause):
            Store(tmp_path / name, FLATS)
        assert (tmp_path / name).read_bytes() == before


def test_wording_may_change_but_features_may_not(first_version):
    reworded = Schema(features=[{"name": "rent", "type": "number", "synonyms": ["cost"]}])
    Store(first_version, reworded).close()
    with pytest.raises(InputError, match=r"another schema.*rent"):
        Store(first_version, Schema(features=[{"name": "rent", "type": "boolean"}]))


def test_answers_that_a_new_range_cannot_hold_stop_the_start(start):
    choice = {"person": "p1", "id": "1", "options": [{"rent": 900}, {"rent": 4200}], "chosen": 0}
    start(FLATS).post("/v1/choices", json=choice).raise_for_status()
    with pytest.raises(InputError, match="'p1/1' does not fit this schema: rent is 4200"):
        start(Schema(features=[{"name": "rent", "type": "number", "range": [0.1, 0.4]}]))
