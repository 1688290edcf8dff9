"""What each provider does in its own way, through both LLM backends, with its replies' shapes."""

import subprocess
import sys

import pytest
from aiohttp import web

from benchmarks.llm_server import completion, mentions
from pragpref import Parser, RunStopped

QUOTA = "You exceeded your current quota, please check your plan and billing details."
ROWS = [f"row{n} is cheap" for n in range(300)]


def rejection(status, message, **fields):
    return web.json_response({"error": {"message": message, **fields}}, status=status)


def reply(text, **usage):
    answer = completion(mentions(text.split()[0]))
    return web.json_response(answer | {"usage": answer["usage"] | usage})


@pytest.fixture
def make(request, llm, monkeypatch):
    """A parser on `llm`. The parameter is the backend and, for litellm, the provider's prefix."""
    backend, _, provider = request.param.partition(":")
    monkeypatch.setenv(f"{provider.upper() or 'OPENAI'}_API_KEY", "a-key-for-loopback")
    made = []

    def make(model="alias", **settings):
        model = f"{provider}/{model}" if provider else model
        made.append(Parser("flights", backend, model=model, base_url=llm.url, **settings))
        return made[-1]

    yield make
    for parser in made:
        parser.close()


def through(*more):
    return pytest.mark.parametrize("make", ["openai", "litellm", *more], indirect=True)


@through()
@pytest.mark.parametrize("answered", [0, 10])
def test_openai_without_credit_stops_after_those_in_flight(make, llm, answered):
    broke = {"type": "insufficient_quota", "param": None, "code": "insufficient_quota"}
    llm.fault = lambda *_: rejection(429, QUOTA, **broke) if len(llm.seen) >= answered else None
    with pytest.raises(RunStopped, match="Add credit"):
        make(concurrency=8).parse_many(ROWS)
    assert len(llm.seen) <= (answered + 8 if answered else 1)


@through()
def test_openai_reasoning_models_get_their_own_parameters_behind_a_gateway(make, llm):
    message = (
        "Unsupported parameter: 'max_tokens' is not supported with this model. "
        "Use 'max_completion_tokens' instead."
    )
    fields = {"type": "invalid_request_error", "code": "unsupported_parameter"}
    llm.reject = lambda body: rejection(400, message, **fields) if "max_tokens" in body else None
    parses = make(reasoning_effort="low", max_tokens=500, retries=0).parse_many(ROWS[:10])
    assert ({parse.status for parse in parses}, len(llm.seen)) == ({"ok"}, 11)
    sent = llm.seen[-1].body
    assert (sent["max_completion_tokens"], sent["reasoning_effort"]) == (500, "low")


@through()
def test_a_server_that_takes_no_limit_by_either_name_stops_the_run(make, llm):
    llm.fault = lambda *_: rejection(400, "Unrecognized request argument supplied: max_tokens")
    with pytest.raises(RunStopped, match="--max-tokens"):
        make().parse_many(ROWS[:10])
    assert len(llm.seen) == 2


@through()
def test_a_model_that_spends_its_limit_on_reasoning_is_stopped_soon(make, llm):
    llm.fault = lambda *_: web.json_response(completion("", "length"))
    with pytest.raises(RunStopped, match=r"--max-tokens.*--reasoning-effort"):
        make(concurrency=128).parse_many(ROWS)
    assert 20 <= len(llm.seen) <= 28


@pytest.mark.parametrize("make", ["openai"], indirect=True)
def test_a_rerun_tells_hard_rows_from_a_useless_model(make, llm):
    make().parse("cheap")
    llm.fault = lambda text, tries: "refusal" if "row" in text else None
    assert [each.status for each in make().parse_many(["cheap", *ROWS[:50]])].count("failed") == 50
    llm.fault, llm.seen = lambda *_: "truncated", []
    with pytest.raises(RunStopped, match="--max-tokens"):
        make().parse_many(["cheap", *ROWS])
    assert len(llm.seen) < 40


@pytest.mark.parametrize("make", ["openai"], indirect=True)
def test_a_higher_limit_pays_only_for_the_rows_that_were_cut(make, llm):
    llm.fault = lambda text, tries: "truncated" if "3" in text and not tries else None
    make(max_tokens=100).parse_many(ROWS[:5])
    assert {each.status for each in make(max_tokens=4000).parse_many(ROWS[:5])} == {"ok"}
    assert [each.text for each in llm.seen[5:]] == [ROWS[3]]


@through()
@pytest.mark.parametrize(
    "cached", [{"prompt_tokens_details": {"cached_tokens": 800}}, {"prompt_cache_hit_tokens": 800}]
)
def test_cached_input_is_counted_at_its_price(make, llm, cached):
    llm.fault = lambda text, tries: reply(text, **cached)
    listed, given = make("gpt-4o-mini"), make(input_price=10, cached_input_price=1, output_price=20)
    for parser in listed, given:
        parser.parse("cheap")
    assert listed.usage.cost == pytest.approx((200 * 0.15 + 800 * 0.075 + 50 * 0.6) / 1e6)
    assert given.usage.cost == pytest.approx((200 * 10 + 800 * 1 + 50 * 20) / 1e6)


