import json

import pytest

from pragpref.core.errors import InputError
from pragpref.core.limits import MAX_FEATURES, MAX_SCHEMA_BYTES
from pragpref.files.schemas import dump_schema, load_schema

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
MANY = {"features": [{"name": f"f{n}", "type": "number"} for n in range(MAX_FEATURES + 1)]}


@pytest.mark.parametrize("name", ["flights", "mushrooms"])
def test_a_dumped_schema_loads_again(file, name):
    schema = load_schema(name)
    assert load_schema(file(dump_schema(schema), "s.yaml")) == schema


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_values_stay_as_written(file, encoding):
    text = "features:\n- {name: on, type: category, values: [no, 007, 1.10, café], unit: }\n"
    schema = load_schema(file(text, "s.yaml", encoding))
    assert schema.by_name["on"].values == ("no", "007", "1.10", "café")


def test_the_picture_is_found_beside_the_schema(file, tmp_path):
    (tmp_path / "sub").mkdir()
    path = file("picture: p.svg.j2\nfeatures: [{name: x, type: number}]", "sub/s.yaml")
    assert load_schema(path).picture == str(tmp_path / "sub" / "p.svg.j2")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("s.yaml", "", "a mapping with a list of `features`"),
        ("s.yaml", "name: a\nname: b", "row 2: .*'name' is given twice"),
        ("s.yaml", "name: a\n  b: c", "row 2: this is not valid YAML"),
        ("s.yaml", "name: !!python/name:os.system", "no YAML tags"),
        ("s.yaml", "features: [{name: x, type: text}]", "features.0.type: .*'number'"),
        ("s.yaml", BOMB, "aliases written out"),
        ("s.yaml", "features: &f [*f]", "aliases written out"),
        ("s.yaml", "#" * (MAX_SCHEMA_BYTES + 1), "limited to"),
        ("s.yaml", "[" * 50 + "]" * 50, "nested deeper"),
        ("s.yaml", "[" * 100_000, "nest"),
        ("s.json", "[" * 100_000, "nested deeper"),
        ("s.json", "{\n,", "row 2: this is not valid JSON"),
        ("s.json", json.dumps(MANY), f"has {MAX_FEATURES + 1}; the limit is {MAX_FEATURES}"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_schemas(file, name, content, message):
    with pytest.raises(InputError, match=message):
        load_schema(file(content, name))


def test_an_unknown_name_lists_the_built_in_ones():
    with pytest.raises(InputError, match="flights or mushrooms"):
        load_schema("flight")
