"""`--engine ray` and `ray_mapper`, all on one local Ray, since it is slow to start."""

import json
import os
import re
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, nullcontext
from itertools import count, islice
from pathlib import Path

import pytest
from aiohttp import web

from benchmarks.llm_server import LlmServer, error, mentions
from pragpref import Parser, Query, RayEngine, ray_mapper
from pragpref.files.resources import DATA
from pragpref.parsing import registry
from pragpref.parsing.llm.backend import LlmBackend

ray = pytest.importorskip("ray")
pytestmark = pytest.mark.xdist_group("ray")

KEY = f"key-{secrets.token_hex(8)}"
ROWS = [f"row{n} is cheap" for n in range(60)]
# It dies at its first sight of one text, and says in its parses which key it was given.
PLUG_IN = """
import os, pathlib, pragpref, pydantic

class Own(pragpref.Backend):
    batch_size = 4

    class Settings(pragpref.BackendSettings):
        token: pydantic.SecretStr
        grave: str

    def read(self, queries):
        grave = pathlib.Path(self.settings.grave)
        if any("row33" in query.text for query in queries) and not grave.exists():
            grave.touch()
            os._exit(1)
        digits = len(self.settings.token.get_secret_value())
        return [self.failure(f"{query.text} {digits}") for query in queries]
"""


@pytest.fixture(scope="module")
def cluster():
    """The folder of a Ray that was started with no key and no setting in its environment."""
    from pragpref.parsing.engines.distributed.cluster import connected

    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        (site := Path(folder, "site", "own-1.dist-info")).mkdir(parents=True)
        (site / "METADATA").write_text("Name: own\nVersion: 1\n")
        (site / "entry_points.txt").write_text("[pragpref.backends]\nown = own_backend:Own\n")
        (site.parent / "own_backend.py").write_text(PLUG_IN)
        patch.syspath_prepend(site.parent)
        patch.setenv("PYTHONPATH", str(site.parent), prepend=os.pathsep)
        patch.delenv("RAY_ADDRESS", raising=False)
        patch.setenv("RAY_TMPDIR", folder)
        patch.setenv("HOME", folder)
        patch.setenv("PRAGPREF_CONTEXT", "false")  # The driver's settings must win over this.
        patch.setattr(registry, "_entry_points", registry._entry_points.__wrapped__)
        patch.setattr(LlmBackend, "batch_size", 4)
        with connected(None, 2):
            yield Path(folder)


@pytest.fixture
def run(cli, cluster):
    def run(*flags, texts=ROWS):
        Path("in.jsonl").write_text("".join(f"{json.dumps({'text': t})}\n" for t in texts))
        return cli("parse", "in.jsonl", "--schema", "flights", *flags)

    return run


