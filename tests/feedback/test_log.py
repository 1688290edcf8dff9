import multiprocessing
from pathlib import Path

import pytest

from pragpref.core.errors import InputError
from pragpref.core.parse import Mention, Parse
from pragpref.feedback.log import FeedbackLog, feedback_entry
from pragpref.feedback.review import typed_correction
from pragpref.feedback.statements import statements


@pytest.fixture
def log(tmp_path):
    return FeedbackLog(tmp_path / "new" / "log.jsonl")


def said(log, schema, text):
    return {(each.feature, each.stance) for each in log.corrections(schema)[text]}


def test_each_feature_has_a_statement_that_maps_back(schema, parse_of):
    parse = parse_of(rent="less", floor="less carpet")
    assert [(each.text, each.feature, each.mentions) for each in statements(parse, schema)] == [
        ("You want a lower rent", "rent", (parse.mentions[0],)),
        ("Pets wasn't mentioned", "pets", ()),
        ("You don't want the floor to be carpet", "floor", (parse.mentions[1],)),
    ]


def test_different_decisions_never_read_alike(schema, parse_of):
    stances = ["more", "less", "matters", "indifferent"]
    answers = ["none", *stances, *(f"{stance} wood" for stance in stances)]
    assert len({statements(parse_of(floor=each), schema)[2].text for each in answers}) == 9


def test_a_failed_parse_is_not_taken_for_silence(schema):
    with pytest.raises(InputError, match="failed parse"):
        feedback_entry(schema, "x", Parse.failure("timeout", "openai"), {"rent": True})


def test_an_entry_comes_back_as_written_and_unticked_stays_missing(log, schema, parse_of):
    parse = parse_of({"rent": 0.25, "pets": 0.5, "floor": 0.75}, rent="less")
    greedy = feedback_entry(schema, "a\nb\u2028c", parse, {"rent": True})
    drawn = feedback_entry(schema, "a", parse, {"pets": False}, sampled=True)
    log.append(greedy)
    log.append(drawn)
    assert list(log.entries()) == [greedy, drawn]
    assert greedy.ticks == {"rent": True}
    assert (set(greedy.propensity.values()), drawn.propensity) == ({1}, parse.confidence)
    assert log.corrections(schema) == {}


@pytest.mark.parametrize(
    ("ticks", "corrections", "cause"),
    [
        ({"view": True}, {}, "unknown feature 'view'"),
        ({}, {"rent": [Mention(feature="pets", stance="more")]}, "correction of rent"),
        ({}, {"rent": [Mention(feature="rent", stance="more", quote="z")]}, "not in the text"),
        ({}, {"floor": [Mention(feature="floor", stance="more", value="ice")]}, "not a value"),
    ],
)
def test_a_bad_verdict_is_refused(schema, parse_of, ticks, corrections, cause):
    with pytest.raises(InputError, match=cause):
        feedback_entry(schema, "x", parse_of(), ticks, corrections)


def test_corrections_keep_the_rest_and_the_later_one_wins(log, schema, parse_of):
    def correct(**stances):
        fixes = {name: parse_of(**{name: each}).mentions for name, each in stances.items()}
        log.append(feedback_entry(schema, "x", parse_of(rent="less", floor="matters"), {}, fixes))

    correct(pets="less", floor="none")
    assert said(log, schema, "x") == {("rent", "less"), ("pets", "less")}
    correct(pets="more")
    assert said(log, schema, "x") == {("rent", "less"), ("pets", "more")}
    assert next(log.entries()).ticks == {"pets": False, "floor": False}
    assert log.corrections(schema.model_copy(update={"name": "other"})) == {}
    smaller = type(schema)(name=schema.name, features=schema.features[1:])
    assert said(log, smaller, "x") == {("pets", "more")}


def test_a_line_cut_at_any_byte_loses_only_itself(log, schema, parse_of, caplog):
    entry = feedback_entry(schema, "café", parse_of(), {"rent": True})
    log.append(entry)
    line = log.path.read_bytes()
    for cut in [*range(1, 12), line.index("é".encode()) + 1, len(line) - 2]:
        log.path.write_bytes(line + line[:cut])
        assert list(log.entries()) == [entry]
        log.append(entry)
        assert list(log.entries()) == [entry, entry]
    assert "row 2: skipped" in caplog.text


def test_processes_append_without_losing_entries(log, schema, parse_of):
    entries = [feedback_entry(schema, f"{n} " * 4000, parse_of(), {}) for n in range(24)]
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        pool.map(log.append, entries, chunksize=1)
    assert sorted(each.text for each in log.entries()) == sorted(each.text for each in entries)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"format": 2}', "needs a newer pragpref"),
        ('{"id": 1, "text": "x"}', "not an entry"),
        ("id,text", "not an entry"),
        ('{"format": 1}', "schema_name"),
    ],
)
def test_another_kind_of_file_is_refused(tmp_path, line, cause):
    (tmp_path / "log").write_text(f"\n{line}\n")
    with pytest.raises(InputError, match=f"row 2: .*{cause}"):
        list(FeedbackLog(tmp_path / "log").entries())


def test_a_rewrite_erases_only_those_texts(log, schema, parse_of):
    log.rewrite(lambda entries: entries)
    assert not log.path.exists()
    for text in ("secret", "other", "secret"):
        log.append(feedback_entry(schema, text, parse_of(), {"rent": True}))
    log.rewrite(lambda entries: [each for each in entries if each.text != "secret"])
    assert "secret" not in log.path.read_text()
    assert [each.text for each in log.entries()] == ["other"]


def test_format_1_still_opens(schema):
    log = FeedbackLog(Path(__file__).parent / "log-format-1.jsonl")
    assert said(log, schema, "low rent, and I have a dog") == {("rent", "less"), ("pets", "more")}


@pytest.mark.parametrize(
    ("answer", "feature", "cause"), [("less wood", "rent", "no values"), ("more", "floor", "which")]
)
def test_a_typed_correction_has_a_value_just_where_one_belongs(schema, answer, feature, cause):
    with pytest.raises(ValueError, match=cause):
        typed_correction(answer, feature, schema)


def test_a_renamed_schema_is_told_of_the_corrections_that_it_lost(log, schema, parse_of, caplog):
    log.append(feedback_entry(schema, "a", parse_of(rent="less"), {}, {"rent": []}))
    assert log.corrections(schema.model_copy(update={"name": "homes"})) == {}
    assert "'flats' don't apply to 'homes'" in caplog.text
    assert log.path.stat().st_mode & 0o077 == 0
