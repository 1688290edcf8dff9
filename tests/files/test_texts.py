from itertools import count

import pytest

from pragpref.core.errors import InputError
from pragpref.core.query import Query
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.choices import read_choices
from pragpref.files.texts import read_texts


def texts(source, **options):
    return [(row.id, row.text) for row in read_texts(source, ReadOptions(**options))]


def test_every_row_has_an_id_and_a_text(file):
    lines = ['{"id": "a"}', '{"text": null}', "", '{"id": 0, "text": 42}', '{"text": "\\ud83d!"}']
    expected = [("a", ""), ("2", ""), ("0", "42"), ("4", "\ufffd!")]
    assert texts(file("\n".join(lines), "in.jsonl")) == expected


def test_strings_are_texts():
    assert texts(["cheap", ""]) == [("1", "cheap"), ("2", "")]


def test_other_columns_are_kept(file):
    (row,) = read_texts(file("ID,Team,Why did you pick it?,Comments\n007,red,cheap,bye\n"))
    assert (row.id, row.text, row.columns["Team"]) == ("007", "cheap", "red")


def test_a_choice_gives_its_reason():
    assert texts([{"options": [], "text": "A or B?", "reason": "cheap"}]) == [("1", "cheap")]


def test_an_unknown_column_needs_its_flag(file):
    path = file("key,Q7\nk,cheap\n")
    with pytest.raises(InputError, match="'key', 'Q7' with --text-column"):
        texts(path)
    assert texts(path, text_column="q7", id_column="Key") == [("k", "cheap")]


def test_a_lone_column_holds_the_texts(file, caplog):
    assert texts(file("Q7\ncheap\n")) == [("1", "cheap")]
    assert "'Q7' is read as a header" in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        '{"options": [{"Price": "1.200"}, {"Price": "2,5"}], "chosen": 1, "reason": "B"}\n',
        "a_price;b_price;chosen;reason\n1.200;2,5;2;B\n",
        "id;price;chosen;reason\n7;1.200;0;\n7;2,5;1;B\n",
    ],
)
def test_a_choice_gives_one_query_in_every_layout(file, prices, content):
    path = file(content, "in.jsonl" if content.startswith("{") else "in.csv")
    rows = list(read_texts(path, schema=prices))
    assert len(rows) == len(texts(path))
    assert rows[-1].query == Query("B", [{"price": 1200}, {"price": 2.5}], 1)
    assert rows[-1].query == Query.of(read_choices(path, prices)[0])


def test_options_that_do_not_fit_are_left_out_with_one_warning(file, prices, caplog):
    path = file("a_price,b_price,chosen,reason\n1,2,A,x\n1,?,A,y\n1,2,Z,z\n")
    rows = list(read_texts(path, schema=prices))
    assert [(row.text, len(row.options), row.chosen) for row in rows] == [
        ("x", 2, 0),
        ("y", 0, None),
        ("z", 0, None),
    ]
    assert len(caplog.records) == 1
    assert "row 3: option B: price is missing" in caplog.text


def test_endless_choices_stream(prices):
    rows = ({"id": n // 2, "price": n, "chosen": n % 2, "reason": "x"} for n in count())
    assert next(read_texts(rows, schema=prices)).chosen == 1
