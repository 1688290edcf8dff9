import pandas
import polars
import pytest

import pragpref
from pragpref.files.resources import DATA

SCHEMA = DATA / "examples/laptops.yaml"
CHOICES = DATA / "examples/laptop-choices.jsonl"


def test_every_public_name_exists_and_is_documented():
    manual = (DATA.parent / "docs/python.md").read_text()
    for name in pragpref.__all__:
        assert getattr(pragpref, name).__doc__
        assert f"`{name}" in manual


@pytest.mark.parametrize("library", [pandas, polars])
def test_a_dataframe_comes_back_as_one(library):
    frame = library.DataFrame({"age": [30, 41], "text": ["cheap", None]})
    parsed = pragpref.parse_table(frame, pragpref.Parser("flights"))
    assert isinstance(parsed, library.DataFrame)
    assert list(parsed["age"]) == [30, 41]
    assert [list(mask)[-1] for mask in parsed["mask"]] == [1, 0]


def test_a_dataframe_of_choices_fits_as_its_file_does():
    frame = pandas.read_json(CHOICES, lines=True, precise_float=True)
    from_frame, from_file = pragpref.fit(frame, SCHEMA), pragpref.fit(CHOICES, SCHEMA)
    assert pragpref.rank(from_frame, frame) == pragpref.rank(from_file, CHOICES)


def test_a_given_mask_is_used_as_it_is():
    [choice, *_] = pragpref.read_choices(CHOICES, pragpref.load_schema(SCHEMA))
    given = choice.model_copy(update={"mask": [1, 1, 1, 1, 1, 0]})
    assert len(pragpref.augment([given], SCHEMA)) == 2
    assert len(pragpref.augment([choice], SCHEMA)) == 32


def test_one_more_answer_is_checked_parsed_and_moves_only_its_person():
    model = pragpref.fit(CHOICES, SCHEMA)
    options = pragpref.read_choices(CHOICES, SCHEMA)[0].options
    answer = {"person": "student", "options": options, "reason": "I really need lots of RAM"}
    updated = pragpref.update(model, [answer])
    assert updated.weights("student")[3].weight > model.weights("student")[3].weight + 0.01
    assert updated.weights("designer") == model.weights("designer")
    with pytest.raises(pragpref.InputError, match="battery is missing"):
        pragpref.update(model, [{"options": [{"price": 1}, {"price": 2}]}])


def test_a_parser_for_another_schema_is_refused():
    with pytest.raises(pragpref.InputError, match="flights"):
        pragpref.fit(CHOICES, SCHEMA, parser=pragpref.Parser("flights"))
