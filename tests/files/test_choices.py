import json

import pandas as pd
import pytest

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.core.limits import MAX_OPTIONS
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import load_schema
from pragpref.files.surveys.choices import check_choice, read_choices
from pragpref.files.surveys.option_lists import read_named_options
from pragpref.files.tables.output import write_rows

A = {"price": 1200.0, "touch_screen": True, "finish": "silver"}
B = {"price": 900.5, "touch_screen": False, "finish": "matte black"}
CHOICE = Choice(id="007", options=[A, B], chosen=1, reason="cheap")
PAIR = [{"price": 1}, {"price": 2}]
CHEAP = {"feature": "price", "stance": "less", "quote": "cheap"}


def chosen(source, schema, **options):
    return [choice.chosen for choice in read_choices(source, schema, ReadOptions(**options))]


@pytest.mark.parametrize(
    ("form", "first", "second"),
    [
        ("{0}_{1}", "a", "b"),
        ("{1}_{0}", "a", "b"),
        (" {1} {0} ", "A", "B"),
        ("{1} ({0})", "A", "B"),
        ("option{0}_{1}", "1", "2"),
        ("Laptop {0}: {1}", "A", "B"),
        ("{1} - Option {0}", "1", "2"),
        ("{1}{0}", "1", "2"),
        ("{0}.{1}", "left", "right"),
    ],
)
def test_wide_tables(file, laptops, form, first, second):
    names = [form.format(n, f) for n in (first, second) for f in ("Price", "TouchScreen", "finish")]
    cells = f'007,"$1,200",Yes,SILVER ,900.5,FALSE,Matte_Black,{second},cheap'
    path = file(f"ID,{','.join(names)},Choice,Why?\n{cells}\n")
    assert read_choices(path, laptops) == [CHOICE]


@pytest.mark.parametrize(
    "marks", [("0", "1"), ("no", "yes"), ("", "x"), ("B", "B"), ("B", ""), ("1", "1")]
)
def test_long_tables(file, laptops, marks):
    path = file(
        "id;price;touch screen;finish;chosen;reason\n"
        f"007;1.200;1;silver;{marks[0]};\n007;900,5;0;matte black;{marks[1]};cheap\n"
    )
    assert read_choices(path, laptops) == [CHOICE]


def test_long_rows_are_joined_by_person_and_id(file, prices):
    path = file("person,id,alt,price,chosen\np,1,7,1,9\nq,1,7,3,7\np,1,9,2,9\nq,1,9,4,7\n")
    choices = read_choices(path, prices)
    assert [(c.person, c.chosen, c.options[1]["price"]) for c in choices] == [
        ("p", 1, 2),
        ("q", 0, 4),
    ]


def test_python_sources(laptops):
    record = CHOICE.to_record()
    for source in [record], [CHOICE], pd.DataFrame([record]):
        assert read_choices(source, laptops) == [CHOICE]


def test_chosen_and_rejected(file, prices):
    expected = [Choice(id="1", options=PAIR, chosen=0)]
    assert read_choices([{"chosen": PAIR[0], "rejected": PAIR[1]}], prices) == expected
    assert read_choices(file("rejected_price,chosen_price\n2,1\n"), prices) == expected


def test_flags_name_the_columns(file, prices):
    options = ReadOptions(
        id_column="n", person_column="who", chosen_column="Q1", text_column="Q2",
        rename=["Cost 1=a_price"],
    )  # fmt: skip
    path = file("id,n,who,Cost 1,b_price,Q1,Q2\nx,5,p,1,2,A,cheap\n")
    expected = Choice(id="5", person="p", options=PAIR, chosen=0, reason="cheap")
    assert read_choices(path, prices, options) == [expected]


def test_ties_silence_comparisons_and_a_third_option(file, prices):
    path = file("a_price,b_price,c_price,chosen,price_choice\n1,2,3,C,A\n1,2,,Tie,same\n1,2,,,\n")
    choices = read_choices(path, prices)
    assert [(len(c.options), c.chosen, c.feature_choices) for c in choices] == [
        (3, 2, {"price": 0}),
        (2, "tie", {"price": "tie"}),
        (2, None, None),
    ]


@pytest.mark.parametrize(
    ("header", "cells", "flags", "expected", "warns"),
    [
        ("a_price,b_price", "01", {}, [0, 1], False),
        ("a_price,b_price", "12", {}, [0, 1], True),
        ("a_price,b_price", "11", {}, [1, 1], True),
        ("a_price,b_price", "11", {"chosen_base": 1}, [0, 0], False),
        ("price_1,price_2", "11", {}, [0, 0], False),
        ("price_1,price_2", "01", {}, [0, 1], True),
    ],
)
def test_counting_from_0_or_1(file, prices, caplog, header, cells, flags, expected, warns):
    path = file(f"{header},chosen\n" + "".join(f"1,2,{cell}\n" for cell in cells))
    assert chosen(path, prices, **flags) == expected
    assert ("--chosen-base" in caplog.text) == warns


