import json
import resource
import shutil
import sqlite3
import sys
from contextlib import closing, nullcontext
from pathlib import Path

import httpx
import pytest

from benchmarks.service_process import serving
from pragpref import InputError, Schema, load_schema
from pragpref.feedback.log import FeedbackLog
from pragpref.service.storage import database
from pragpref.service.storage.store import Store
from tests.service.conftest import FORMAT_1, TWO_FLATS, bearer

FORMAT_2 = FORMAT_1.with_name("format2")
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


def without_additions(row):
    """A row of the export, less what later releases have added to it."""
    return {key: value for key, value in row.items() if key != "condition"}


def test_a_study_that_the_first_release_ran_goes_on(start, tmp_path):
    run(tmp_path / "pragpref.db", (FORMAT_1 / "database.sql").read_text())
    shutil.copy(FORMAT_1 / "feedback.jsonl", tmp_path)
    then = json.loads((FORMAT_1 / "replies.json").read_text())
    client = start(FORMAT_1 / "schema.yaml")
    client.settle("api")
    *rows, waiting = client.exported()
    assert [without_additions(row) for row in rows] == then["choices"][:-1]
    assert waiting.pop("mentions")[0]["feature"] == "rent"
    assert waiting == then["choices"][-1]
    queue = {form["text"] for form in client.get("/v1/review").json()["forms"]}
    assert queue == {*then["review"], waiting["reason"]}
    for link in then["links"].values():
        now = client.get("/v1/study", headers=link["headers"]).json()
        for part in ("plan", "question", "survey"):
            assert (now[part] or {}).items() >= (link["study"][part] or {}).items()
            assert bool(now[part]) == bool(link["study"][part])
    midway = then["links"]["midway"]["headers"]
    assert client.answer(midway, 2, reason="I am saving up").json()["repeated"]
    assert client.answer(midway, 3, reason="cheap").status_code == 201
    assert client.post("/v1/links", json={"person": "midway", "questions": 3}).status_code == 200


@pytest.mark.parametrize("with_log", [True, False])
def test_a_study_that_the_second_release_ran_goes_on(start, tmp_path, with_log):
    def join(id, browser):
        body = {"query": {"PROLIFIC_PID": id}, "browser": browser}
        return client.post("/v1/study/join", json=body, headers=then["panel"]).json()

    run(tmp_path / "pragpref.db", (FORMAT_2 / "database.sql").read_text())
    if with_log:
        shutil.copy(FORMAT_2 / "feedback.jsonl", tmp_path)
    then = json.loads((FORMAT_2 / "replies.json").read_text())
    start(FORMAT_2 / "schema.yaml")
    client = start(FORMAT_2 / "schema.yaml")
    assert [without_additions(row) for row in client.exported()] == then["choices"]
    for now, earlier in zip(client.exported("people"), then["people"], strict=True):
        assert now.items() >= earlier.items()
    # Only the log knew of a verdict that changed nothing.
    forgotten = set() if with_log else {"a balcony would be nice"}
    queue = {form["text"] for form in client.get("/v1/review").json()["forms"]}
    assert queue == {*then["review"], *forgotten}
    assert len(list(FeedbackLog(tmp_path / "feedback.jsonl"))) == 4 - len(forgotten)
    assert (
        client.post("/v1/parse", json={"text": "money is tight"}).json()["backend"] == "correction"
    )
    for link in then["links"].values():
        now = client.get("/v1/study", headers=link["headers"]).json()
        for part in ("plan", "question", "survey", "completion"):
            assert (now[part] or {}).items() >= (link["study"][part] or {}).items()
            assert bool(now[part]) == bool(link["study"][part])
    for id in ("5F3A", "5f3a"):
        assert bearer(join(id, "first")["key"]) == then["links"][id]["headers"]
        assert join(id, "second")["code"] == "elsewhere"
    assert (bool(join("new", "a")["key"]), join("late", "b")["code"]) == (True, "full")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"unit": "USD"}, "holds the feature rent in EUR"),
        ({"unit": None}, "holds the feature rent in EUR"),
        ({"display_range": [0, 2000]}, "1 as 1000"),
        ({"unit": "euros"}, None),
        ({"range": [0, 2], "display_range": [0, 2000]}, None),
    ],
)
def test_a_stored_number_keeps_its_meaning(start, change, cause):
    rent = {"name": "rent", "type": "number", "range": [0, 1], "display_range": [0, 1000]}
    start({"features": [rent | {"unit": "a slip, while nothing is stored"}]})
    rent["unit"] = "EUR"
    start({"features": [rent]}).choose(options=[{"rent": 0.5}, {"rent": 0.9}]).raise_for_status()
    with pytest.raises(InputError, match=cause) if cause else nullcontext():
        assert len(start({"features": [rent | change]}).exported()) == 1


