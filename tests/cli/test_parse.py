import csv
import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from benchmarks.llm_server import error


def write_texts(texts, name="texts.jsonl"):
    rows = [{"id": f"{n:03}", "text": text, "wave": n % 3} for n, text in enumerate(texts)]
    Path(name).write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return name


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def command(llm):
    flags = ["--backend", "openai", "--model", "gpt-4o-mini", "--base-url", llm.url]
    return ["parse", "texts.jsonl", "--schema", "flights", *flags]


def test_the_documented_form(cli):
    result = cli("parse", write_texts(["cheap, and not delta"]), "--schema", "flights")
    assert lines(result.stdout) == [
        {
            "id": "000",
            "text": "cheap, and not delta",
            "wave": 0,
            "status": "ok",
            "backend": "lexicon",
            "mask": [0, 0, 1, 0, 0, 0, 0, 1],
            "mentions": [
                {"feature": "price", "stance": "less", "strength": "normal", "quote": "cheap"}
                | {"start": 0, "end": 5},
                {"feature": "delta", "stance": "less", "strength": "normal", "quote": "not delta"}
                | {"start": 11, "end": 20},
            ],
        }
    ]
    assert (result.returncode, result.stderr) == (0, "lexicon: 1 row, 0 failed\n")


def test_a_surveys_own_status_column_is_kept(cli):
    Path("survey.csv").write_text("ID,Status,text\n007,done,cheap\n")
    cli("parse", "survey.csv", "--schema", "flights", "-o", "out.csv")
    [row] = csv.DictReader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["id"], row["input_Status"], row["status"]) == ("007", "done", "ok")


def test_failed_rows_are_written_and_only_they_are_paid_for_again(cli, llm, command):
    write_texts(["cheap", "rude", "cheap", "fast"])
    llm.fault = lambda text, tries: "refusal" if text == "rude" and not tries else None
    first = cli(*command)
    assert first.returncode == 1
    assert [row["mask"] is None for row in lines(first.stdout)] == [False, True, False, False]
    assert "id 001 failed: the model refused" in first.stderr
    assert "4 rows, 1 failed, 1 cache hit, 3 requests, 3,000 tokens in" in first.stderr
    assert cli(*command).returncode == 0
    assert [each.text for each in llm.seen[3:]] == ["rude"]


def test_a_wrong_key_keeps_the_earlier_output_and_is_not_shown(cli, llm, command, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "very-secret-key")
    llm.fault = lambda text, tries: error(401, "Incorrect API key: very-secret-key")
    write_texts(f"row{n}" for n in range(50))
    Path("out.jsonl").write_text("earlier")
    result = cli(*command, "-o", "out.jsonl")
    assert (result.returncode, len(llm.seen), Path("out.jsonl").read_text()) == (2, 1, "earlier")
    assert "OPENAI_API_KEY" in result.stderr
    assert "very-secret-key" not in result.stderr


def test_a_broken_row_is_found_before_anything_is_paid(cli, llm, command):
    with Path(write_texts(["cheap"] * 2000)).open("a") as file:
        file.write('{"text": oops}\n')
    result = cli(*command)
    assert (result.returncode, result.stdout, llm.seen) == (2, "", [])
    assert "texts.jsonl, row 2001" in result.stderr


def test_a_dry_run_sends_nothing(cli, llm, command):
    write_texts(["cheap", "cheap", "fast"])
    result = cli(*command, "--dry-run")
    assert "2 requests" in result.stdout
    assert "cost $0.000" in result.stdout
    assert llm.seen == []


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_is_finished_by_the_same_command(cli, llm, command, stop):
    llm.latency = 0.02
    write_texts(f"row{n}" for n in range(200))
    command += ["-o", "out.jsonl", "--concurrency", "4"]
    with subprocess.Popen([sys.executable, "-m", "pragpref", *command], stderr=-1) as process:
        while len(llm.seen) < 50 and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate()[1]
    assert not Path("out.jsonl").exists()
    assert cli(*command).returncode == 0
    quotes = [row["mentions"][0]["quote"] for row in lines(Path("out.jsonl").read_text())]
    assert quotes == [f"row{n}" for n in range(200)]
    assert len(llm.seen) <= 200 + 4
    assert sorted(path.name for path in Path().iterdir()) == ["cache", "out.jsonl", "texts.jsonl"]


def test_a_full_disk_stops_the_run_and_loses_nothing_that_was_stored(cli, llm, command):
    write_texts(f"row{n}" for n in range(200))
    result = subprocess.run(
        [sys.executable, "-B", "-m", "pragpref", *command],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000)),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 2
    assert "free space" in result.stderr
    assert "Traceback" not in result.stderr
    assert cli(*command).returncode == 0
    assert len(llm.seen) <= 200 + 8


def test_processes_share_a_cache(cli, llm, command):
    write_texts(f"row{n}" for n in range(100))
    start = [sys.executable, "-m", "pragpref", *command]
    processes = [subprocess.Popen(start, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert "100 cache hits, 0 requests" in cli(*command).stderr


def test_an_exported_cache_repeats_the_run_offline(cli, llm, command):
    write_texts(["cheap", "=fast"])
    original = cli(*command)
    assert "gpt-4o-mini" in cli("cache", "show").stdout
    cli("cache", "export", "-o", "export.jsonl")
    cli("cache", "clear")
    assert cli(*command, "--cache-only").returncode == 1
    assert cli("cache", "import", "export.jsonl").returncode == 0
    assert cli(*command, "--cache-only").stdout == original.stdout
    assert len(llm.seen) == 2


def test_a_bad_export_imports_nothing(cli, command):
    write_texts(["cheap"])
    cli(*command)
    Path("export.jsonl").write_text(cli("cache", "export").stdout + '{"format": 2}\n')
    result = cli("cache", "import", "export.jsonl", "--cache-dir", "other")
    assert (result.returncode, "row 2" in result.stderr) == (2, True)
    assert "0 answers" in cli("cache", "show", "--cache-dir", "other").stdout


def test_a_corrupt_cache_says_what_to_do_and_that_works(cli, command):
    write_texts(["cheap"])
    Path("cache/parses").mkdir(parents=True)
    Path("cache/parses/cache.db").write_bytes(b"not a database" * 100)
    result = cli(*command)
    assert (result.returncode, "pragpref cache clear" in result.stderr) == (2, True)
    assert cli("cache", "clear").returncode == cli(*command).returncode == 0


def test_the_openai_backend_imports_no_other_client(cli_process, command, monkeypatch):
    monkeypatch.setitem(os.environ, "PYTHONPROFILEIMPORTTIME", "1")
    write_texts(["cheap"])
    imported = {
        line.rpartition("|")[2].strip() for line in cli_process(*command).stderr.split("\n")
    }
    assert imported & {"openai", "anthropic", "litellm", "ray"} == {"openai"}


@pytest.mark.parametrize("arguments", [["--help"], ["parse", "-", "--schema", "flights"]])
def test_help_and_an_offline_parse_import_nothing_heavy(cli_process, monkeypatch, arguments):
    monkeypatch.setitem(os.environ, "PYTHONPROFILEIMPORTTIME", "1")
    result = cli_process(*arguments, stdin="cheap\n")
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert (result.returncode, "typer" in imported) == (0, True)
    assert not imported & {"torch", "litellm", "openai", "matplotlib", "fastapi", "polars", "scipy"}
