import time

import pytest

from benchmarks.llm_server import mentions
from pragpref import ParseCache, RewardModel, load_schema, read_choices
from pragpref.service.reasons import queue


def test_a_repeat_is_stored_once_and_a_second_answer_twice(client):
    assert [client.choose(id="1", seconds=n).status_code for n in (1, 2)] == [201, 200]
    assert client.choose(id="1", chosen=1).status_code == 409
    assert client.choose(id="2").status_code == 201
    assert client.choose("p2", id="1").status_code == 201
    assert [client.choose("p3").json()["repeated"] for _ in "12"] == [False, True]
    assert [row["person"] for row in client.exported()] == ["p1", "p1", "p2", "p3"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"chosen": 2}, "chosen"),
        ({"chosen": True}, "chosen"),
        ({"options": [{"price": 1}, {"price": 2}]}, "options[0]"),
        ({"feature_choices": {"legroom": 0}}, "legroom"),
        ({"mask": [1]}, "mask"),
        ({"person": "a/b"}, "person"),
        ({"reasons": "cheap"}, "reasons"),
    ],
)
def test_a_bad_choice_is_refused_with_its_cause(client, fields, cause):
    reply = client.choose(**fields)
    assert (reply.status_code, client.exported()) == (422, [])
    assert cause in reply.json()["detail"]


def test_an_absurd_number_is_refused_before_it_can_spoil_everyones_fit(client):
    client.choose()
    options = client.exported()[0]["options"]
    reply = client.choose("p2", options=[options[0] | {"price": 1e9}, options[1]])
    assert (reply.status_code, len(client.exported())) == (422, 1)
    assert "too far outside its range" in reply.json()["detail"]


def test_weights_follow_each_answer_and_equal_those_of_fit(client, cli, tmp_path):
    assert client.get("/v1/people/p1/weights").status_code == 404
    assert len(client.get("/v1/people/p1/question").json()["options"]) == 2
    prices = []
    for number in range(3):
        client.choose(id=number, reason=f"cheap, take {number}")
        prices.append(client.get("/v1/people/p1/weights").json()["weights"][-1])
    assert prices[2]["weight"] < prices[1]["weight"] < prices[0]["weight"] < 0
    assert prices[0]["quotes"] == ["cheap"]
    assert prices[2]["low"] < prices[2]["weight"] < prices[2]["high"]

    options = client.exported()[0]["options"][::-1]
    ranking = client.post("/v1/rank", json={"person": "p1", "options": options}).json()
    assert ranking["best"] == 1
    assert ranking["probabilities"][1] > 0.7

    (tmp_path / "choices.csv").write_bytes(client.get("/v1/export/choices.csv").content)
    assert cli("fit", "choices.csv", "--schema", "flights", "-o", "model.json").returncode == 0
    fitted = RewardModel.load("model.json").weights("p1")[-1]
    assert fitted.weight == pytest.approx(prices[2]["weight"])


@pytest.mark.parametrize("extension", ["jsonl", "json", "csv", "tsv", "xlsx", "parquet"])
def test_every_export_reads_back(client, tmp_path, extension):
    assert client.get(f"/v1/export/choices.{extension}").status_code == 200
    client.choose(
        "007", id="1", reason='=1+1, "cheap"\n🙂', feature_choices={"price": 0}, seconds=2
    )
    client.choose("p2", id="1", chosen="tie")
    client.post("/v1/choices", json={"person": "007", "id": "statement", "reason": "delta"})
    client.settle("007")
    path = tmp_path / f"choices.{extension}"
    path.write_bytes(client.get(f"/v1/export/{path.name}").content)
    stored = [choice for choice, _ in client.app.state.service.store.choices()]
    assert read_choices(path, load_schema("flights")) == stored
    assert stored[0].mentions[0].feature == "price"


def test_a_person_with_only_a_statement_gets_weights_and_is_reviewed(client):
    for person, words in {"fan": "I love delta", "critic": "I hate delta"}.items():
        client.post("/v1/choices", json={"person": person, "reason": words}).raise_for_status()
    fan, critic = (
        next(
            w
            for w in client.get(f"/v1/people/{each}/weights").json()["weights"]
            if w["feature"] == "delta"
        )
        for each in ("fan", "critic")
    )
    assert fan["weight"] > 0 > critic["weight"]
    assert len(client.get("/v1/people/fan/question").json()["options"]) == 2
    assert [form["options"] for form in client.get("/v1/review").json()["forms"]] == [None, None]
    assert client.post("/v1/choices", json={"person": "silent"}).status_code == 422


def wait_for_mentions(client):
    deadline = time.monotonic() + 20
    while "mentions" not in (row := client.exported()[0]):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return row["mentions"]


def test_an_answer_outlives_a_failing_provider_and_a_restart(start, scripted):
    client = start(parser=scripted({"cheap": [{"fault": "wrong-key"}]}))
    assert client.choose(reason="cheap").status_code == 201
    client.settle()
    assert client.exported()[0].keys().isdisjoint({"mask", "mentions"})
    listing = client.get("/v1/people").json()
    assert listing["people"][0]["unparsed"] == 1
    assert "wrong-key" in listing["parser_error"]
    assert wait_for_mentions(start())[0]["feature"] == "price"


def test_a_failed_reason_is_tried_again_unasked(start, scripted, monkeypatch):
    monkeypatch.setattr(queue, "_RETRY_SECONDS", 0.02)
    client = start(parser=scripted({"cheap": ["nonsense", "nonsense", mentions("cheap")]}))
    client.choose(reason="cheap")
    assert wait_for_mentions(client)[0]["feature"] == "price"


def test_a_new_answer_does_not_inherit_the_wait_of_a_deleted_one(start, scripted, monkeypatch):
    monkeypatch.setattr(queue, "_RETRY_SECONDS", 3600)
    client = start(parser=scripted({"rude": [{"fault": "refusal"}]}))
    client.choose("p1", reason="rude")
    client.settle("p1")
    client.delete("/v1/people/p1")
    client.choose("p2", reason="cheap")
    client.settle("p2")
    assert client.exported()[0]["mentions"][0]["feature"] == "price"


def test_deleting_leaves_no_trace_but_keeps_what_others_said(start, tmp_path):
    client = start(parser={"backend": "stub"})
    link = client.invite(person="annabel")
    private = "cheap, for my zebra"
    for person, reason in [("annabel", private), ("annabel", "delta"), ("p2", "delta")]:
        client.choose(person, reason=reason)
        client.settle(person)
        client.post("/v1/feedback", json={"text": reason, "corrections": {"price": []}})
    assert client.post("/v1/parse", json={"text": private}).json()["backend"] == "correction"

    assert client.delete("/v1/people/annabel").status_code == 204
    for path in filter(lambda path: path.is_file(), tmp_path.rglob("*")):
        assert b"zebra" not in path.read_bytes(), path
        assert b"annabel" not in path.read_bytes(), path
    assert [entry.text for entry in ParseCache().entries()] == ["delta"]
    assert [(row["person"], len(row["mentions"])) for row in client.exported()] == [("p2", 1)]
    assert client.get("/v1/study", headers=link).status_code == 401
    assert client.post("/v1/parse", json={"text": private}).json()["backend"] == "stub"
    assert client.delete("/v1/people/annabel").status_code == 404


def test_the_operator_is_told_that_the_lexicon_cannot_read_the_reasons(client):
    client.choose(reason="Der andere Flug ist mir zu teuer, und ich will nicht so lange warten")
    client.settle()
    [note] = client.get("/v1/people").json()["parser_notes"]
    assert "reads only English" in note
