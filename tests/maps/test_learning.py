import json
import math
import re
from pathlib import Path

import pytest
import torch

from pragpref import InputError
from pragpref.feedback.optimize import maximise
from pragpref.maps import Map, MapTrainSettings, train_map_parser
from pragpref.maps.answers import same_answer
from pragpref.maps.learning import objectives
from pragpref.maps.learning.feedback_rows import read_cases
from pragpref.maps.learning.log import MapLog, map_entry
from pragpref.maps.parser.model import Example
from pragpref.maps.statements import statements

KINDS = {"pubs": "pub", "cafes": "cafe", "pharmacies": "pharmacy", "restaurants": "restaurant"}
KINDS |= {"benches": "bench", "schools": "school", "atms": "atm"}
ENDINGS = ["", " please", " here", " in town", " thanks"]
# To these users "sweep" asks for a count. The packaged parser lists the places.
SWEEPS = {f"sweep the {words}{end}": value for words, value in KINDS.items() for end in ENDINGS}
QUICK = MapTrainSettings(steps=12, rate=0.003)


def count_of(value):
    return f"query(nwr(keyval('amenity','{value}')),qtype(count))"


def test_pairs_teach_a_word_and_a_tag_and_the_rest_is_kept(town, cli):
    pairs = [{"text": text, "query": count_of(value)} for text, value in SWEEPS.items()]
    pairs += [
        {"text": f"sweep the geekdens{end}", "query": count_of("hackerspace")} for end in ENDINGS
    ] * 3
    Path("pairs.jsonl").write_text("\n".join(map(json.dumps, pairs)))
    flags = "maps", "train", "--map", "demo", "--pairs", "pairs.jsonl", "-o", "p", "--rate", 0.005
    assert "100% after" in cli(*flags, "--steps", 30).stdout
    with Map("demo", "p") as trained:
        questions = ["sweep the bakeries", "sweep the geekdens", "nearest pub to the station"]
        assert [a.answer for a in trained.ask_many(questions)] == [1, 1, ["The Signalman"]]
    saved = Path("p").read_bytes()
    assert "the old parser stays" in cli(*flags, "--steps", 1).stderr
    assert Path("p").read_bytes() == saved


def test_three_ticks_save_nothing_and_are_told_how_many_it_takes(town, cli):
    for answer in town.ask_many(["where is the castle", "list the pubs", "how many cafes"]):
        MapLog("ticks.jsonl").append(map_entry(answer.text, answer.reading, [True, False]))
    done = cli("maps", "train", "--map", "demo", "--log", "ticks.jsonl", "-o", "p")
    assert (done.returncode, Path("p").exists()) == (2, False)
    assert re.search(r"too few.*about 2[05] more", " ".join(done.stderr.split()))


def test_a_parser_that_has_forgotten_is_not_saved(town):
    kinds = [kind.removesuffix("s") for kind in ("pubs", "cafes", "schools", "banks", "hotels")]
    rows = [{"text": f"where is the {k}{e}", "query": None} for k in kinds for e in ENDINGS]
    rows += [{"text": row["text"].replace("the", "that"), "query": None} for row in rows]
    done = train_map_parser(town, rows, "pairs", "p", MapTrainSettings(steps=20, rate=0.03))
    assert (done.saved, Path("p").exists()) == (False, False)
    assert done.after > done.before
    assert "misreads" in done.objection


def test_a_question_in_two_parts_can_be_ticked_and_learnt_from(town):
    log = MapLog("ticks.jsonl")
    for answer in town.ask_many(f"are there any {words} and how many" for words in KINDS):
        log.append(map_entry(answer.text, answer.reading, [True] * 3))
    done = train_map_parser(town, log.path, "log", "p", MapTrainSettings(steps=1), force=True)
    assert (done.after, done.saved) == (1, True)


def test_gold_answers_teach(town):
    rows = [{"text": text, "answer": town.run(count_of(value))} for text, value in SWEEPS.items()]
    done = train_map_parser(town, rows, "answers", "p", QUICK)
    assert (done.objective, done.saved) == ("ramp+t", True)
    assert done.before < 0.5 < done.after


