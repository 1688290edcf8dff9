import io
import json
import sys

import pytest

from pragpref import Choice, Mention, Parse, Query
from pragpref.feedback.log import FeedbackLog, feedback_entry, verdicts_of
from pragpref.feedback.review import typed_correction
from pragpref.feedback.verdicts import Verdict

FLATS = [
    {"rent": 900.0, "pets": True, "floor": "wood"},
    {"rent": 1.0, "pets": False, "floor": "wood"},
]


@pytest.fixture
def log(tmp_path):
    return FeedbackLog(tmp_path / "log.jsonl")


def counted(log, schema, **given):
    choice = verdicts_of(log, schema)["x"].counted(
        Choice(options=FLATS, reason="x", **given), schema
    )
    return {(each.feature, each.stance) for each in choice.mentions or ()}, choice.mask


def test_a_rejected_statement_stops_counting_until_it_is_ticked_right(log, schema, parse_of):
    shown = parse_of(rent="less", floor="more wood")
    log.append(feedback_entry(schema, "x", shown, {"rent": False, "pets": False}))
    assert counted(log, schema, mentions=shown.mentions)[0] == {
        ("floor", "more"),
        ("pets", "matters"),
    }
    other = parse_of(rent="more", pets="less").mentions
    assert counted(log, schema, mentions=other)[0] == {("rent", "more"), ("pets", "less")}
    assert log.corrections(schema) == {}
    log.append(feedback_entry(schema, "x", shown, {"rent": True, "pets": True}))
    assert counted(log, schema, mentions=shown.mentions)[0] == {("rent", "less"), ("floor", "more")}


def test_a_correction_changes_only_its_feature_of_a_given_mask(log, schema, parse_of):
    fixes = {"rent": [], "pets": parse_of(pets="more").mentions}
    log.append(feedback_entry(schema, "x", parse_of(rent="less"), {}, fixes))
    assert counted(log, schema, mask=[1, 0, 1]) == ({("pets", "more")}, [0, 1, 1])
    assert counted(log, schema) == (set(), None)


def test_a_correction_keeps_the_quote_and_amount_that_it_corrects(schema):
    said = [
        Mention(feature="rent", stance="more", quote="about 500", amount=500),
        Mention(feature="floor", stance="more", value="wood", quote="wood"),
        Mention(feature="floor", stance="more", value="carpet", quote="carpet"),
    ]
    fixes = {
        "rent": [Mention(feature="rent", stance="less")],
        "floor": [Mention(feature="floor", stance="less", value="carpet")],
    }
    parse = Parse.of(said, schema, "test")
    kept = feedback_entry(schema, "about 500, wood, carpet", parse, {}, fixes).corrections
    assert [(each.quote, each.amount) for [each] in kept.values()] == [
        ("about 500", 500),
        ("carpet", None),
    ]


def test_an_entry_keeps_its_context_in_format_1(log, schema, parse_of):
    for asked in (Query("x", FLATS, 1), "x"):
        log.append(feedback_entry(schema, asked, parse_of(), {"rent": True}))
    assert [entry.query for entry in log.entries()] == [Query("x", FLATS, 1), Query("x")]
    first, second = map(json.loads, log.path.read_text().splitlines())
    assert (first["format"], first.keys() - second.keys()) == (
        1,
        {"options", "chosen", "everywhere"},
    )


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("less carpet", {"more wood", "less carpet"}),
        ("none Carpet", {"more wood"}),
        ("less wood; less carpet", {"less wood", "less carpet"}),
        ("matters", {"matters None"}),
        ("none", set()),
    ],
)
def test_a_typed_correction_of_one_value_keeps_the_others(schema, answer, expected):
    said = [Mention(feature="floor", stance="more", value=each) for each in ("wood", "carpet")]
    meant = typed_correction(answer, "floor", schema, said)
    assert {f"{each.stance} {each.value}" for each in meant} == expected


def test_the_command_shows_the_same_words_again_for_another_pick(cli, monkeypatch, tmp_path):
    options = [{"rent": 1}, {"rent": 2}]
    rows = [{"options": options, "chosen": each, "reason": "the rent"} for each in (0, 1, 0)]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "schema.yaml").write_text("features: [{name: rent, type: number}]")
    for answers, shown in [("none\nq\n", "[1/2]"), ("q\n", "[1/1]")]:
        monkeypatch.setattr(sys, "stdin", io.StringIO(answers))
        assert shown in cli("feedback", "review", "rows.jsonl", "--schema", "schema.yaml").stderr
    parses = cli("parse", "rows.jsonl", "--schema", "schema.yaml").stdout.splitlines()
    assert [json.loads(each)["mask"] for each in parses] == [[0], [1], [0]]


def test_a_correction_stays_in_its_place_in_the_text():
    said = [
        Mention(feature="rent", stance="more", quote="rent", start=0, end=4),
        Mention(feature="pets", stance="more", quote="pets", start=6, end=10),
    ]
    verdict = Verdict(fixes={"rent": [Mention(feature="rent", stance="less")]})
    assert verdict.applied(said) == [said[0].model_copy(update={"stance": "less"}), said[1]]
