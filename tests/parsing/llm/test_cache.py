import pickle
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pragpref import Parser, RunStopped, load_schema
from pragpref.parsing.llm.cache import ParseCache

RELEASED = Path(__file__).parent / "cache-format-1"


@pytest.fixture
def make(llm):
    def make(schema="flights", **more):
        return Parser(schema, **{"backend": "openai", "model": "test", "base_url": llm.url} | more)

    return make


def change_rows(tmp_path, statement, *values):
    with closing(sqlite3.connect(tmp_path / "cache/parses/cache.db")) as database, database:
        database.execute(statement, values)


def test_whatever_can_change_the_answer_changes_the_key(make, tmp_path, monkeypatch):
    make().parse("cheap")
    (tmp_path / "own.j2").write_text("Label it.")
    wider = load_schema("flights").model_dump()
    wider["features"][-1]["synonyms"] += tuple(f"word{n}" for n in range(9))
    for change in [
        {"schema": wider},
        {"backend": "litellm"},
        {"model": "other"},
        {"base_url": "http://127.0.0.1:9/v1"},
        {"prompt": tmp_path / "own.j2"},
        {"temperature": 0.5},
        {"reasoning_effort": "low"},
        {"reply_mode": "tools"},
        {"samples": 3},
    ]:
        assert make(cache_only=True, **change).parse("cheap").status == "failed", change
    monkeypatch.setenv("OPENAI_API_KEY", "another")
    assert (
        make(cache_only=True, concurrency=2, timeout=5, max_tokens=99).parse("cheap").status == "ok"
    )


def test_an_endpoint_from_the_environment_is_in_the_key(llm, make, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", llm.url)
    assert make(base_url=None).parse("cheap").status == "ok"
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")
    assert make(base_url=None, cache_only=True).parse("cheap").status == "failed"


def test_a_tampered_row_is_never_unpickled(make, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "unpickled",)

    make().parse("cheap")
    change_rows(tmp_path, "UPDATE Cache SET mode = 4, value = ?", pickle.dumps(Trap()))
    with pytest.raises(RunStopped, match="corrupt"):
        make().parse("cheap")
    change_rows(tmp_path, "UPDATE Cache SET raw = 0, key = ?", pickle.dumps(Trap()))
    with pytest.raises(RunStopped, match="corrupt"):
        list(ParseCache().entries())
    assert not (tmp_path / "unpickled").exists()


def test_nothing_is_evicted_and_the_folder_is_private(make, tmp_path):
    make().parse("cheap")
    change_rows(tmp_path, "UPDATE Settings SET value = 1 WHERE key = 'size_limit'")
    make().parse_many(f"row{n}" for n in range(20))
    assert len(list(ParseCache().entries())) == 21
    assert (tmp_path / "cache/parses").stat().st_mode & 0o777 == 0o700


def test_a_forgotten_text_leaves_the_cache(make, tmp_path):
    parser = make()
    parser.parse_many(["private words", "cheap"])
    parser.forget(["private words"])
    assert [entry.text for entry in ParseCache().entries()] == ["cheap"]
    assert not any(b"private" in file.read_bytes() for file in tmp_path.glob("cache/parses/*"))


def test_a_format_1_cache_and_export_still_replay(tmp_path):
    (tmp_path / "cache/parses").mkdir(parents=True)
    with closing(sqlite3.connect(tmp_path / "cache/parses/cache.db")) as database:
        database.executescript((RELEASED / "cache.sql").read_text())
    ParseCache(tmp_path / "imported").import_from(RELEASED / "export.jsonl")
    schema = {"name": "shop", "features": [{"name": "price", "type": "number"}]}
    settings = {"model": "test", "prompt": RELEASED / "prompt.j2", "cache_only": True}
    for folder in "cache", "imported":
        parser = Parser(schema, "openai", cache_dir=tmp_path / folder, **settings)
        assert parser.parse("cheap").mask == [1]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx", "parquet"])
def test_an_export_in_any_format_imports_whole(tmp_path, suffix):
    with Parser("flights", "stub") as parser:
        parser.parse_many(["=cheap", "007", "no\nstops"])
    with closing(ParseCache()) as cache, closing(ParseCache(tmp_path / "copy")) as copy:
        cache.export_to(f"answers.{suffix}")
        assert copy.import_from(f"answers.{suffix}") == 3
        assert list(copy.entries()) == list(cache.entries())
