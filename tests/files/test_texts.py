import pytest

from pragpref.core.errors import InputError
from pragpref.files.options import ReadOptions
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
