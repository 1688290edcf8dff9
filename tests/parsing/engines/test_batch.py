"""`--batch-api`, through the official clients, against a loopback server."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from tenacity import wait_none

from benchmarks.batch_server import BatchServer
from benchmarks.llm_server import error, text_of
from pragpref import BatchJob, Parser, Query, parse_table
from pragpref.parsing.llm.batches import anthropic, openai, submitting
from pragpref.parsing.llm.batches import run as batch

ROWS = [f"row{n} is cheap" for n in range(30)]
MODELS = {"openai": "gpt-4o-mini", "litellm": "anthropic/claude-haiku-4-5"}
PRICES = ["--input-price", 10, "--output-price", 10]
REPLY_COST = (1000 + 50) * 10 / 1e6 / 2
RELEASED = Path(__file__).parents[1] / "llm" / "cache-second-release"

both = pytest.mark.parametrize("backend", MODELS)


@pytest.fixture
def backend():
    return "openai"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(batch, "_FIRST_POLL_SECONDS", 0.001)
    monkeypatch.setattr(batch, "_BACKOFF", wait_none())
    monkeypatch.setattr(submitting, "_LISTING_SECONDS", 0)
    with BatchServer() as server:
        yield server
    assert not server.doubled


@pytest.fixture
def parser(server, backend):
    with Parser("flights", backend, model=MODELS[backend], base_url=server.url) as parser:
        yield parser


@pytest.fixture
def run(cli, server, backend):
    def run(*flags, texts=ROWS):
        Path("in.jsonl").write_text("".join(f"{json.dumps({'text': t})}\n" for t in texts))
        model = ["--backend", backend, "--model", MODELS[backend], "--base-url", server.url]
        command = ["parse", "in.jsonl", "--schema", "flights", "-o", "out.jsonl", "--batch-api"]
        return cli(*command, *model, *flags)

    return run


def written():
    """Each row's quote, which is its own first word, or else its error."""
    rows = map(json.loads, Path("out.jsonl").read_text().splitlines())
    return [row.get("error") or "".join(m["quote"] for m in row["mentions"]) for row in rows]


def own(texts=ROWS):
    return ["".join(text.split()[:1]) for text in texts]


def sizes(server):
    return [len(each.bodies) for each in server.batches.values()]


def creates(request):
    return request.method == "POST" and request.path.endswith("/batches")


@both
def test_only_distinct_uncached_texts_are_sent_and_at_half_price(run, server):
    run(texts=ROWS[:10])
    texts = [*ROWS, "", *ROWS]
    result = run("--batch-size", 8, *PRICES, texts=texts)
    assert (result.returncode, written(), sizes(server)) == (0, own(texts), [10, 8, 8, 4])
    assert "20 requests in 3 batches" in result.stderr
    assert "61 rows, 0 failed, 40 cache hits, 20 requests" in result.stderr
    assert f"cost ${20 * REPLY_COST:.4f}" in result.stderr
    assert not server.files
    assert all(each.file or each.deleted for each in server.batches.values())
    with closing(sqlite3.connect("cache/batches/journal.db")) as journal:
        assert not [line for line in journal.iterdump() if "cheap" in line]


@both
def test_its_answers_serve_an_ordinary_run(run, parser):
    run()
    assert [parse.mentions[0].quote for parse in parser.parse_many(ROWS)] == own()
    assert parser.usage.requests == 0


@both
def test_batches_are_split_at_the_providers_size(run, server, monkeypatch):
    for client in openai.OpenAIBatches, anthropic.AnthropicBatches:
        monkeypatch.setattr(client, "max_bytes", 50_000)
    lengths = []
    server.intercept = lambda request: lengths.append(request.content_length or 0)
    assert run().returncode == 0
    assert 40_000 < max(lengths) < 50_500  # An upload has a form around it.


@both
@pytest.mark.parametrize("mode", ["json-schema", "tools"])
def test_invalid_failed_and_expired_rows_go_into_a_further_batch(run, server, mode):
    faults = {ROWS[1]: "not-json", ROWS[2]: "500", ROWS[3]: "400"}
    server.fault = lambda text, tries: None if tries else faults.get(text)
    server.expired = (1,)
    assert (run("--batch-size", 20, "--reply-mode", mode).returncode, written()) == (0, own())
    assert sizes(server) == [20, 10, 3 + 5]
    [again] = [b for b in server.batches["batch_2"].bodies.values() if text_of(b) == ROWS[1]]
    assert "errors" in again["messages"][-1]["content"]


