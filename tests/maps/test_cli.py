import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from aiohttp import web

from benchmarks.llm_server import completion
from scripts.make_demo_map import elmwick

PUBS = "query(nwr(keyval('amenity','pub')),qtype(count))"


def rows(done):
    return list(map(json.loads, done.stdout.splitlines()))


def test_a_question_gets_one_line_of_json_and_words_beside_it(cli):
    first, again = (
        cli("maps", "ask", "how many pubs are there?", "--map", "demo") for _ in range(2)
    )
    [row] = rows(first)
    assert (first.returncode, row["status"], row["answer"], row["query"]) == (0, "ok", 3, PUBS)
    assert "Indexing" in first.stderr
    assert again.stderr == "The map has 3 pubs.\n  Looking for: pub\n  Asked: how many\n"


def test_a_name_on_the_map_cannot_drive_the_terminal(cli):
    town = elmwick()
    town.node(0, 9, {"tourism": "zoo", "name": "Ark\x1b[2J"})
    town.write(Path("town.osm.pbf"))
    assert r"Ark\x1b[2J" in cli("maps", "ask", "where is the zoo", "--map", "town.osm.pbf").stderr


def test_every_row_of_a_file_is_written_though_some_fail(cli):
    Path("in.csv").write_text(
        "id,text\na,is there a bakery\nb,\nc,pubs in Gotham\nd,list the hotels\n"
    )
    done = cli("maps", "ask", "--input", "in.csv", "--map", "demo")
    assert [(row["id"], row["status"], row["answer"]) for row in rows(done)] == [
        ("a", "ok", True),
        ("b", "failed", None),
        ("c", "failed", None),
        ("d", "ok", ["Hotel Marigold"]),
    ]
    assert done.returncode == 1
    assert "4 questions, 2 failed" in done.stderr


def test_the_flags_that_a_readers_message_names_exist(cli):
    Path("in.csv").write_text("pubs, how many\nhow many pharmacies\n")
    done = cli("maps", "ask", "--input", "in.csv", "--input-format", "lines", "--map", "demo")
    assert [row["answer"] for row in rows(done)] == [3, 3]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ask", "--map", "demo"], "either a question or --input"),
        (["ask", "pubs", "--map", "nowhere.osm.pbf"], "nowhere.osm.pbf: no such file"),
        (["ask", "pubs", "--map", "demo", "--parser", "lost"], "lost: no such file"),
        (["ask", "pubs", "--map", "demo", "--backend", "lexicon"], "to parse with an LLM"),
        (["serve", "--map", "demo", "--host", "0.0.0.0"], "needs a token"),
        (["train", "--map", "demo", "-o", "p"], "give one of"),
        (["train", "--map", "demo", "-o", "p", "--log", "lost"], "lost: no such log"),
    ],
)
def test_bad_usage(cli, arguments, cause):
    done = cli("maps", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_help_loads_no_heavy_library_and_the_missing_extra_is_named():
    program = """
import sys
from pragpref.cli.main import main
assert not {"torch", "osmium", "shapely", "lark", "scipy"} & sys.modules.keys()
sys.modules["lark"] = None
sys.argv = ["pragpref", "maps", "ask", "pubs", "--map", "demo"]
main()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 2
    assert "pip install 'pragpref[maps]'" in done.stderr


def test_an_llm_parses_is_asked_again_and_is_cached(cli, llm):
    named = "query(nwr(keyval('name','hotel marigld')),qtype(findkey('phone')))"
    replies = {"boozers?": ["query(pubs)", PUBS], "ring it": [named], "a joke": [None]}
    llm.fault = lambda text, tries: web.json_response(
        completion(json.dumps({"query": replies[text][tries]}))
    )
    Path("in.jsonl").write_text("\n".join(json.dumps({"text": t}) for t in [*replies, "boozers?"]))
    flags = "maps", "ask", "--input", "in.jsonl", "--map", "demo", "--backend", "openai"
    flags += "--model", "m", "--base-url", llm.url
    first, again = cli(*flags), cli(*flags, "--cache-only")
    assert [row["answer"] for row in rows(first)] == [3, ["+1 555 0104"], None, 3]
    assert "0 cache hits, 4 requests" in first.stderr
    assert (again.stdout, "3 cache hits, 0 requests" in again.stderr) == (first.stdout, True)

    assert cli("cache", "export", "-o", "cache.csv").returncode == 0
    assert cli("cache", "import", "cache.csv", "--cache-dir", "other").returncode == 0
    assert cli(*flags, "--cache-only", "--cache-dir", "other").stdout == first.stdout
    capped = cli(
        *flags, "--cache-dir", "empty", "--max-cost", 0, "--input-price", 1, "--output-price", 1
    )
    assert "0 requests" in capped.stderr
    assert {row["status"] for row in rows(capped)} == {"failed"}


def test_an_llm_that_finishes_no_reply_is_not_paid_for_every_question(cli, llm):
    llm.fault = lambda text, tries: "truncated"
    Path("in.txt").write_text("".join(f"pubs within {n} m of the station\n" for n in range(300)))
    flags = "--backend", "openai", "--model", "m", "--base-url", llm.url
    done = cli("maps", "ask", "--input", "in.txt", "--map", "demo", *flags)
    assert (done.returncode, "--max-tokens" in done.stderr) == (2, True)
    assert len(llm.seen) < 50
    llm.fault = lambda text, tries: web.json_response(completion(json.dumps({"query": PUBS})))
    assert (
        rows(cli("maps", "ask", "pubs", "--map", "demo", *flags, "--max-tokens", 900))[0]["answer"]
        == 3
    )


def test_a_cut_download_of_the_translator_gives_one_message(data_dir):
    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            for header in {"X-Repo-Commit": "0" * 40, "ETag": '"1"', "Content-Length": 99}.items():
                self.send_header(*header)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"{")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_CACHE": "hub"}
        done = subprocess.run(
            [sys.executable, "-m", "pragpref", "experiment", "maps-translation", "--sample=40"],
            env=os.environ | hub | {"PRAGPREF_DATA_DIR": str(data_dir)},
            capture_output=True,
            text=True,
        )
        server.shutdown()
    assert (done.returncode, len(done.stderr.splitlines()) < 8) == (2, True), done.stderr
    assert "cannot download google/flan-t5-small" in " ".join(done.stderr.split())
    assert not list(Path("hub").glob("*/snapshots/*/*"))
