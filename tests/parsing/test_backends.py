import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import httpx
import pytest
from pydantic import SecretStr

from benchmarks.llm_server import completion, error
from pragpref import Backend, BackendSettings, InputError, Mention, Parser, Query, RunStopped
from pragpref.files.resources import DATA
from pragpref.parsing import registry
from pragpref.testing import check_backend

ROOT = DATA.parent
EXAMPLE = ROOT / "docs/examples/pragpref-keywords"


@pytest.fixture
def plug_in(monkeypatch):
    """Registers a class as the backend `own`."""
    built_in = registry.find_backend

    def register(kind):
        monkeypatch.setattr(
            registry, "find_backend", lambda name: kind if name == "own" else built_in(name)
        )

    return register


@pytest.mark.parametrize("name", registry.installed_backends())
def test_every_installed_backend_conforms(name, llm):
    from aiohttp import web

    llm.fault = lambda text, tries: web.json_response(completion('{"mentions": []}'))
    needs_server = name in ("openai", "litellm")
    check_backend(name, **{"model": "test", "base_url": llm.url} if needs_server else {})
    assert bool(llm.seen) == needs_server


@pytest.mark.parametrize(
    ("mentions", "rule"),
    [
        (lambda query: [Mention(feature="price", stance="less", quote="invented")], "quote"),
        (lambda query: [Mention(feature="size", stance="less")], "unknown feature"),
        (lambda query: [Mention(feature="price", stance="less")] * (query.chosen or 0), "words"),
    ],
)
def test_the_suite_catches_a_backend_that_breaks_a_rule(plug_in, mentions, rule):
    class Faulty(Backend):
        def read(self, queries):
            return [self.answer(mentions(query)) for query in queries]

    plug_in(Faulty)
    with pytest.raises(AssertionError, match=rule):
        check_backend("own")


@pytest.mark.parametrize(
    ("read", "cause"), [(lambda *_: [], "one Parse for each"), (lambda *_: 1 / 0, "ZeroDivision")]
)
def test_a_broken_backend_stops_the_run_by_name(plug_in, read, cause):
    plug_in(type("Broken", (Backend,), {"read": read}))
    with pytest.raises(RunStopped, match=f"the own backend .*{cause}"):
        Parser("flights", "own").parse("cheap")


def test_the_example_plug_in_installs_and_works_from_the_command_line(
    tmp_path, monkeypatch, cli_process
):
    site = tmp_path / "site"
    install = ["pip", "install", "--no-index", "--no-build-isolation", "--target", site, EXAMPLE]
    subprocess.run([sys.executable, "-m", *install], check=True, capture_output=True)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=":")
    command = ["parse", "-", "--schema", "flights", "--backend", "keywords"]
    done = cli_process(*command, "--min-letters", 6, stdin='{"text": "price, or jetblue"}\n')
    assert '"backend":"keywords","mask":[0,0,0,1,0,0,0,0]' in done.stdout.replace(" ", "")
    forgotten = cli_process(*command[:4], "--min-letters", 6, stdin='{"text": "price"}\n')
    assert "ignores --min-letters: set --backend" in forgotten.stderr
    conform = "import pragpref.testing as t; t.check_backend('keywords')"
    subprocess.run([sys.executable, "-c", conform], check=True)
    assert (EXAMPLE / "pragpref_keywords.py").read_text() in (ROOT / "docs/backends.md").read_text()


def test_a_parser_works_in_a_process_pool(llm):
    fixed = {"it": [Mention(feature="delta", stance="more", quote="it")]}
    with Parser("flights", "openai", model="test", base_url=llm.url, corrections=fixed) as parser:
        here = parser.parse("cheap")
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            cached, corrected = pool.map(parser.parse, ["cheap", "it"])
    assert (cached, corrected.backend, len(llm.seen)) == (here, "correction", 1)


def test_no_key_is_pickled(llm, monkeypatch, plug_in):
    key = "sk-very-secret"
    monkeypatch.setenv("OPENAI_API_KEY", key)
    llm.fault = lambda text, tries: error(400, "no")
    client = httpx.AsyncClient(headers={"x-key": key})
    with Parser("flights", "openai", model="test", base_url=llm.url, http_client=client) as parser:
        parser.parse("cheap")
        assert key.encode() not in pickle.dumps(parser)

    url = f"http://user:{key}@127.0.0.1/v1"
    with pytest.raises(InputError, match="PRAGPREF_BASE_URL"):
        pickle.dumps(Parser("flights", "openai", model="test", base_url=url))
    monkeypatch.setenv("PRAGPREF_BASE_URL", url)
    stored = pickle.dumps(Parser("flights", "openai", model="test"))
    assert key.encode() not in stored
    assert pickle.loads(stored).settings.base_url == url

    class Keyed(BackendSettings):
        token: SecretStr

    plug_in(type("Own", (Backend,), {"Settings": Keyed}))
    assert key.encode() not in pickle.dumps(Parser("flights", "own", token=key))


def test_another_backends_setting_is_accepted_and_a_forgotten_backend_is_noted(caplog):
    assert Parser("flights", concurrency=4, model="some-llm").parse("cheap").backend == "lexicon"
    assert "ignores --model: set --backend" in caplog.text


def test_corrections_are_given_without_changing_the_first_parser():
    first, fixes = Parser("flights"), {}
    second = first.with_corrections(fixes)
    fixes["cheap"] = []
    assert [each.parse("cheap").backend for each in (first, second)] == ["lexicon", "correction"]


def test_options_that_do_not_fit_fail_their_row_alone():
    bad, good = Parser("flights").parse_many([Query("cheap", [{"price": 1}] * 2, 0), "cheap"])
    assert ("option 0" in bad.error, good.status) == (True, "ok")