@both
def test_rows_that_keep_failing_are_written_with_their_cause(run, server):
    faults = {ROWS[1]: "not-json", ROWS[2]: "500", ROWS[3]: "400", ROWS[4]: "truncated"}
    server.fault = lambda text, tries: faults.get(text)
    assert run("--retries", 3).returncode == 1
    causes = ["in 3 tries", "tried 4 times", "tried 2 times", "raise --max-tokens"]
    assert all(cause in row for cause, row in zip(causes, written()[1:5], strict=True))
    server.fault = lambda text, tries: None
    assert (run().returncode, written(), sizes(server)) == (0, own(), [30, 3, 2, 1, 4])


@both
@pytest.mark.parametrize(("fault", "advice"), [("no-model", "--model"), ("truncated", "--max-tok")])
def test_a_batch_in_which_nothing_works_stops_the_job(run, server, fault, advice):
    server.fault = lambda text, tries: None if tries else fault
    result = run()
    assert (result.returncode, advice in result.stderr, sizes(server)) == (2, True, [30])
    assert (run().returncode, written()) == (0, own())


@both
def test_submit_and_leave_then_look_then_collect(run, server):
    server.polls = float("inf")
    assert "batch_0" not in run("--batch-status").stdout
    for _ in range(2):
        assert (run("--no-wait").returncode, Path("out.jsonl").exists()) == (0, False)
    assert "batch_0  in_progress  0 of 30 done" in run("--batch-status").stdout
    assert "other settings" in run("--batch-status", "--temperature", 1).stderr
    server.polls = 0
    assert (run("--no-wait").returncode, written(), sizes(server)) == (0, own(), [30])


@both
def test_a_cancelled_batch_keeps_its_finished_part(run, server):
    server.polls = float("inf")
    run("--no-wait")
    assert "15 of them done and 15 unanswered" in run("--batch-cancel").stdout
    assert server.batches["batch_0"].status == "cancelled"
    server.polls = 0
    resumed = run()
    assert (resumed.returncode, written(), sizes(server)) == (0, own(), [30, 15])
    assert "30 requests," in " ".join(resumed.stderr.split())


def test_an_ordinary_run_does_not_pay_for_what_a_batch_has(run, server, parser):
    server.polls = float("inf")
    run("--no-wait")
    *waiting, new = parser.parse_many([*ROWS, "another is cheap"])
    assert all("--batch-api" in parse.error for parse in waiting)
    assert (new.status, parser.usage.requests) == ("ok", 1)
    run("--batch-cancel")
    assert "0 requests in 0 batches" in run("--batch-cancel").stdout
    assert [parse.mentions[0].quote for parse in parser.parse_many(ROWS)] == own()
    assert (parser.usage.requests, sizes(server), server.files) == (1 + 15, [30], {})
    with closing(sqlite3.connect("cache/batches/journal.db")) as journal:
        assert not [line for line in journal.iterdump() if "cheap" in line]


@both
def test_a_run_that_only_collects_counts_the_requests_that_were_answered(run, server):
    server.polls = float("inf")
    run("--no-wait")
    run("--batch-cancel")
    assert "no row is written yet; so far 15 requests," in run("--no-wait").stderr


@both
def test_a_cancel_from_elsewhere_is_not_undone_by_the_job_that_waits(parser, run, server):
    server.polls = float("inf")
    with BatchJob(parser, ROWS) as job:
        job.wait(lambda progress: run("--batch-cancel"))
        failed = [parse.error for parse in job.parses(ROWS) if parse.error]
    assert (len(failed), "cancelled" in failed[0], sizes(server)) == (15, True, [30])


@both
def test_a_submission_whose_reply_is_lost_is_found_again(run, server):
    server.intercept = lambda request: error(502, "bad gateway") if creates(request) else None
    assert run("--retries", 0).returncode == 2
    assert (run().returncode, written(), sizes(server)) == (0, own(), [30])


@both
def test_a_submission_that_never_arrived_is_made_again(run, server):
    def lose(request):
        if creates(request):
            server.batches.clear(), server._taken.clear()
            server.intercept = lambda request: None
            return error(503, "unavailable")
        return None

    server.intercept = lose
    assert (run().returncode, written(), sizes(server)) == (0, own(), [30])