def test_a_list_of_options_counts_from_0_unless_told(prices):
    rows = [{"options": PAIR, "chosen": 2}]
    with pytest.raises(InputError, match=r"row 1: chosen: 2 is not .*--chosen-base"):
        chosen(rows, prices)
    assert chosen(rows, prices, chosen_base=1) == [1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a_price,b_price\n1,2\n\n1,n/a\n", "row 4: option B: price is missing"),
        ("a_price,b_price,chosen\n1,2,0\n1,2,2\n", "row 3: chosen: 2 is not one of the 2"),
        ("a_price,b_price,chosen\n1,2,C\n", "row 2: chosen: 'C' names none"),
        ("a_price,b_price,price_b\n1,2,3\n", "name the same thing"),
        ("a_cost,b_cost\n1,2\n", "row 2: found no options.*'a_cost'"),
        ("id,price\n1,1\n1,cheap\n", "row 3: price is 'cheap', not a number"),
        ("id,price\n1,1\n2,2\n", "row 2: no other row has the id '1'"),
        ("id,price,reason\n1,1,a\n1,2,b\n", "row 3: reason is 'b', but 'a'"),
        ("id,price,chosen\n1,1,1\n1,2,1\n1,3,0\n", "several options are marked"),
    ],
)
def test_faults_name_the_row(file, prices, content, message):
    with pytest.raises(InputError, match=message):
        read_choices(file(content), prices)


def test_invalid_choices_can_be_left_out(laptops, caplog):
    rows = [{"options": [A, B | {"finish": "gold"}]}, {"options": [A, B]}]
    with pytest.raises(InputError, match="finish is 'gold', not one of 'silver'"):
        read_choices(rows, laptops)
    assert [c.id for c in read_choices(rows, laptops, ReadOptions(skip_invalid=True))] == ["2"]
    assert "left out 1 of 2" in caplog.text


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"options": PAIR[:1]}, "2 to 1,000 options, not 1"),
        ({"options": PAIR * MAX_OPTIONS}, "2 to 1,000 options"),
        ({"options": [{"price": float("nan")}] * 2}, "price is missing"),
        ({"options": [1, 2]}, "not an object"),
        ({"chosen": True}, "names none"),
        ({"chosen": -1}, "not one of the 2 options"),
        ({"mask": [1, 0]}, "has 2 entries, but the schema has 1"),
        ({"mask": [2]}, "0s and 1s"),
        ({"mentions": [CHEAP | {"feature": "size"}]}, "unknown feature 'size'"),
        ({"feature_choices": {"size": 0}}, "not a feature"),
    ],
)
def test_check_choice_refuses(prices, changes, message):
    with pytest.raises(ValueError, match=message):
        check_choice({"options": PAIR} | changes, prices)


def test_exclusive_groups(file):
    features = [{"name": name, "type": "boolean"} for name in ("delta", "jetblue")]
    schema = load_schema({"features": features, "exclusive": {"airline": ["delta", "jetblue"]}})
    both = {"options": [{"delta": 1, "jetblue": 1}, {"delta": 1, "jetblue": 0}]}
    with pytest.raises(ValueError, match=r"one airline of .* must be true, not 2"):
        check_choice(both, schema)
    assert check_choice(both | {"source": "7"}, schema).source == "7"
    (choice,) = read_choices(file("Airline A,Airline B\nJet Blue,Delta\n"), schema)
    assert choice.options == [{"delta": False, "jetblue": True}, {"delta": True, "jetblue": False}]


def test_a_value_far_outside_its_range_is_pointed_out(caplog):
    schema = load_schema({"features": [{"name": "price", "type": "number", "range": [0, 1]}]})
    read_choices([{"options": [{"price": 0.5}, {"price": 80}]}], schema)
    assert "price reaches 80" in caplog.text


@pytest.mark.parametrize("extension", ["jsonl", "json", "csv", "tsv", "xlsx", "parquet"])
def test_a_failed_parse_never_becomes_an_empty_mask(prices, extension):
    row = {"options": PAIR, "chosen": 0, "reason": "cheap"}
    rows = [
        row | {"status": "ok", "mask": [1], "mentions": [CHEAP]},
        row | {"status": "ok", "mask": [0], "mentions": []},
        row | {"status": "failed", "mask": None, "mentions": [], "error": "refused"},
        row | {"status": "ok", "mask": [0], "mentions": [], "reason": ""},
    ]
    write_rows(rows, f"out.{extension}")
    choices = read_choices(f"out.{extension}", prices)
    assert [choice.relevance(prices) for choice in choices] == [[1], [0], None, None]
    assert choices[0].mentions[0].quote == "cheap"


@pytest.mark.parametrize(
    "content",
    [
        "ID,Price A,Price B,Choice,Why\n007,1,2,A,the price\n",
        "id,price,chosen,reason\n007,1,1,\n007,2,0,the price\n",
    ],
)
def test_the_output_of_parse_is_choices_with_masks(cli, file, prices, content):
    schema = file(json.dumps(prices.model_dump(exclude_defaults=True)), "schema.json")
    assert cli("parse", file(content), "--schema", schema, "-o", "out.csv").returncode == 0
    (choice,) = read_choices("out.csv", prices)
    assert (choice.id, choice.options, choice.chosen, choice.mask) == ("007", PAIR, 0, [1])


def test_read_options(file, laptops):
    path = file('Name,Price,Touch screen,Finish\nX,"$1,200",yes,Silver\n')
    assert [each.option for each in read_named_options(path, laptops)] == [A]