@through()
def test_gemini_reasoning_that_is_only_in_the_total_counts_against_the_cap(make, llm):
    llm.fault = lambda text, tries: reply(text, total_tokens=1000 + 50 + 3950)
    parser = make(max_cost=0.25, input_price=1, output_price=5, max_tokens=200)
    parser.parse_many(ROWS[:40])
    assert parser.usage.cost == pytest.approx(len(llm.seen) * (1000 + 4000 * 5) / 1e6)
    assert 0.2 < parser.usage.cost <= 0.25


@through()
def test_gemini_names_its_wait_in_the_body(make, llm):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "1.2s"}]
    body = {"code": 429, "message": QUOTA, "status": "RESOURCE_EXHAUSTED", "details": details}
    llm.fault = lambda _, tries: None if tries else web.json_response([{"error": body}], status=429)
    assert make().parse("cheap").status == "ok"
    assert llm.seen[1].time - llm.seen[0].time >= 1.2


def cut_by_an_error(**fields):
    answer = completion('{"mentions": []}', "error")
    answer["choices"][0] |= fields
    return answer


@through("litellm:openrouter")
@pytest.mark.parametrize(
    "body",
    [
        {"error": {"code": 502, "message": "Provider returned error"}, "user_id": "user_1"},
        cut_by_an_error(),
        cut_by_an_error(error={"code": 502, "message": "Provider disconnected"}),
    ],
)
def test_openrouter_errors_with_status_200_are_retried(make, llm, body):
    llm.fault = lambda _, tries: None if tries else web.json_response(body)
    assert make(reasks=0).parse("cheap").mentions[0].quote == "cheap"


@through("litellm:openrouter")
@pytest.mark.parametrize("status", [402, 200])
def test_openrouter_without_credit_stops_the_run(make, llm, status):
    llm.fault = lambda *_: rejection(status, "This request requires more credits", code=402)
    with pytest.raises(RunStopped, match="Add credit"):
        make().parse_many(ROWS[:20])
    assert len(llm.seen) == 1


@through("litellm:deepseek")
def test_deepseek_is_asked_for_a_json_object_once_it_rejects_a_schema(make, llm):
    def reject(body):
        if body["response_format"]["type"] == "json_schema":
            message = "This response_format type is unavailable now"
            return rejection(400, message, type="invalid_request_error")
        return None

    llm.reject = reject
    assert {each.status for each in make(retries=0).parse_many(ROWS[:10])} == {"ok"}
    assert len(llm.seen) <= 11
    assert llm.seen[-1].body["response_format"] == {"type": "json_object"}


@through()
@pytest.mark.parametrize(
    "wrapping",
    [
        '<think>Is it {"mentions": []}? ```no```</think>\n\nJSON',
        "The template opened the tag.</think>JSON",
        "```json\nJSON\n```",
        "<think>\n</think>\nHere it is:\n```\nJSON\n```\n",
    ],
)
def test_a_local_models_reasoning_and_fence_are_left_out(make, llm, wrapping):
    content = wrapping.replace("JSON", mentions("cheap ```"))
    llm.fault = lambda *_: web.json_response(completion(content))
    assert make(reasks=0).parse("cheap ```").mentions[0].quote == "cheap ```"


def test_litellm_looks_up_no_host_of_its_own(llm, monkeypatch):
    script = """if True:
        import sys, pragpref
        hosts = set()

        def refuse_others(event, arguments):
            if event in ("socket.getaddrinfo", "socket.connect"):
                host = arguments[0] if event == "socket.getaddrinfo" else arguments[1][0]
                hosts.add(host)
                if host != "127.0.0.1":
                    raise OSError("not sent")

        sys.addaudithook(refuse_others)
        for model in "anthropic/claude-haiku-4-5", "openai/llama-3-8b":
            try:
                pragpref.Parser("flights", "litellm", model=model, base_url=sys.argv[1]).parse("a")
            except pragpref.RunStopped:  # The server has no route for Anthropic's messages.
                pass
        print(*hosts)
    """
    monkeypatch.setenv("ANTHROPIC_API_KEY", "a-key-for-loopback")
    for name in "LITELLM_OFFLINE_MODE", "LITELLM_LOCAL_MODEL_COST_MAP":
        monkeypatch.delenv(name, raising=False)
    hosts = subprocess.check_output([sys.executable, "-c", script, llm.url], text=True)
    assert (hosts.split(), len(llm.seen)) == (["127.0.0.1"], 1)