@pytest.mark.parametrize("backend", ["litellm"])
def test_anothers_batch_of_the_same_size_is_neither_cancelled_nor_believed(run, server):
    other = {"messages": [{"role": "user", "content": '{"text": "theirs"}'}]}

    def crowd(request):
        if not server.batches:
            server.add_batch({f"theirs-{n}": other for n in range(30)})
        return error(502, "bad gateway") if creates(request) else None

    server.intercept, server.polls = crowd, float("inf")
    run("--no-wait")
    assert "left running" in run("--batch-cancel").stderr
    server.polls = 0
    assert (run().returncode, written(), sizes(server)) == (0, own(), [30, 30])


def test_a_full_queue_makes_the_rest_wait_their_turn(run, server):
    server.queue, server.polls = 10, 1
    assert (run().returncode, written()) == (0, own())


def test_a_large_job_tries_its_model_before_it_pays_for_every_row(run, server, monkeypatch):
    monkeypatch.setattr(batch, "_LARGE_JOB", 30)
    server.fault = lambda text, tries: None if tries else "truncated"
    result = run()
    assert (result.returncode, "--max-tokens" in result.stderr, len(server.seen)) == (2, True, 8)
    server.fault = lambda text, tries: None
    result = run(*PRICES)
    assert (written(), sizes(server)) == (own(), [22])
    assert f"cost ${(2 * 8 + 22) * REPLY_COST:.4f}" in result.stderr


def accepted(server):
    return [len(each.bodies) for each in server.batches.values() if each.status != "failed"]


@pytest.mark.parametrize("stated", [False, True])
def test_the_queues_limit_is_remembered_and_no_small_batch_is_taken_for_it(run, server, stated):
    texts = [f"row{n} is cheap" for n in range(202)]
    server.queue = 40
    if stated:
        server.queue_message += " for gpt-4o-mini. Limit: 60,000 enqueued tokens."
    while not Path("out.jsonl").exists():
        assert run("--no-wait", "--batch-size", 100, texts=texts).returncode == 0
    assert (written(), sizes(server)[:3]) == (own(texts), [100, 100, 2])
    assert min(accepted(server)[1:-1]) >= 20
    assert len(sizes(server)) - len(accepted(server)) <= (2 if stated else 6)


def test_batches_grow_again_once_another_job_has_left_the_queue(run, server):
    texts = [f"row{n} is cheap" for n in range(200)]
    server.queue = 4
    while not accepted(server):
        run("--no-wait", texts=texts)
    server.queue = 1000
    assert run(texts=texts).returncode == 0
    assert max(accepted(server)) > 20


@both
@pytest.mark.parametrize("reply_lost", [False, True])
def test_a_batch_that_another_key_cannot_see_is_not_paid_twice(
    run, server, monkeypatch, reply_lost
):
    def use(key):
        for name in "OPENAI_API_KEY", "ANTHROPIC_API_KEY":
            monkeypatch.setenv(name, key)

    use("the-first-workspace")
    server.intercept = lambda r: error(502, "bad gateway") if reply_lost and creates(r) else None
    run("--no-wait", "--retries", 0)
    use("another-workspace")
    ours, server.batches = server.batches, {}
    result = run()
    assert (result.returncode, "to this key" in result.stderr, server.batches) == (2, True, {})
    use("the-first-workspace")
    server.batches = ours
    assert (run().returncode, written(), sizes(server)) == (0, own(), [30])


def test_a_batch_that_is_gone_for_good_can_be_given_up(run, server):
    run("--no-wait")
    server.batches["batch_0"].deleted = True
    server._taken.clear()
    assert "given up" in run("--batch-cancel").stderr
    assert (run().returncode, written()) == (0, own())


def test_files_that_could_not_be_deleted_are_deleted_by_the_next_run(run, server):
    server.fault = lambda text, tries: "500" if text == ROWS[0] and not tries else None
    server.intercept = lambda r: error(500, "oops") if r.method == "DELETE" else None
    assert ("not yet deleted" in run().stderr, bool(server.files)) == (True, True)
    server.intercept = lambda request: None
    assert (run().returncode, server.files) == (0, {})


