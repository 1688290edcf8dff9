from itertools import product
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from pragpref import InputError, Schema, load_schema
from pragpref.service.study.cards import Picture, card_lines
from pragpref.service.study.languages import Languages


def facts(options, schema, language="en"):
    return card_lines(options, schema, Languages().get(language))


@pytest.mark.parametrize(
    ("feature", "value", "shown"),
    [
        ({"unit": "USD", "range": [0, 1], "display_range": [0, 100]}, 0.57, "$57"),
        ({"unit": "USD"}, -1299.5, "-$1,299.50"),
        ({"unit": "USD"}, 0.004, "$0.004"),
        ({"unit": "hours"}, 1.0, "1 hour"),
        ({"unit": "hours"}, 0.0, "0 hours"),
        ({"unit": "kg"}, 1.25, "1.25 kg"),
        ({}, 2020.0, "2020"),
        ({}, 120_000.0, "120,000"),
        ({"type": "boolean"}, False, "no"),
    ],
)
def test_values_are_in_real_units(feature, value, shown):
    schema = Schema(features=[{"name": "x", "type": "number"} | feature])
    assert facts([{"x": value}], schema)[0].values == [shown]


@pytest.mark.parametrize(
    ("unit", "values", "shown"),
    [
        ("USD", [450, 1299.5], ["$450.00", "$1,299.50"]),
        ("USD", [450, 1299], ["$450", "$1,299"]),
        ("EUR per litre", [1.5, 1.459], ["€1.500 per litre", "€1.459 per litre"]),
        ("kg", [2, 1.25], ["2 kg", "1.25 kg"]),
        (None, [9_000, 12_000], ["9,000", "12,000"]),
        (None, [0.99991, 0.99999, 0.5], ["0.9999", "1", "0.5"]),
        (None, [0.00002, -1e-17], ["0.00002", "0"]),
    ],
)
def test_a_line_is_written_alike_and_tells_its_options_apart(unit, values, shown):
    schema = Schema(features=[{"name": "x", "type": "number", "unit": unit}])
    assert facts([{"x": value} for value in values], schema)[0].values == shown


@pytest.mark.parametrize(
    ("language", "unit", "shown"),
    [
        ("de", "EUR", "1.199,50 €"),
        ("de", "EUR pro Monat", "1.199,50 € pro Monat"),
        ("de", "kg", "1.199,5 kg"),
        ("de-AT", "euros", "€ 1.199,50"),
        ("fr", "EUR", "1 199,50 €"),
        ("es", "$", "1.199,50 $"),
        ("zh", "CNY", "¥1,199.50"),
        ("en", "CHF", "CHF 1,199.50"),
    ],
)
def test_numbers_and_money_are_written_as_the_language_does(language, unit, shown):
    schema = Schema(features=[{"name": "x", "type": "number", "unit": unit}])
    assert facts([{"x": 1199.5}], schema, language)[0].values[0].split() == shown.split()


def test_an_exclusive_group_is_one_line():
    schema = load_schema("flights")
    blank = dict.fromkeys(schema.names, False)
    line = facts([blank | {"delta": True}, blank | {"jetblue": True}], schema)[1]
    assert line.label == "airline"
    assert line.values == line.differing == ["delta", "jetblue"]


def svg(picture, option):
    return unquote(picture.draw(option).partition(",")[2])


def test_every_mushroom_has_a_picture_of_its_own():
    schema = load_schema("mushrooms")
    picture = Picture(schema.picture)
    every = product(*(feature.values for feature in schema.features))
    drawn = {svg(picture, dict(zip(schema.names, values, strict=True))) for values in every}
    assert len(drawn) == 3**6
    assert {ElementTree.fromstring(each).tag for each in drawn} == {
        "{http://www.w3.org/2000/svg}svg"
    }


def test_a_picture_escapes_its_values(tmp_path):
    (tmp_path / "p.j2").write_text("<svg>{{ option.x }}</svg>")
    assert ElementTree.fromstring(svg(Picture("p.j2"), {"x": "<b>&"})).text == "<b>&"


@pytest.mark.parametrize(
    "template",
    ["{{ option.__class__.__mro__ }}", "{{ option.y }}", "{% if %}", "{% include 'p.j2' %}"],
)
def test_an_unsafe_or_broken_picture_is_refused(tmp_path, template):
    (tmp_path / "p.j2").write_text(template)
    with pytest.raises(InputError, match=r"p\.j2: bad picture template"):
        Picture("p.j2").draw({"x": 1.0})
