import asyncio
import gc
import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.llm_server import error
from pragpref import InputError, Mention, Parser, RunStopped


@pytest.fixture
def make(llm):
    return lambda **more: Parser("flights", "openai", model="test", base_url=llm.url, **more)


def numbered(count):
    return [f"row{n} is cheap" for n in range(count)]


def test_answers_keep_their_order_within_the_concurrency(llm, make):
    llm.latency = 0.1
    llm.fault = lambda text, tries: "500" if "7" in text and not tries else None
    parses = make(concurrency=4).parse_many(numbered(40))
    assert [parse.mentions[0].quote for parse in parses] == [f"row{n}" for n in range(40)]
    assert llm.most_in_flight == 4


def test_identical_texts_cost_one_call_even_when_they_fail(llm, make, monkeypatch):
    llm.fault = lambda text, tries: "refusal" if text == "rude" else None
    monkeypatch.setattr("pragpref.parsing.llm.call._LOOK_AHEAD", 50)
    parses = make().parse_many(["cheap", "rude"] * 200)
    assert [parse.status for parse in parses] == ["ok", "failed"] * 200
    assert len(llm.seen) == 2


def test_threads_and_loops_share_one_call(llm, make):
    llm.latency = 0.2
    parser = make()

    async def in_a_notebook():
        return [parser.parse("cheap"), *await parser.aparse_many(["cheap"])]

    with ThreadPoolExecutor() as pool:
        calls = [pool.submit(asyncio.run, parser.aparse("cheap")) for _ in range(4)]
        parses = asyncio.run(in_a_notebook()) + [call.result() for call in calls]
    assert {parse.status for parse in parses} == {"ok"}
    assert len(llm.seen) == 1


def test_a_stream_reads_only_so_far_ahead():
    endless = (f"cheap {n}" for n in itertools.count())
    assert len(list(itertools.islice(Parser("flights").stream(endless), 3))) == 3


def test_retry_after_holds_back_every_worker(llm, make):
    llm.latency = 0.05
    wait = {"Retry-After": "1"}
    llm.fault = lambda text, tries: (
        error(429, "slow", **wait) if text.startswith("row2 ") and not tries else None
    )
    assert {parse.status for parse in make(concurrency=4).parse_many(numbered(30))} == {"ok"}
    [told] = [each.time for each in llm.seen if each.fault is not None]
    assert sum(told < each.time < told + 1 for each in llm.seen) <= 7  # those already under way


@pytest.mark.parametrize("limit", [{"requests_per_minute": 600}, {"tokens_per_minute": 300_000}])
def test_rate_limits_spread_the_requests(llm, make, limit):
    make(**limit).parse_many(numbered(12))
    assert llm.seen[-1].time - llm.seen[0].time >= 0.9


def test_a_hung_request_times_out_and_is_retried(llm, make):
    llm.fault = lambda text, tries: ["hang", "drop", "html", "no-choices", None][tries]
    assert make(timeout=0.5).parse("cheap").status == "ok"


def test_the_cap_counts_retries_and_a_rerun_goes_on(llm, make):
    llm.fault = lambda text, tries: None if tries else "not-json"
    prices = {"input_price": 10, "output_price": 10, "max_tokens": 100}
    capped = make(max_cost=0.2, **prices)
    parses = capped.parse_many(numbered(30))
    assert 0.17 < capped.usage.cost <= 0.2
    assert capped.usage.cost == pytest.approx(len(llm.seen) * 0.0105)
    assert "spending cap" in parses[-1].error
    rerun = make(**prices)
    assert {parse.status for parse in rerun.parse_many(numbered(30))} == {"ok"}
    assert rerun.usage.cache_hits == sum(parse.status == "ok" for parse in parses) > 0


def test_a_cap_without_a_price_is_refused(make):
    with pytest.raises(InputError, match="--input-price"):
        make(max_cost=1)


def test_a_provider_that_fails_everything_stops_the_run(llm, make):
    llm.fault = lambda text, tries: "500"
    with pytest.raises(RunStopped, match="fails every request"):
        make(retries=0).parse_many(numbered(500))
    assert len(llm.seen) < 50


def test_a_stretch_of_bad_rows_does_not(llm, make):
    llm.fault = lambda text, tries: "400" if "row" in text else None
    assert [parse.status for parse in make().parse_many(numbered(30))] == ["failed"] * 30


def test_an_estimate_makes_no_request_and_leaves_out_what_is_cached(llm, make):
    parser = make(input_price=1, output_price=2)
    parser.parse("cheap")
    usage = parser.estimate(["cheap", "fast", "fast", "", "direct"])
    assert (usage.rows, usage.requests, len(llm.seen)) == (5, 2, 1)
    assert usage.cost == pytest.approx((usage.input_tokens + 2 * usage.output_tokens) / 1e6)


def test_texts_that_need_no_model_get_none(llm, make):
    fixed = {"it": [Mention(feature="delta", stance="more", quote="it")]}
    blank, long, broken, missing, corrected = make(corrections=fixed).parse_many(
        [" ", "x" * 20_001, "\ud800", None, "it"]
    )
    assert (blank.mask, llm.seen) == ([0] * 8, [])
    assert "the limit is 20,000" in long.error
    assert broken.mask is missing.mask is None
    assert (corrected.backend, corrected.mask[2]) == ("correction", 1)


def test_a_dropped_parser_ends_its_thread(make):
    before = set(threading.enumerate())
    parser = make()
    parser.parse("cheap")
    started = set(threading.enumerate()) - before
    del parser
    gc.collect()
    deadline = time.monotonic() + 5
    while any(thread.is_alive() for thread in started) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert started
    assert not any(thread.is_alive() for thread in started)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"backend": "gpt"}, "backend"),
        ({"backend": "openai"}, "needs --model"),
        ({"concurency": 3}, "concurency"),
        ({"concurrency": 0}, "concurrency"),
    ],
)
def test_bad_settings_are_named(settings, cause):
    with pytest.raises(InputError, match=cause):
        Parser("flights", **settings)


WORDS = st.sampled_from(["cheap", "not", "delta", '"}', "{{ x }}", "\n", "stops", "é", "$5"])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=8)
@given(st.lists(st.lists(WORDS | st.text(max_size=4), max_size=6).map(" ".join), max_size=6))
def test_any_text_comes_through_the_llm_path_as_the_lexicon_read_it(texts):
    with Parser("flights", "stub") as stub:
        masks = [parse.mask for parse in stub.parse_many(texts)]
    assert masks == [parse.mask for parse in Parser("flights").parse_many(texts)]


def test_a_cap_below_one_request_says_to_raise_it(llm, make):
    parse = make(max_cost=0.001, input_price=10, output_price=10).parse("cheap")
    assert "raise the cap" in parse.error
    assert not llm.seen