@pytest.mark.parametrize("backend", ["litellm"])
@pytest.mark.parametrize(
    ("model", "sent"),
    [
        ("claude-haiku-4-5", (0, "tool", None)),
        ("claude-opus-5-5", (None, "auto", {"effort": "low"})),
        ("claude-not-yet-listed", (None, "auto", {"effort": "low"})),
    ],
)
def test_anthropic_is_sent_only_what_the_model_takes(run, server, model, sent):
    flags = "--temperature", 0, "--reply-mode", "tools", "--reasoning-effort", "minimal"
    assert run("--model", f"anthropic/{model}", *flags).returncode == 0
    body = server.seen[0].body
    assert (body.get("temperature"), body["tool_choice"]["type"], body.get("output_config")) == sent
    assert body["system"][0]["cache_control"] == {"type": "ephemeral"}


def test_a_batch_of_a_format_1_journal_is_collected_and_not_paid_again(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "a-key-for-loopback")
    Path("cache/batches").mkdir(parents=True)
    with closing(sqlite3.connect("cache/batches/journal.db")) as journal:
        journal.executescript((RELEASED / "journal.sql").read_text())
        rows = journal.execute("SELECT key, json_object('text', query ->> 0) FROM requests")
        bodies = {key: {"messages": [{"role": "user", "content": text}]} for key, text in rows}
    server.add_batch(bodies, "file-1")
    # The fixture's keys name no server, so only the client is pointed at ours.
    options = {"api_key": "none", "base_url": server.url}
    monkeypatch.setattr(openai, "client_options", lambda settings: options)
    schema = {"name": "shop", "features": [{"name": "price", "type": "number"}]}
    texts = ["so cheap", Query("A is cheap", [{"price": 1}, {"price": 2}], 0)]
    with Parser(schema, "openai", model="test") as parser:
        # Should a text be sent after all, it goes nowhere.
        monkeypatch.setattr(parser.backend.llm, "_submit", None)
        assert all("--batch-api" in parse.error for parse in parser.parse_many(texts))
    with Parser(schema, "openai", model="test") as parser, BatchJob(parser, texts) as job:
        job.wait()
        assert [parse.mentions[0].quote for parse in job.parses(texts)] == ["so", "A"]
    assert (sizes(server), server.files) == ([2], {})


def test_a_job_that_is_expected_to_pass_the_cap_submits_nothing(run, server):
    result = run("--max-cost", 0.05, *PRICES)
    assert (result.returncode, "over --max-cost" in result.stderr) == (2, True)
    assert server.batches == server.files == {}


def test_the_cap_holds_over_reasks_and_over_reruns(run, server):
    server.fault = lambda text, tries: "not-json" if tries < 2 else None
    flags = ["--max-cost", 0.35, "--max-tokens", 200, "--max-failures", 99, "--no-wait", *PRICES]
    while (result := run(*flags)).returncode == 0:
        assert not Path("out.jsonl").exists()
    assert (result.returncode, "spending cap" in written()[-1]) == (1, True)
    assert 0.3 < len(server.seen) * REPLY_COST <= 0.35


def test_a_wrong_key_is_named_and_kept_nowhere(run, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key := "very-secret-key")
    server.intercept = lambda r: error(401, f"Incorrect API key: {key}") if creates(r) else None
    result = run()
    assert (result.returncode, "OPENAI_API_KEY" in result.stderr) == (2, True)
    assert key not in result.stderr
    assert key.encode() not in Path("cache/batches/journal.db").read_bytes()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--backend", "lexicon"], "needs --backend openai"),
        (["--backend", "litellm", "--model", "gemini/any"], "anthropic/NAME"),
        (["--cache-only"], "--cache-only"),
        (["--engine", "ray"], "leave out --engine"),
        (["-o", "no/out.jsonl"], "folder doesn't exist"),
    ],
)
def test_bad_usage_is_refused_before_anything_is_submitted(run, server, flags, cause):
    result = run(*flags)
    assert (result.returncode, cause in result.stderr, server.batches) == (2, True, {})


@both
def test_context_and_odd_characters_survive_the_journal(parser, server):
    options = [dict.fromkeys(parser.schema.names, 0) | {"delta": 1, "price": n} for n in (0, 1)]
    rows = [{"text": "B\u2028é is dear", "options": options, "chosen": 0}]
    server.fault = lambda text, tries: None if tries else "500"
    with BatchJob(parser, [Query(**rows[0])]) as job:
        job.wait()
        [parsed] = parse_table(rows, parser, engine=job)
    assert parsed["status"] == "ok"
    assert ['"chosen": "A"' in e.body["messages"][-1]["content"] for e in server.seen] == [True] * 2
