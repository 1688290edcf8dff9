from pragpref.feedback.log import FeedbackLog

VAGUE = "I am saving up for a boat"
FIX = {"text": VAGUE, "corrections": {"price": [{"feature": "price", "stance": "less"}]}}


def queue(client):
    return [form["text"] for form in client.get("/v1/review").json()["forms"]]


def test_the_least_certain_comes_first_and_leaves_once_judged(client, tmp_path):
    for reason in ("cheap", VAGUE, "cheap would suit me"):
        client.choose(reason=reason)
    client.settle()
    assert queue(client) == [VAGUE, "cheap would suit me", "cheap"]
    verdict = {"id": "1", "text": "cheap", "ticks": {"price": True}}
    assert [client.post("/v1/feedback", json=verdict).status_code for _ in "12"] == [201, 200]
    assert client.post("/v1/feedback", json=verdict | {"text": VAGUE}).status_code == 409
    assert client.post("/v1/feedback", json={"text": "a", "ticks": {"x": True}}).status_code == 422
    assert queue(client) == [VAGUE, "cheap would suit me"]
    [entry] = FeedbackLog(tmp_path / "feedback.jsonl").entries()
    assert (entry.text, entry.ticks, entry.parse.mask[-1]) == ("cheap", {"price": True}, 1)


def test_a_correction_holds_at_once_and_after_a_restart(start):
    client = start()
    client.choose(reason=VAGUE)
    client.settle()
    assert client.post("/v1/parse", json={"text": VAGUE}).json()["mask"][-1] == 0
    before = client.get("/v1/people").json()["revision"]
    client.post("/v1/feedback", json=FIX)
    assert client.get("/v1/people").json()["revision"] > before
    assert client.post("/v1/parse", json={"text": VAGUE}).json()["mask"][-1] == 1
    assert client.exported()[0]["mentions"][-1]["stance"] == "less"
    assert start().post("/v1/parse", json={"text": VAGUE}).json()["mask"][-1] == 1


def test_the_last_correction_wins_though_it_was_made_before(client):
    more = {"text": VAGUE, "corrections": {"price": [{"feature": "price", "stance": "more"}]}}
    sent = [client.post("/v1/feedback", json=each).status_code for each in (FIX, more, FIX, FIX)]
    assert sent == [201, 201, 201, 200]
    assert client.post("/v1/parse", json={"text": VAGUE}).json()["mentions"][0]["stance"] == "less"
