import pytest

from pragpref.core.schema import Feature
from pragpref.core.units import with_unit
from pragpref.files.tables.numbers import NumberReader


def read(cell, others=(), decimal=None, semicolons=False, **feature):
    reader = NumberReader(decimal, [cell, *others], semicolons=semicolons)
    return reader.read(Feature(name="x", type="number", **feature), cell)


@pytest.mark.parametrize(
    ("cell", "context", "number"),
    [
        ("$1,200", {}, 1200),
        ("$1,200", {"others": ["1,5"], "semicolons": True}, 1200),
        ("-$1,200.50", {}, -1200.5),
        ("$3.499", {}, 3.499),
        ("1.200 €", {}, 1200),
        ("1,799 €", {"others": ["1,75 €"]}, 1.799),
        ("1\u202f234,5", {}, 1234.5),
        ("1'234.5", {}, 1234.5),
        ("(12)", {}, -12),
        ("−1,5E3", {}, -1500),
        ("1,200", {}, 1200),
        ("1.200", {}, 1.2),
        ("1.200 ", {"others": ["2,5"]}, 1200),
        ("1,200", {"others": ["2,5"]}, 1.2),
        ("1,200", {"semicolons": True, "decimal": "comma"}, 1.2),
        (1.234, {"decimal": "comma"}, 1.234),
        ("3 h", {"unit": "hours"}, 3),
        ("85%", {}, 85),
        ("85%", {"range": (0, 1)}, 0.85),
    ],
)
def test_written_numbers(cell, context, number):
    assert read(cell, **context) == number


@pytest.mark.parametrize(
    ("cell", "context", "message"),
    [
        ("1.200", {"semicolons": True}, "1.2 or 1200; give --decimal"),
        ("1,200", {"others": ["2,5", "2.5"]}, "give --decimal"),
        ("90 min", {"unit": "hours"}, "not a number in hours"),
        ("€5", {"unit": "USD"}, "not a number in USD"),
        ("1.2k", {}, "no `unit`"),
        ("1,2,3", {}, "not a number"),
        ("3-4", {}, "not a number"),
        (True, {}, "not a number"),
        ("inf", {}, "not a usable number"),
        (10**400, {}, "not a usable number"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_doubtful_numbers_are_refused(cell, context, message):
    with pytest.raises(ValueError, match=message):
        read(cell, **context)


def test_currencies_must_not_mix():
    reader, price = NumberReader(), Feature(name="price", type="number")
    assert reader.read(price, "$5") == 5
    with pytest.raises(ValueError, match="another unit"):
        reader.read(price, "5 €")


def test_one_of_a_unit_is_singular():
    units = {"people": "person", "inches": "inch", "batteries": "battery", "lbs": "lbs"}
    assert [with_unit("1", unit) for unit in units] == [f"1 {one}" for one in units.values()]