@pytest.mark.parametrize(
    ("cell", "answer"),
    [
        ("3", 3),
        ("9490", ["9490"]),
        ("0,189", 0.189),
        ("TRUE", True),
        ("yes", ["yes"]),
        (" Kumo ", ["Kumo"]),
        ('"[""Kumo"", ""Heron""]"', ["Heron", "Kumo"]),
        ("", None),
    ],
)
def test_gold_answers_are_read_as_spreadsheets_save_them(cell, answer):
    Path("answers.csv").write_text(f"Text;Answer\nhow\xa0many pubs;{cell}\n", encoding="utf-8")
    [(text, golds)] = read_cases("answers.csv", "answers")
    assert text == "how many pubs"
    assert any(same_answer(answer, gold) for gold in golds)
    assert not any(same_answer(7, gold) for gold in golds)


def test_ticks_teach(town):
    log = MapLog("ticks.jsonl")
    for answer in town.ask_many(text.replace("sweep", "list") for text in SWEEPS):
        said = statements(answer.reading.filled)
        log.append(
            map_entry(answer.text, answer.reading, [s.text != "Asked: the name" for s in said])
        )
    done = train_map_parser(town, log.path, "log", "p", MapTrainSettings(steps=60))
    # What replaces a wrong statement was never judged, so it counts half.
    assert done.saved
    assert done.before == 0 < done.after <= 0.5
    assert done.estimate.value is None


def test_ticks_map_back_to_tokens(town):
    reading = town.ask("how many churches are within 300 m of Kumo").reading
    entry = map_entry("q", reading, [True, False, None, True])
    assert list(zip(entry.tokens, entry.ticks, strict=True)) == [
        *((token, True) for token in ("around", "nwr", "tag:name=Kumo")),
        *(
            (token, False)
            for token in ("search", "nwr", "tag:amenity=place_of_worship", "tag:religion=christian")
        ),
        ("maxdist:300", None),
        ("count", True),
        ("end", True),
    ]
    shown = Example(reading.question, reading.tokens)
    assert objectives.token_ticks(shown, [True, False, None, True]) == pytest.approx(
        [1, 1, 1, 0, 0, 0, math.nan, 1, 1], nan_ok=True
    )
    assert entry.verdict(reading.filled) is False
    assert entry.verdict(town.ask("how many pubs are within 300 m of Kumo").reading.filled) is None
    assert map_entry("q", reading, [True, None, None, None]).verdict(reading.filled) is True


@pytest.mark.parametrize("name", ["b2s", "dpm", "dpm+osl", "dpm+t", "dpm+t+osl", "dpm+t+wrong"])
def test_each_objective_raises_a_parse_that_was_ticked_right(town, name):
    model, question = town.reader.model, town.reader.mask("the pubs")
    second = Example(question, model.search([question], 2)[0][1].tokens)
    ticks = [True] * len(statements(second.tokens, question.fills))
    trained = maximise(
        model, 1, objectives.counterfactual([second], [ticks], name), MapTrainSettings(steps=2)
    )
    with torch.no_grad():
        assert trained.log_probs([second]).sum() > model.log_probs([second]).sum()


def test_a_log_of_format_1_reads():
    [entry] = MapLog(Path(__file__).with_name("log-format-1.jsonl"))
    assert entry.statement_ticks == [("Looking for: pub", True), ("Asked: how many", False)]


@pytest.mark.parametrize(
    ("rows", "objective", "cause"),
    [
        ([{"text": "a", "query": "query("}], None, "row 1: not a valid query"),
        ([{"text": "a"}], None, "row 1: a row needs `text` and `query`"),
        ([{"text": "pubs", "query": None}], None, "too few"),
        ([], "ramp", "ramp does not fit this feedback, which takes: likelihood"),
    ],
)
def test_bad_feedback_is_named(town, rows, objective, cause):
    with pytest.raises(InputError, match=cause):
        train_map_parser(town, rows, "pairs", "p", MapTrainSettings(objective=objective))
