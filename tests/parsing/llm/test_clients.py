"""Both LLM backends, through the real client libraries, against respx."""

import json
import traceback

import httpx
import pytest
import respx

from benchmarks.llm_server import completion, mentions
from pragpref import Parser, RunStopped
from pragpref.parsing.llm.prices import import_litellm

URL = "http://127.0.0.1:9/v1"
KEY = "top-secret-0123456789"
GOOD = completion(mentions("cheap"))


def replies(*each):
    return [httpx.Response(200, json=one) if isinstance(one, dict) else one for one in each]


def failure(status, message, **headers):
    return httpx.Response(status, json={"error": {"message": message}}, headers=headers)


@pytest.fixture
def route():
    with respx.mock(assert_all_called=False) as router:
        yield router.post(f"{URL}/chat/completions")


@pytest.fixture(params=["openai", "litellm"])
def make(request, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    settings = {"model": "gpt-4o-mini", "base_url": URL}
    if request.param == "litellm":
        litellm = import_litellm()

        monkeypatch.setattr(litellm, "disable_aiohttp_transport", True)
        litellm.in_memory_llm_clients_cache.flush_cache()
    made = []

    def make(**more):
        client = httpx.AsyncClient() if request.param == "openai" else None
        made.append(Parser("flights", request.param, http_client=client, **settings, **more))
        return made[-1]

    yield make
    for parser in made:
        parser.close()


def test_a_valid_reply_gives_a_mask_and_is_counted(make, route):
    route.side_effect = replies(GOOD)
    parser = make(temperature=0)
    assert parser.parse("cheap please").mask == [0, 0, 0, 0, 0, 0, 0, 1]
    request = route.calls.last.request
    sent = json.loads(request.content)
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert (sent["model"], sent["temperature"]) == ("gpt-4o-mini", 0)
    assert sent["messages"][-1] == {"role": "user", "content": '{"text": "cheap please"}'}
    assert "number_of_stops" in json.dumps(sent["response_format"])
    assert (parser.usage.requests, parser.usage.input_tokens) == (1, 1000)
    assert parser.usage.cost == pytest.approx(1000 * 0.15e-6 + 50 * 0.6e-6)


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        (mentions("cheap", feature="legroom"), "unknown feature 'legroom'"),
        (mentions("cheap", stance="lower"), "mentions.0.stance"),
        (mentions("inexpensive"), "'inexpensive' is not in the text"),
        ("{}", "mentions: Field required"),
        ("Happy to help!", "Invalid JSON"),
    ],
)
def test_an_invalid_reply_is_asked_again_with_the_error(make, route, reply, complaint):
    route.side_effect = replies(completion(reply), GOOD)
    assert make().parse("cheap").status == "ok"
    assert route.call_count == 2
    assert complaint in json.loads(route.calls.last.request.content)["messages"][-1]["content"]


def test_asking_again_is_bounded_and_the_failure_is_not_cached(make, route):
    route.side_effect = replies(*[completion(mentions("elsewhere"))] * 3, GOOD)
    parser = make(reasks=2)
    failed = parser.parse("cheap")
    assert (failed.status, failed.mask, route.call_count) == ("failed", None, 3)
    assert "not in the text" in failed.error
    assert parser.parse("cheap").status == "ok"


@pytest.mark.parametrize(
    "fault",
    [failure(429, "slow"), failure(500, "oops"), httpx.ReadTimeout("slow"), httpx.ReadError("cut")],
)
def test_passing_faults_are_retried_by_us_alone(make, route, fault):
    route.side_effect = [fault, fault, fault, *replies(GOOD)]
    parser = make(retries=1)
    assert "tried 2 times" in parser.parse("cheap").error
    assert route.call_count == 2
    assert parser.parse("cheap").status == "ok"


@pytest.mark.parametrize(
    ("reply", "cause", "calls"),
    [
        (completion(None, refusal="I cannot help"), "refused", 1),
        (completion(None, "content_filter"), "refused", 1),
        (completion('{"mentions": [', "length"), "truncated", 1),
        (completion(""), "empty", 3),
        (failure(400, "over the maximum context length"), "context length", 1),
        (failure(400, "cannot handle: an unknown model of plane"), "HTTP 400", 1),
        (httpx.Response(403, html="<html>Request blocked</html>"), "HTTP 403", 1),
    ],
)
def test_faults_of_one_row_fail_it_with_the_cause(make, route, reply, cause, calls):
    route.side_effect = replies(*[reply] * calls, GOOD)
    first, second = make(concurrency=1).parse_many(["an unknown model of plane", "cheap"])
    assert cause in first.error
    assert second.status == "ok"


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (failure(401, f"Incorrect API key provided: {KEY}"), "OPENAI_API_KEY"),
        (failure(404, "The model `gpt-4o-mini` does not exist"), "Check --model"),
        (failure(400, "invalid model ID"), "Check --model"),
        (failure(400, "response_format is not supported"), "--reply-mode"),
        (failure(429, "later", **{"Retry-After": "7200"}), "wait 120 minutes"),
        (httpx.ConnectError("refused"), "Check --base-url"),
    ],
)
def test_faults_of_the_whole_run_stop_it_at_the_first_request(make, route, fault, advice):
    route.side_effect = [fault] * 30
    parser = make(concurrency=16)
    with pytest.raises(RunStopped, match=advice) as stop:
        parser.parse_many(f"cheap {n}" for n in range(30))
    assert route.call_count == 1
    assert KEY not in "".join(traceback.format_exception(stop.value))
    route.side_effect = replies(GOOD)
    assert parser.parse("cheap").status == "ok"


@pytest.mark.parametrize("mode", ["tools", "json", "text"])
def test_other_reply_modes(make, route, mode):
    def reply(quote):
        call = {"name": "Mentions", "arguments": mentions(quote)}
        if mode == "tools":
            return completion(None, tool_calls=[{"id": "1", "type": "function", "function": call}])
        return completion(f"```json\n{mentions(quote)}\n```" if mode == "text" else mentions(quote))

    route.side_effect = replies(reply("elsewhere"), reply("cheap"))
    assert make(reply_mode=mode).parse("cheap").mask[-1] == 1
    assert "not in the text" in route.calls.last.request.content.decode()


def test_a_web_page_for_an_endpoint_stops_the_run_soon(make, route):
    route.return_value = httpx.Response(200, html="<h1>Welcome</h1>")
    with pytest.raises(RunStopped, match="--base-url"):
        make(concurrency=2, retries=1).parse_many(f"cheap {n}" for n in range(100))
    assert route.call_count < 30
