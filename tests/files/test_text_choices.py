import json
from pathlib import Path

import pytest

from pragpref.core.errors import InputError
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import load_schema
from pragpref.files.tables.output import write_rows
from pragpref.files.text_choices import given_numbers, read_any_choices, texts_of

SCHEMA = load_schema({"features": [{"name": "tact", "type": "number"}]})
ASKED, GOOD, BAD = "Where is Lima?", "It is in Peru.", "Go and look it up."


def chat(*contents):
    return [{"role": ("user", "assistant")[n % 2], "content": c} for n, c in enumerate(contents)]


def read(rows, **flags):
    return read_any_choices(rows, SCHEMA, ReadOptions(**flags)).choices


@pytest.mark.parametrize("extension", ["jsonl", "csv", "parquet"])
@pytest.mark.parametrize(
    "row",
    [
        {"prompt": ASKED, "options": [{"text": GOOD}, {"text": BAD}], "chosen": 0},
        {"prompt": ASKED, "chosen": GOOD, "rejected": BAD},
        {"chosen": f"{ASKED}\n{GOOD}", "rejected": f"{ASKED}\n{BAD}"},
        {"chosen": chat(ASKED, GOOD), "rejected": chat(ASKED, BAD)},
        {"prompt": ASKED, "chosen": chat(ASKED, GOOD), "rejected": chat(ASKED, BAD)},
        {"prompt": chat(ASKED), "chosen": chat("", GOOD)[1:], "rejected": chat("", BAD)[1:]},
        {"Prompt": ASKED, "Response B": BAD, "Response A": GOOD, "Winner": "model_a"},
        {"question": ASKED, "answer1": GOOD, "answer2": BAD, "overall_preference": -2},
        {"prompt": ASKED, "a_text": GOOD, "b_text": BAD, "winner_model_a": 1, "winner_tie": 0},
        {"prompt": ASKED, "response_0": GOOD, "response_1": BAD, "better_response_id": 0},
        {"prompt": ASKED, "response_1": GOOD, "response_2": BAD, "preference_strength": -1},
        {"prompt": [ASKED], "response_a": [GOOD], "response_b": [BAD], "winner": "a"},
        {"post": ASKED, "summaries": [{"text": GOOD}, {"text": BAD}], "choice": 0},
    ],
)
def test_every_layout_reads_alike(row, extension):
    write_rows([row | {"explanation": "polite", "annotator": 7}], f"votes.{extension}")
    [choice] = read(f"votes.{extension}")
    assert (choice.prompt, texts_of(choice), choice.chosen) == (ASKED, [GOOD, BAD], 0)
    assert (choice.reason, choice.person) == ("polite", "7")


def answered(*winners):
    return [{"response_a": GOOD, "response_b": BAD, "winner": each} for each in winners]


@pytest.mark.parametrize(
    ("winners", "picks"),
    [
        (["A", "b", "tie (bothbad)", ""], [0, 1, "tie", None]),
        (["B is much better", "A is better than B", "A is a bit worse"], [1, 0, 1]),
        (["Response 2 is a lot better", "about the same"], [1, "tie"]),
        (["@Response 1 is worse than @Response 2", "A1", "A2", "A < B"], [1, 0, 1, 1]),
        (["A", "neither", "Model B"], [0, "tie", 1]),
        ([-3, 0, 1], [0, "tie", 1]),
        ([-1.5, 1.5], [0, 1]),
        ([1, 2], [0, 1]),
        ([1, 4, 5, 7], [0, "tie", 1, 1]),
    ],
)
def test_winners_and_grades(winners, picks):
    assert [choice.chosen for choice in read(answered(*winners))] == picks


@pytest.mark.parametrize(
    ("labels", "winners", "picks"),
    [
        ("abc", ["C", "Response B", "tie", 1], [2, 1, "tie", 0]),
        ("123", [3, "response_1"], [2, 0]),
        ("01", [1, "response_1", "Response 0"], [1, 1, 0]),
    ],
)
def test_an_answer_is_read_by_the_options_own_labels(labels, winners, picks):
    texts = {f"response_{label}": f"{GOOD} {label}" for label in labels}
    choices = read([texts | {"winner": winner} for winner in winners])
    assert [choice.chosen for choice in choices] == picks
    assert texts_of(choices[0]) == list(texts.values())


def test_a_negative_code_among_positions_is_no_grade():
    for texts in {"options": [GOOD, BAD]}, {"response_0": GOOD, "response_1": BAD}:
        with pytest.raises(InputError):
            read([texts | {"chosen": code} for code in (0, 1, -1)])


def test_records_about_the_prompt_the_raters_and_the_source():
    raters = [{"score": -1, "reasoning": "Polite."}, {"score": -2, "reasoning": "Right."}]
    row = {"info": {"id": "t3", "post": ASKED}, "chosen": GOOD, "rejected": BAD, "source": "forum"}
    [choice] = read([row | {"individual_preference": raters}])
    assert (choice.prompt, choice.reason, choice.source) == (ASKED, "Polite.\nRight.", None)


def test_a_winners_flag_is_no_number_of_its_text():
    row = {"response_a": GOOD, "response_b": BAD, "winner_model_a": 1, "winner_model_b": 0}
    assert given_numbers(read([row])) == []


def test_codes_that_could_mean_either_side_stop_the_read():
    with pytest.raises(InputError, match="--chosen-base"):
        read(answered(0, 1))
    assert [choice.chosen for choice in read(answered(0, 1), chosen_base=0)] == [0, 1]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"winner": "maybe"}, "'maybe' names none of the 2 options"),
        ({"response_b": None}, "an option has no text"),
        ({"response_b": "x" * 100_001}, "the limit is 100,000"),
    ],
)
def test_a_bad_row_is_named(fault, cause):
    [row] = answered("A")
    Path("votes.jsonl").write_text(f"{json.dumps(row)}\n{json.dumps(row | fault)}\n")
    with pytest.raises(InputError, match=f"votes.jsonl, row 2: .*{cause}"):
        read("votes.jsonl")
    assert len(read("votes.jsonl", skip_invalid=True)) == 1


def test_numbers_beside_a_text_are_features_unless_they_give_the_vote_away():
    rows = [
        {"chosen": GOOD, "rejected": BAD, "score_chosen": 9, "score_rejected": n % 8}
        | {"chosen_seconds": n % 3, "rejected_seconds": 1}
        for n in range(40)
    ]
    assert given_numbers(read(rows)) == ["seconds"]
    schema = load_schema({"features": [{"name": n, "type": "number"} for n in ("seconds", "tact")]})
    found = read_any_choices(rows, schema)
    assert (found.unrated, found.choices[2].options[0]["seconds"]) == (["tact"], 2)


def test_texts_that_the_schema_lists_stay_a_category():
    schema = load_schema(
        {"features": [{"name": "text", "type": "category", "values": [GOOD, BAD]}]}
    )
    found = read_any_choices([{"a_text": GOOD, "b_text": BAD, "chosen": "A"}], schema)
    assert (found.are_texts, found.choices[0].options[1]) == (False, {"text": BAD})
