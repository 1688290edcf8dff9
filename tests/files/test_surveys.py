"""Survey tools' exports, and the warnings about files that read but may mislead."""

import pytest

from pragpref import draft_schema
from pragpref.core.errors import InputError
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.choices import read_choices

CLEAN = "a_price,a_size,b_price,b_size,chosen,reason\n5,20,7,30,B,bigger\n6,25,8,22,A,cheaper\n"
PAIR = [{"price": 1}, {"price": 2}]


@pytest.mark.parametrize(
    "header",
    [
        "Option A [Price],Option A [Size],Option B [Price],Option B [Size],Which?,Tell us why",
        "Flat 1 [Price],Flat 1 [Size],Flat 2 [Price],Flat 2 [Size],chosen,And why is that?",
        "Price [A],Size [A],Price [B],Size [B],chosen,reason",
    ],
)
def test_a_forms_grid_reads_like_plain_columns(file, header):
    clean, form = file(CLEAN, "clean.csv"), file(header + CLEAN[CLEAN.index("\n") :])
    schema = draft_schema(clean)
    assert draft_schema(form).features == schema.features
    assert read_choices(form, schema) == read_choices(clean, schema)


@pytest.mark.parametrize("import_ids", ["", '"{""ImportId"":""_recordId""}",x,x,x\n'])
def test_qualtrics_subheaders_are_skipped(file, prices, import_ids):
    header = f"ResponseId,a_price,b_price,Q1\nResponse ID,First,Second,Which?\n{import_ids}"
    reading = ReadOptions(person_column="ResponseId", chosen_column="Q1")
    [choice] = read_choices(file(f"{header}R_1,1,2,B\n"), prices, reading)
    assert (choice.person, choice.options, choice.chosen) == ("R_1", PAIR, 1)


@pytest.mark.parametrize("source", ["email", "1"])
def test_a_surveys_own_source_marks_no_row_as_augmented(file, prices, caplog, source):
    table = file(f"id,a_price,b_price,chosen,source\n1,1,2,A,{source}\n2,1,2,B,{source}\n")
    nested = [{"options": PAIR, "reason": "cheap", "source": source}] * 2
    for rows in table, nested:
        caplog.clear()
        assert [choice.source for choice in read_choices(rows, prices)] == [None, None]
        assert "the column is not read" in caplog.text


@pytest.mark.parametrize("rows", ["7,1,2,A,\nx,2,1,B,7\n", "7~1,1,2,A,7\n7~2,2,1,B,7\n"])
def test_augmented_rows_keep_their_source_with_or_without_it(file, prices, caplog, rows):
    assert read_choices(file(f"id,a_price,b_price,chosen,source\n{rows}"), prices)[1].source == "7"
    assert not caplog.text


def test_an_outlier_is_named_though_the_schema_has_no_range(prices, caplog):
    rows = [
        {"person": "p", "options": [{"price": 700 + n}, {"price": 1900 - n}]} for n in range(30)
    ]
    read_choices([*rows, {"options": [{"price": 0}, {"price": 6000}]}], prices)
    assert not caplog.text
    rows[11]["options"][0]["price"] = 99999
    read_choices(rows, prices)
    assert "price reaches 99999.0, far outside its usual" in caplog.text
    assert "choice '12' of 'p'" in caplog.text


def test_unread_columns_are_named_when_the_person_or_reason_is_missing(file, prices, caplog):
    read_choices(file("a_price,b_price,chosen\n1,2,A\n"), prices)
    read_choices(file("user,a_price,b_price,chosen,why,age\np,1,2,A,cheap,30\n"), prices)
    assert not caplog.text
    read_choices(file("Email,a_price,b_price,chosen,Q2\np,1,2,A,cheap\n"), prices)
    assert "--person-column and --text-column" in caplog.text
    assert "not read: 'Email', 'Q2'" in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        "a_price,b_price,chosen,rank\n1,2,A,2\n1,2,A,3\n",
        "id,price,chosen,available\n1,1,1,0\n1,2,0,0\n2,1,1,1\n2,2,0,1\n",
        "a_price,b_price,response_time\n1,2,1\n1,2,3\n",
        "a_price,b_price,a_available,b_available\n1,2,1,0\n1,2,1,1\n",
    ],
)
def test_a_name_alone_gives_a_column_no_role(file, prices, content):
    chosen = 0 if "chosen" in content else None
    found = [(c.options, c.chosen, c.ranking) for c in read_choices(file(content), prices)]
    assert found == [(PAIR, chosen, None)] * 2


def test_a_misspelt_column_is_shown_its_likeliest_match_first(file, prices):
    table = file(",".join(f"q{n}" for n in range(30)) + ",reason\n" + "1," * 30 + "x\n")
    with pytest.raises(InputError, match="it has 'reason', "):
        read_choices(table, prices, ReadOptions(text_column="reasn"))
