import pytest

from pragpref import Parser, Query, load_schema
from pragpref.feedback.log import FeedbackLog, feedback_entry
from tests.service.conftest import FLATS, TWO_FLATS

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


@pytest.mark.parametrize("own", [False, True], ids=["parsed", "with its own mentions"])
def test_a_verdict_reaches_stored_rows_and_keeps_their_quotes(start, own):
    client, text = start(FLATS), "cheap, with a balcony"
    said = [
        {"feature": "rent", "stance": "less", "quote": "cheap"},
        {"feature": "balcony", "stance": "more", "quote": "with a balcony"},
    ]
    client.choose(options=TWO_FLATS, reason=text, mentions=said if own else None)
    client.settle()
    fix = {"rent": [{"feature": "rent", "stance": "more"}]}
    verdict = {"text": text, "ticks": {"balcony": False}, "corrections": fix}
    client.post("/v1/feedback", json=verdict).raise_for_status()
    for rows in (client.exported(), start(FLATS).exported()):
        counted = [(each["feature"], each["stance"], each["quote"]) for each in rows[0]["mentions"]]
        assert counted == [("rent", "more", "cheap")]


def test_a_stale_verdict_is_refused_and_leaves_no_text_behind(start, tmp_path):
    client = start(parser={"backend": "stub"})
    client.choose(reason="cheap, for my zebra")
    client.settle()
    [form] = client.get("/v1/review").json()["forms"]
    client.delete("/v1/people/p1")
    client.choose("p2", reason="delta")  # it takes the deleted answer's position
    client.settle("p2")
    verdict = {"text": form["text"], "version": form["version"], "ticks": {"price": True}}
    assert client.post("/v1/feedback", json=verdict).status_code == 409
    assert not any(b"zebra" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_a_verdict_whose_reply_was_lost_is_a_repeat_and_no_conflict(client):
    version = client.post("/v1/statements", json={"text": VAGUE}).json()["version"]
    sent = [client.post("/v1/feedback", json=FIX | {"id": id, "version": version}) for id in "112"]
    assert [reply.status_code for reply in sent] == [201, 200, 409]


def test_the_warning_of_another_language_is_shown_with_the_text_until_it_is_corrected(client):
    def warnings():
        caveat = client.post("/v1/statements", json={"text": german}).json()["caveat"]
        return caveat, client.get("/v1/people").json()["parser_notes"]

    german = "Die andere ist mir zu teuer"
    for reason in ("cheap", german):
        client.choose(reason=reason)
    client.settle()
    caveat, notes = warnings()
    assert "reads only English" in caveat
    assert notes == [f"1 reason needs review. {caveat}"]
    client.post("/v1/feedback", json=FIX | {"text": german})
    assert warnings() == (None, [])


def test_a_participants_reason_is_not_put_as_the_reviewers_own(client):
    client.choose(reason="cheap")
    client.settle()
    [form] = client.get("/v1/review").json()["forms"]
    assert form["statements"][-1]["text"] == "They want a lower price"
    tried = client.post("/v1/statements", json={"text": "cheaper"}).json()
    assert tried["statements"][-1]["text"] == "You want a lower price"


def stances(client):
    return [[each["stance"] for each in row["mentions"]] for row in client.exported()]


def test_a_verdict_on_an_answer_reaches_other_options_only_if_the_reviewer_says_so(start, tmp_path):
    client, text = start(FLATS), "the rent"
    for person, chosen in [("thrifty", 0), ("lavish", 1), ("thrifty too", 0)]:
        client.choose(person, options=TWO_FLATS, chosen=chosen, reason=text)
        client.settle(person)
    before = stances(client)[1]
    cheap, dear = sorted(client.get("/v1/review").json()["forms"], key=lambda form: form["chosen"])
    assert (cheap["others"], dear["others"]) == (1, 2)
    fix = {"text": text, "corrections": {"rent": [{"feature": "rent", "stance": "indifferent"}]}}
    client.post("/v1/feedback", json=fix | {"version": cheap["version"]}).raise_for_status()
    assert stances(client) == [["indifferent"], before, ["indifferent"]]
    assert client.get("/v1/review").json()["forms"] == [dear]

    corrections = FeedbackLog(tmp_path / "feedback.jsonl").corrections(load_schema(FLATS))
    parser = Parser(FLATS, corrections=corrections)
    for chosen, backend in [(0, "correction"), (1, "lexicon")]:
        asked = {"text": text, "options": TWO_FLATS, "chosen": chosen}
        assert parser.parse(Query(**asked)).backend == backend
        assert client.post("/v1/parse", json=asked).json()["backend"] == backend

    everywhere = {"version": dear["version"], "corrections": {"rent": []}, "everywhere": True}
    client.post("/v1/feedback", json=fix | everywhere).raise_for_status()
    assert stances(client) == [[], [], []]


def test_an_old_log_is_taken_in_once_and_never_undoes_a_later_verdict(start, tmp_path):
    log, schema = FeedbackLog(tmp_path / "feedback.jsonl"), load_schema("flights")
    shown = Parser(schema).parse(VAGUE)
    old = feedback_entry(
        schema, VAGUE, shown, {}, {"price": [{"feature": "price", "stance": "more"}]}
    )
    client = start()
    client.choose(reason=VAGUE)
    client.settle()
    client.post("/v1/feedback", json=FIX)
    log.path.unlink()
    log.append(old)
    log.append(old.model_copy(update={"schema_name": "another", "text": "not ours"}))
    start()
    assert stances(start()) == [["less"]]
    assert len(list(log)) == 3
    assert log.corrections(schema)[VAGUE][0].stance == "less"


def test_a_deleted_persons_verdict_does_not_come_back_from_a_copy_of_the_log(start, tmp_path):
    client, log = start(), tmp_path / "feedback.jsonl"
    client.choose(reason=VAGUE)
    client.settle()
    client.post("/v1/feedback", json=FIX)
    copy = log.read_bytes()
    client.delete("/v1/people/p1")
    log.write_bytes(copy)
    assert start().post("/v1/parse", json={"text": VAGUE}).json()["backend"] == "lexicon"
    assert VAGUE not in log.read_text()


def test_another_study_that_shares_the_log_does_not_keep_a_deleted_persons_words(start, tmp_path):
    client = start()
    client.choose(reason=VAGUE)
    client.settle()
    client.post("/v1/feedback", json=FIX)
    assert start(db="other.db").post("/v1/parse", json={"text": VAGUE}).json()["mask"][-1] == 1
    start().delete("/v1/people/p1")
    start(db="other.db").get("/v1/export/backup.db").raise_for_status()
    for name in ("feedback.jsonl", "other.db"):
        assert VAGUE.encode() not in (tmp_path / name).read_bytes()
