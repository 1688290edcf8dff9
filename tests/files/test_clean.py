"""What is checked in one call reads just as it would value by value."""

import json
import random

import pytest

from pragpref import InputError, ReadOptions, read_choices
from pragpref.files.schemas import load_schema
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.choices import check_choice
from pragpref.files.surveys.clean import choice_validator

SCHEMA = load_schema(
    {
        "features": [
            {"name": "price", "type": "number", "range": [0, 10]},
            {"name": "finish", "type": "category", "values": ["silver", "7"]},
            {"name": "delta", "type": "boolean"},
            {"name": "united", "type": "boolean"},
        ],
        "exclusive": {"airline": ["delta", "united"]},
        "facts": [{"name": "age", "type": "number"}],
    }
)
OPTION = {"price": 1.5, "finish": "silver", "delta": True, "united": False}
ROW = {"id": "1", "person": "p", "options": [OPTION, OPTION], "chosen": 0}
CELLS = {
    "price": [2, "2", True, 1e9, None, float("nan")],
    "finish": ["7", 7, "Silver", "gold"],
    "delta": [1, "yes", False, 2],
    "name": ["Pixel"],
}
FIELDS = {
    "id": [7, 7.0, 7.5, " 7", "7\n", "7\x1f", "", None, True, 10**30],
    "person": [7, "a b", "a\nb", " ", "\ud83d"],
    "chosen": [1, 2, -1, 1.0, "1", "B", True, "tie", "none", None],
    "reason": ["cheap ", "a\nb", "a\r\nb", " ", "\x1c", 7, None],
    "weight": [2, 0.5, -1, "2", True, None],
    "facts": [{"age": 30}, {"age": "30"}, {"age": None}, {"Age": 3}, {}, None],
    "labels": [["a", "b"], ["a"], [], [1, 2], [" a", "b"]],
    "options": [[OPTION], [OPTION] * 3, [], None],
    "ranking": [None, [1, 0]],
}


def test_a_clean_record_gives_what_the_careful_reading_does():
    rng, clean, taken = random.Random(0), choice_validator(SCHEMA), 0
    for _ in range(1500):
        name = rng.choice(list(CELLS))
        option = OPTION | ({name: rng.choice(CELLS[name])} if rng.random() < 0.3 else {})
        row = ROW | {"options": [OPTION, option]}
        row |= {key: rng.choice(FIELDS[key]) for key in rng.sample(list(FIELDS), rng.randint(1, 2))}
        for choice in filter(None, [clean(row), clean(json.dumps(row))]):
            taken += 1
            assert choice.model_dump_json() == check_choice(row, SCHEMA).model_dump_json()
    assert taken > 300


def lines(file, *rows):
    return file("".join(f"{json.dumps(row)}\n" for row in rows), "in.jsonl")


def test_clean_lines_are_never_read_value_by_value(file, monkeypatch):
    monkeypatch.delattr(OptionReader, "read")
    rows = [ROW | {"id": n, "facts": {"age": 30}, "weight": 2} for n in range(50)]
    assert [c.id for c in read_choices(lines(file, *rows), SCHEMA)] == list(map(str, range(50)))


def test_a_line_among_clean_ones_keeps_its_place_and_its_number(file):
    rows = [{"options": ROW["options"], "chosen": 0} for _ in range(40)]
    rows[30] = {"options": ROW["options"], "Choice": "B"}
    choices = read_choices(lines(file, *rows), SCHEMA)
    assert [(c.id, c.chosen) for c in choices] == [(str(n + 1), n == 30) for n in range(40)]
    rows[35]["chosen"] = 2
    with pytest.raises(InputError, match=r"in\.jsonl, row 36: chosen: 2 is not one of the 2"):
        read_choices(lines(file, *rows), SCHEMA)


@pytest.mark.parametrize(
    ("flags", "person", "chosen"),
    [
        ({"chosen_base": 1}, "p", 0),
        ({"person_column": "id"}, "39", 1),
        ({"rename": ["id=person"]}, "39", 1),
    ],
)
def test_flags_hold_for_clean_lines_too(file, flags, person, chosen):
    path = lines(file, *(ROW | {"id": str(n), "chosen": 1} for n in range(40)))
    last = read_choices(path, SCHEMA, ReadOptions(**flags))[-1]
    assert (last.person, last.chosen) == (person, chosen)