@pytest.fixture
def paid(llm, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", llm.url)
    return ["--backend", "openai", "--model", "test", "--input-price", 10, "--output-price", 10]


def test_rows_order_failures_and_context_are_those_of_one_process(cli, cluster, monkeypatch):
    monkeypatch.setattr("pragpref.parsing.engines.distributed.engine._TASKS_PER_WORKER", 1)
    rows = list(map(json.loads, (DATA / "examples/laptop-choices.jsonl").read_text().splitlines()))
    reasons = ["B is too dear", "", "x" * 20_001, *(f"{n} GB is plenty" for n in range(1100))]
    lines = (rows[n % 18] | {"id": n, "reason": reason} for n, reason in enumerate(reasons))
    Path("in.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    command = ["parse", "in.jsonl", "--schema", DATA / "examples/laptops.yaml"]
    alone, spread = cli(*command), cli(*command, "--engine", "ray")
    assert (alone.returncode, len(alone.stdout.splitlines())) == (1, len(reasons))
    assert (spread.returncode, spread.stdout, spread.stderr) == (1, alone.stdout, alone.stderr)


def test_an_endless_input_is_read_only_a_bounded_way_ahead(cluster, monkeypatch):
    monkeypatch.setattr("pragpref.parsing.engines.distributed.chunks._ROWS_PER_WORKER", 1024)
    monkeypatch.setattr("pragpref.parsing.engines.distributed.engine._TASKS_PER_WORKER", 2)
    numbers = count()
    queries = (Query(f"under {number} dollars") for number in numbers)
    with closing(RayEngine()(queries, Parser("flights"))) as records:
        amounts = [record["mentions"][0]["amount"] for record in islice(records, 9000)]
    assert amounts == list(range(9000))
    assert next(numbers) <= 9000 + 2 * 1024 + 2 * 4096  # And one chunk at either end.


def test_the_command_ends_cleanly_while_spare_tasks_are_still_running(cluster):
    """Its own process, as a thread that calls Ray after the shutdown aborts that."""
    Path("in.txt").write_text("".join(f"under {number} dollars\n" for number in range(3000)))
    address = ray.get_runtime_context().gcs_address
    command = [sys.executable, "-m", "pragpref", "parse", "in.txt", "--schema", "flights"]
    command += ["--engine", "ray", "--ray-address", address]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 3000)
    assert done.stderr == "lexicon: 3,000 rows, 0 failed\n"


def test_a_broken_line_stops_the_job_after_the_same_rows(cli, cluster):
    Path("in.jsonl").write_text('{"text": "cheap"}\n' * 1500 + "{oops\n")
    command = ["parse", "in.jsonl", "--schema", "flights"]
    alone, spread = cli(*command), cli(*command, "--engine", "ray")
    assert (alone.returncode, bool(alone.stdout), "1501" in alone.stderr) == (2, True, True)
    assert (spread.returncode, spread.stdout, spread.stderr) == (2, alone.stdout, alone.stderr)


def test_ctrl_c_says_what_was_spent_before_any_row_was_written(cluster, llm, paid):
    Path("in.txt").write_text("".join(f"under {number} dollars\n" for number in range(3000)))
    command = [sys.executable, "-m", "pragpref", "parse", "in.txt", "--schema", "flights", *paid]
    command += ["--requests-per-minute", 600, "--engine", "ray"]
    command += ["--ray-address", ray.get_runtime_context().gcs_address]
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, text=True) as process:
        while len(llm.seen) < 5 and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert re.search(r"no row is written yet; so far \d+ requests", process.stderr.read())
    assert process.returncode == 130


def test_ctrl_c_waits_until_a_local_ray_can_be_stopped(monkeypatch):
    from pragpref.parsing.engines.distributed.cluster import connected

    steps = []

    def start(*_, **__):
        signal.raise_signal(signal.SIGINT)
        steps.append("started")

    monkeypatch.setattr("pragpref.parsing.engines.distributed.cluster.own_token", nullcontext)
    monkeypatch.setattr(ray, "is_initialized", lambda: False)
    monkeypatch.setattr(ray, "init", start)
    monkeypatch.setattr(ray, "shutdown", lambda: steps.append("stopped"))
    with pytest.raises(KeyboardInterrupt), connected("local", 1):
        steps.append("used")
    assert steps == ["started", "stopped"]


def test_a_plug_in_gets_its_secret_and_a_dead_workers_rows_are_redone(run, monkeypatch):
    monkeypatch.setenv("PRAGPREF_TOKEN", KEY)
    monkeypatch.setenv("PRAGPREF_GRAVE", str(grave := Path("grave").resolve()))
    result = run("--backend", "own", "--engine", "ray")
    errors = [json.loads(line)["error"] for line in result.stdout.splitlines()]
    assert (errors, grave.exists()) == ([f"{text} {len(KEY)}" for text in ROWS], True)


