"""What is sent and what it costs, through the command, against a loopback server."""

import json
from pathlib import Path

import pytest
from aiohttp import web

from benchmarks.llm_server import LlmServer, completion, error, mentions
from pragpref import ParseCache, Parser

ROWS = [f"row{n} is cheap" for n in range(30)]

both = pytest.mark.parametrize("backend", ["openai", "litellm"])


class Server(LlmServer):
    """It has Anthropic's and Ollama's routes too, and notes each request's URL and body."""

    def add_routes(self, app):
        self.urls, self.bodies = [], []
        app.router.add_post("/{path:.*}", self.route)

    async def route(self, request):
        self.urls.append(request.path_qs)
        self.bodies.append(await request.json())
        content = mentions("cheap")
        if request.path.endswith("/messages"):
            cache = "read" if len(self.bodies) > 1 else "creation"
            usage = {"input_tokens": 10, "output_tokens": 50, f"cache_{cache}_input_tokens": 1500}
            reply = {"id": "1", "type": "message", "role": "assistant", "model": "claude"}
            reply |= {"content": [{"type": "text", "text": content}], "stop_reason": "end_turn"}
            return web.json_response(reply | {"usage": usage})
        if request.path.startswith("/api"):
            return web.json_response({"message": {"content": content}, "done": True})
        return await self._answer(request)


@pytest.fixture
def llm(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "a-key-for-loopback")
    with Server() as server:
        yield server


@pytest.fixture
def parse(cli, llm):
    def parse(backend, model, *flags, texts=ROWS, schema="flights", url=llm.url):
        Path("in.jsonl").write_text("".join(f"{json.dumps({'text': t})}\n" for t in texts))
        flags += ("--backend", backend, "--model", model, *(["--base-url", url] if url else []))
        done = cli("parse", "in.jsonl", "--schema", schema, *flags)
        done.stderr = " ".join(done.stderr.split())
        return done

    return parse


def billing(prompt, reply=50, **details):
    usage = {"prompt_tokens": prompt, "completion_tokens": reply, "prompt_tokens_details": details}
    return web.json_response(completion(mentions("cheap")) | {"usage": usage})


@both
@pytest.mark.parametrize("prices", [[], ["--input-price", 5, "--output-price", 30]])
def test_cache_writes_are_priced_and_the_cap_holds(parse, llm, backend, prices):
    llm.fault = lambda *_: billing(1900, 100, cache_write_tokens=1900)
    done = parse(backend, "gpt-5.6", "--max-cost", 0.2, "--max-tokens", 100, *prices)
    bill = len(llm.seen) * (1900 * 5 * 1.25 + 100 * 30) / 1e6
    assert (done.returncode, f"cost ${bill:.4f}" in done.stderr) == (1, True)
    assert 0.17 < bill <= 0.2


def test_the_cap_holds_for_texts_that_take_a_token_a_byte(parse, llm):
    llm.fault = lambda text, tries: billing(1500 + len(text.encode()), 20)
    texts = ["cheap", *(f"cheap {n}" + "🙂" * 4000 for n in range(8))]
    prices = ["--input-price", 10, "--output-price", 10, "--max-tokens", 20]
    parse("openai", "test", "--max-cost", 0.5, *prices, texts=texts)
    assert 0.15 < sum(1520 + len(each.text.encode()) for each in llm.seen) * 1e-5 <= 0.5


@both
def test_openais_cache_is_told_where_the_system_message_ends(parse, llm, backend):
    assert parse(backend, "gpt-5.6", texts=ROWS[:2]).returncode == 0
    first, second = llm.bodies
    assert first["messages"][0] == second["messages"][0]
    assert first["messages"][0]["content"][0]["prompt_cache_breakpoint"] == {"mode": "explicit"}
    assert first["prompt_cache_options"] == {"mode": "explicit"}
    parse(backend, "gpt-4o-mini", texts=ROWS[:1])
    assert "prompt_cache" not in json.dumps(llm.bodies[-1])


