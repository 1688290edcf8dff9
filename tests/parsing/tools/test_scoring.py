import pytest
from sklearn.metrics import precision_recall_fscore_support

from pragpref.core.errors import InputError
from pragpref.core.parse import Mention, Parse, stances_of
from pragpref.files.schemas import load_schema
from pragpref.files.tables.output import write_rows
from pragpref.parsing.tools.scoring import Labelled, read_labelled, score

SCHEMA = load_schema({"features": [{"name": name, "type": "number"} for name in "abc"]})


def parse(**stances):
    mentions = [Mention(feature=name, stance=stance) for name, stance in stances.items()]
    return Parse.of(mentions, SCHEMA, "test")


def labelled(*labels):
    return [Labelled(str(number), "text", stances) for number, stances in enumerate(labels)]


def test_masks_and_stances_are_micro_averaged():
    rows = labelled({"a": "more", "b": "less"}, {"c": "indifferent"}, {"a": "matters"}, {})
    parses = [parse(a="more", b="more"), parse(c="less"), parse(a="matters"), parse(b="less")]
    found = score(rows, parses, SCHEMA)
    masks = [[1, 1, 0], [0, 0, 0], [1, 0, 0], [0, 0, 0]]
    peer = precision_recall_fscore_support(masks, [each.mask for each in parses], average="micro")
    assert (found.mask.precision, found.mask.recall, found.mask.f1) == pytest.approx(peer[:3])
    assert (found.stance.precision, found.stance.recall) == (2 / 5, 2 / 4)
    assert (found.exact_masks, found.exact_stances) == (2, 1)
    assert [row.id for row in found.wrong] == ["0", "1", "3"]
    assert (found.features["b"].mask.precision, found.features["b"].stance.f1) == (0.5, 0)
    assert found.features["c"].mask.recall is None


def test_a_failed_parse_is_wrong_even_where_nothing_is_labelled():
    found = score(labelled({"a": "more"}, {}), [Parse.failure("timed out", "test")] * 2, SCHEMA)
    assert (found.failed, found.exact_masks, found.mask.recall, found.mask.f1) == (2, 0, 0, 0)
    assert [(row.parsed, row.error) for row in found.wrong] == [(None, "timed out")] * 2


def test_labels_with_no_direction_score_only_the_mask():
    found = score(labelled({"a": "matters"}), [parse(a="less")], SCHEMA)
    assert (found.mask.f1, found.stance, found.exact_stances, found.wrong) == (1, None, None, [])


def test_a_row_with_only_a_mask_stays_out_of_the_stance_scores():
    rows = [{"text": "x", "stances": {"a": "more"}}, {"text": "y", "mask": [1, 0, 0]}]
    found = score(read_labelled(rows, SCHEMA), [parse(a="more")] * 2, SCHEMA)
    assert (found.stance.f1, found.stance.support, found.wrong) == (1, 1, [])


def test_the_first_direction_gives_a_features_stance():
    said = ["indifferent", "matters", "less", "more"]
    assert stances_of(Mention(feature="a", stance=stance) for stance in said) == {"a": "less"}


@pytest.mark.parametrize("extension", ["jsonl", "json", "csv", "xlsx", "parquet"])
def test_each_kind_of_label_in_each_format(extension):
    rows = [
        {"id": "01", "text": "w", "stances": {"A": "more"}},
        {"id": "02", "text": "x", "stances": {}},
        {"id": "03", "text": "y", "mentions": [{"feature": "b", "stance": "less"}]},
        {"id": "04", "text": "z", "mask": [0, 0, 1]},
    ]
    write_rows(rows, f"labels.{extension}")
    assert read_labelled(f"labels.{extension}", SCHEMA) == [
        Labelled("01", "w", {"a": "more"}),
        Labelled("02", "x", {}),
        Labelled("03", "y", {"b": "less"}),
        Labelled("04", "z", {"c": "matters"}, only_mask=True),
    ]


@pytest.mark.parametrize(
    ("label", "cause"),
    [
        ({}, "no label"),
        ({"text": "", "stances": {"a": "more"}}, "a label but no text"),
        ({"stances": {"d": "more"}}, "unknown feature 'd'"),
        ({"stances": {"a": "up"}}, "a: Input should be 'more'"),
        ({"stances": ["a"]}, "`stances` must be like"),
        ({"mentions": [{"feature": "a"}]}, "stance: Field required"),
        ({"mask": [1, 0]}, "has 2 entries"),
        ({"mask": [1, 0, 2]}, "`mask` must be"),
    ],
)
def test_a_bad_label_names_its_file_and_row(label, cause):
    write_rows([{"text": "x", "stances": {}}, {"text": "y"} | label], "labels.jsonl")
    with pytest.raises(InputError, match=rf"labels\.jsonl, row 2: .*{cause}"):
        read_labelled("labels.jsonl", SCHEMA)


def test_a_failed_parse_is_no_label(caplog):
    rows = [Parse.failure("timed out", "test"), parse(a="less")]
    [row] = read_labelled([each.to_record() | {"text": "x"} for each in rows], SCHEMA)
    assert row.stances == {"a": "less"}
    assert "1 of the rows are left out" in caplog.text


def test_labels_with_no_texts_are_refused():
    with pytest.raises(InputError, match="no labelled rows"):
        read_labelled([], SCHEMA)
    with pytest.raises(InputError, match="no column holds the texts"):
        read_labelled([{"id": "1", "stances": {}}], SCHEMA)