def test_the_cache_and_the_limits_are_the_whole_jobs(run, llm, paid):
    llm.fault = lambda text, tries: "refusal" if text == ROWS[1] else None
    limits = ["--max-cost", 0.4, "--max-tokens", 100, "--requests-per-minute", 1200]
    capped = run(*paid, *limits, "--engine", "ray", texts=ROWS * 2)
    assert (capped.returncode, "spending cap" in capped.stdout) == (1, True)
    assert 0.37 < len(llm.seen) * 0.0105 <= 0.4
    assert f"{len(llm.seen)} requests" in capped.stderr
    assert f"cost ${len(llm.seen) * 0.0105:.4f}" in capped.stderr
    assert llm.seen[-1].time - llm.seen[0].time > 0.9 * (len(llm.seen) - 2) / 20
    finished = run(*paid, "--engine", "ray", texts=ROWS * 2)
    assert sorted(each.text for each in llm.seen) == sorted([*ROWS, ROWS[1]])
    assert (finished.stdout, llm.keys) == (run(*paid, texts=ROWS * 2).stdout, {KEY})


def test_ollamas_address_reaches_the_process_that_asks(run, monkeypatch):
    class Ollama(LlmServer):
        def add_routes(self, app):
            async def chat(request):
                return web.json_response({"message": {"content": mentions("cheap")}, "done": True})

            app.router.add_post("/api/chat", chat)

    with Ollama() as server:
        monkeypatch.setenv("OLLAMA_API_BASE", server.url.removesuffix("/v1"))
        model = ["--backend", "litellm", "--model", "ollama_chat/small"]
        assert "2 rows, 0 failed" in run(*model, "--engine", "ray", texts=ROWS[:2]).stderr


def test_a_wrong_key_stops_the_job_at_one_request_and_is_written_nowhere(run, llm, paid, cluster):
    llm.fault = lambda text, tries: error(401, f"Incorrect API key provided: {KEY}")
    result = run(*paid, "--engine", "ray")
    assert (result.returncode, "OPENAI_API_KEY" in result.stderr, len(llm.seen)) == (2, True, 1)
    files = [each for folder in (cluster, Path()) for each in folder.rglob("*") if each.is_file()]
    assert any(each.name == "raylet.out" for each in files)
    assert not [each for each in files if KEY.encode() in each.read_bytes()]
    assert KEY not in result.stderr


def test_a_mapper_adds_typed_columns_with_no_file_of_the_drivers(cluster):
    from ray import data

    script = Path("script.jsonl")
    script.write_text(json.dumps({"text": "hm", "replies": [mentions("hm", "delta")]}))
    mapper = ray_mapper(Parser("flights", "stub", script=script))
    script.unlink()
    texts = ["", "x" * 20_001, "hm", "cheap"]
    rows = data.from_items([{"text": text, "status": n} for n, text in enumerate(texts)])
    parsed = rows.map_batches(mapper, batch_size=1).take_all()
    blank, long, scripted, cheap = sorted(parsed, key=lambda row: row["input_status"])
    assert (blank["mentions"], long["mask"], long["status"]) == ([], None, "failed")
    assert (scripted["mentions"][0]["feature"], cheap["mask"][-1]) == ("delta", 1)


def test_a_local_ray_keeps_to_loopback_and_has_no_dashboard(cluster):
    import psutil  # Ray brings it.

    addresses, commands = set(), []
    for process in psutil.Process().children(recursive=True):
        if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            commands += process.cmdline()
            ends = (end for each in process.net_connections() for end in (each.laddr, each.raddr))
            addresses |= {end.ip.removeprefix("::ffff:") for end in ends if end}
    assert addresses == {"127.0.0.1"}
    assert not [each for each in commands if each.endswith(f"{os.sep}dashboard.py")]


def test_a_local_ray_leaves_no_token_in_the_home_folder(cluster):
    assert not (cluster / ".ray" / "auth_token").exists()


def test_a_cluster_that_is_not_there_is_named_at_once(cli, monkeypatch):
    monkeypatch.setattr(ray, "is_initialized", lambda: False)
    Path("in.txt").write_text("cheap\n")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        result = cli(
            "parse", "in.txt", "--schema", "flights", "--engine", "ray", "--ray-address", address
        )
    assert (result.returncode, f"cannot use Ray at {address}" in result.stderr) == (2, True)


def test_without_the_extra_the_flag_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    result = cli("parse", "-", "--schema", "flights", "--engine", "ray")
    assert (result.returncode, "pragpref[ray]" in result.stderr) == (2, True)