def test_anthropics_cache_is_marked_and_priced_and_a_dry_run_expects_it(parse, llm):
    model = "anthropic/claude-sonnet-5"
    assert "from the provider's cache" in parse("litellm", model, "--dry-run").stdout
    done = parse("litellm", model, "--temperature", 0, texts=ROWS[:3])
    assert llm.bodies[0]["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert "(3,000 from the provider's cache)" in done.stderr
    assert f"${(30 * 2 + 1500 * 2.5 + 3000 * 0.2 + 150 * 10) / 1e6:.4f}" in done.stderr


def test_a_gateway_that_rejects_the_mark_is_asked_without_it(parse, llm):
    rejection = "Unknown parameter: 'prompt_cache_options'"
    llm.reject = lambda body: error(400, rejection) if "prompt_cache_options" in body else None
    assert (parse("openai", "gpt-5.6").returncode, len(llm.seen)) == (0, len(ROWS) + 1)


def counting(llm, context):
    def fault(*_):
        count = sum(len(each["content"]) for each in llm.bodies[-1]["messages"]) // 4
        return billing(min(count, context))

    return fault


@pytest.mark.parametrize(("context", "words"), [(4096, 2100), (2048, 800), (2500, 3000)])
def test_a_prompt_that_the_server_cut_fails_its_row_and_is_not_cached(parse, llm, context, words):
    llm.fault = counting(llm, context)
    texts = ["cheap", "cheap " * words, "so " + "cheap " * words, "cheap too"]
    done = parse("openai", "local", "--concurrency", 1, texts=texts)
    rows = list(map(json.loads, done.stdout.splitlines()))
    assert [row["status"] for row in rows] == ["ok", "failed", "failed", "ok"]
    assert f"cut the prompt short, to {context:,} tokens" in rows[1]["error"]
    assert (len(list(ParseCache().entries())), len(llm.seen)) == (2, 5)


def test_prompts_that_only_happen_to_fill_a_power_of_two_cost_one_more_request(parse, llm):
    llm.fault = counting(llm, 10**6)
    texts = ["cheap" + "." * length for length in range(2400, 4400, 30)]
    assert parse("openai", "local", "--concurrency", 1, texts=texts).returncode == 0
    assert len(llm.seen) == len(texts) + 1


@pytest.mark.parametrize("model", ["openai test", "litellm test", "litellm azure/test"])
def test_a_base_urls_query_stays_a_query(parse, llm, model, monkeypatch):
    monkeypatch.setenv("AZURE_API_KEY", "a-key-for-loopback")
    url = llm.url.replace("/v1", "/openai/deployments/test?api-version=2024-10-21")
    assert parse(*model.split(), texts=["cheap"], url=url).returncode == 0
    assert llm.urls == ["/openai/deployments/test/chat/completions?api-version=2024-10-21"]


def test_another_ollama_is_not_answered_from_the_cache(parse, llm, monkeypatch):
    with Server() as other:
        for server, cached in (llm, 0), (other, 0), (llm, 1):
            monkeypatch.setenv("OLLAMA_API_BASE", server.url.removesuffix("/v1"))
            done = parse("litellm", "ollama_chat/small", texts=["cheap"], url=None)
            assert f"0 failed, {cached} cache hit" in done.stderr
        assert llm.urls.count("/api/chat") == other.urls.count("/api/chat") == 1


@pytest.mark.parametrize(
    ("model", "variable"),
    [
        ("ollama_chat/small", "OLLAMA_API_BASE"),
        ("bedrock/any", "AWS_SECRET_ACCESS_KEY"),
        ("vertex_ai/any", "GOOGLE_APPLICATION_CREDENTIALS"),
        ("together_ai/any", "TOGETHERAI_API_KEY"),
    ],
)
def test_ray_is_given_the_providers_variables_and_no_others(model, variable, monkeypatch):
    monkeypatch.setenv(variable, "theirs")
    variables = Parser("flights", "litellm", model=model).settings.variables()
    assert (variables[variable], "HOME" in variables) == ("theirs", False)


@pytest.mark.parametrize("mode", ["json-schema", "tools"])
@pytest.mark.parametrize(
    ("names", "listed"),
    [(["weight"], True), (['15" screen'], False), ([f"{n:060}" for n in range(300)], False)],
)
def test_names_that_a_strict_schema_cannot_hold_stay_out_of_it(parse, llm, names, listed, mode):
    features = [{"name": name, "type": "number"} for name in ["price", *names]]
    Path("schema.json").write_text(json.dumps({"features": features}))
    parse("openai", "test", "--reply-mode", mode, texts=["cheap"], schema="schema.json")
    sent = json.dumps(llm.bodies[0].get("response_format") or llm.bodies[0]["tools"])
    assert ('"price"' in sent, '"indifferent"' in sent) == (listed, True)


def test_enrich_pays_once(cli, llm):
    words = json.dumps({"description": "what it costs", "synonyms": ["outlay"]})
    llm.fault = lambda *_: web.json_response(completion(words))
    command = ["schema", "enrich", "flights", "--backend", "openai", "--model", "test"]
    first, again = (cli(*command, "--base-url", llm.url) for _ in range(2))
    assert ("outlay" in first.stdout, again.stdout, len(llm.seen)) == (True, first.stdout, 8)
    cache = ParseCache()
    cache.put(next(cache.entries()).model_copy(update={"reply": "{}"}))
    assert "in the cache is not valid" in cli(*command, "--base-url", llm.url).stderr


def test_a_text_that_is_being_retried_has_its_own_cause(llm):
    parser, causes = Parser("flights", "openai", model="test", base_url=llm.url), []

    def fault(text, tries):
        causes.append(dict(parser.usage.retrying))
        return None if tries else "500"

    llm.fault = fault
    parser.parse("cheap")
    cause = "the provider had an internal error (HTTP 500: oops); try again later"
    assert [*causes, parser.usage.retrying] == [{}, {"cheap": cause}, {}]
