from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.llm_server import LlmServer
from pragpref import Parser
from tests.service.conftest import FLATS, TWO_FLATS


def test_a_parse_is_the_librarys(client):
    expected = Parser("flights").parse("cheap, and not delta").to_record()
    assert expected["mask"] == [0, 0, 1, 0, 0, 0, 0, 1]
    assert client.post("/v1/parse", json={"text": "cheap, and not delta"}).json() == expected
    named = client.post("/v1/parse", json={"id": 7, "text": "cheap, and not delta"})
    assert named.json() == {"id": "7", **expected}


def test_a_failed_text_keeps_its_place_in_a_batch(start, scripted):
    client = start(parser=scripted({"odd": ["no JSON here"]}))
    texts = ["cheap", "odd", "a" * 30_000, "", "delta"]
    parses = client.post("/v1/parse/batch", json={"texts": texts}).json()["parses"]
    assert [parse["mask"] and sum(parse["mask"]) for parse in parses] == [1, None, None, 0, 1]
    assert parses[4]["mentions"][0]["feature"] == "delta"


@pytest.mark.parametrize("fault", ["wrong-key", "server-error", "refusal"])
def test_a_failing_provider_is_an_error_that_is_not_remembered(start, scripted, fault):
    client = start(parser=scripted({"cheap": [{"fault": fault}, '{"mentions": []}']}))
    failed = client.post("/v1/parse", json={"text": "cheap"})
    assert (failed.status_code, failed.json()["mask"]) == (502, None)
    assert "scripted" in failed.json()["error"]
    assert client.post("/v1/parse", json={"text": "cheap"}).status_code == 200


def test_simultaneous_texts_cost_one_call_and_share_the_cache(start):
    with LlmServer(latency=0.2) as llm, ThreadPoolExecutor(8) as pool:
        settings = {"backend": "openai", "model": "test", "base_url": llm.url}
        client = start(parser=settings)
        replies = pool.map(lambda _: client.post("/v1/parse", json={"text": "cheap"}), range(8))
        assert [reply.json()["mask"][-1] for reply in replies] == [1] * 8
        assert len(llm.seen) == 1
    assert Parser("flights", **settings, cache_only=True).parse("cheap").status == "ok"
    assert "pragpref_parser_requests_total 1.0" in client.get("/metrics").text


def test_options_and_choice_resolve_the_words_on_every_route(start):
    client, text = start(FLATS), "B has a balcony"

    def stances(parse):
        return [each["stance"] for each in parse["mentions"]]

    asked = [{"text": text, "options": TWO_FLATS, "chosen": chosen} for chosen in (0, 1)]
    singly = [client.post("/v1/parse", json=each).json() for each in asked]
    batch = client.post("/v1/parse/batch", json={"texts": asked}).json()["parses"]
    forms = [client.post("/v1/statements", json=each).json()["parse"] for each in asked]
    for parses in (singly, batch, forms):
        assert list(map(stances, parses)) == [["less"], ["more"]]
    refused = client.post("/v1/parse", json=asked[0] | {"chosen": 2})
    assert (refused.status_code, "chosen is 2" in refused.text) == (422, True)


def test_equal_reasons_are_stored_with_a_parse_each_in_their_own_context(start):
    client = start(FLATS)
    for chosen in (0, 1):
        client.choose(options=TWO_FLATS, chosen=chosen, reason="B has a balcony")
    client.choose(options=TWO_FLATS, reason="just a feeling")
    client.settle()
    stances = [[each["stance"] for each in row["mentions"]] for row in client.exported()]
    assert stances == [["less"], ["more"], []]