def test_a_categorys_values_may_be_put_in_order(start):
    noise = {"name": "noise", "type": "category", "values": ["high", "low", "medium"]}
    start({"features": [noise]}).choose(options=[{"noise": "low"}, {"noise": "high"}])
    ordered = noise | {"values": ["low", "medium", "high"], "ordered": True}
    assert start({"features": [ordered]}).exported()[0]["options"][0] == {"noise": "low"}


def test_a_locked_database_says_so_and_still_reads(start, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_BUSY_MILLISECONDS", 50)
    client = start()
    client.choose(id="1")
    with closing(sqlite3.connect(tmp_path / "pragpref.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        refused = client.choose(id="2")
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "2")
        assert "locked by another program" in refused.json()["detail"]
        assert len(client.exported()) == 1
    assert client.choose(id="2").status_code == 201


def test_a_second_service_on_the_file_is_refused(client, cli):
    second = cli("serve", "--schema", "flights", "--port", 0)
    assert second.returncode == 2
    assert "another `pragpref serve` is using this database" in second.stderr
    assert client.choose().status_code == 201


@pytest.mark.parametrize("damage", [slice(4096, None), slice(8192, 12288), slice(100, 200)])
def test_a_corrupt_file_is_named_and_left_alone(first_version, damage):
    content = bytearray(first_version.read_bytes())
    content[damage] = b"\xff" * len(content[damage])
    first_version.write_bytes(content)
    with pytest.raises(InputError, match=r"old\.db: the database is corrupt"):
        Store(first_version, FLATS)
    assert first_version.read_bytes() == content


def test_an_answer_that_was_garbled_is_named(client, tmp_path):
    client.choose()
    run(tmp_path / "pragpref.db", "UPDATE answers SET choice = '{'")
    refused = client.get("/v1/export/choices.csv")
    assert (refused.status_code, "Retry-After" in refused.headers) == (503, False)
    assert "corrupt: answer number 1" in refused.json()["detail"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_full_disk_says_so_and_loses_nothing_acknowledged(tmp_path):
    flags = "--schema", FORMAT_1 / "schema.yaml"
    with serving(tmp_path, *flags) as service, httpx.Client(base_url=service.url) as client:

        def choose(id):
            choice = {"id": id, "person": "p", "options": TWO_FLATS, "chosen": 0}
            return client.post("/v1/choices", json=choice, timeout=60)

        def limit_files(size):
            limits = size, resource.RLIM_INFINITY
            resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, limits)

        choose(0).raise_for_status()
        limit_files(100_000)
        stored = next(id for id in range(1, 500) if choose(id).is_error)
        limit_files(100)
        verdict = {"text": "cheap", "ticks": {"rent": True}}
        for refused in (
            choose(stored),
            client.post("/v1/feedback", json=verdict),
            client.get("/v1/export/choices.csv"),
        ):
            assert (refused.status_code, refused.headers["Retry-After"]) == (503, "60")
            assert "disk is full" in refused.json()["detail"]
        limit_files(resource.RLIM_INFINITY)
        assert choose(stored).status_code == 201
        service.process.kill()
    with closing(Store(tmp_path / "pragpref.db", load_schema(flags[1]))) as store:
        assert [choice.id for choice, _ in store.choices()] == [f"p/{n}" for n in range(stored + 1)]
