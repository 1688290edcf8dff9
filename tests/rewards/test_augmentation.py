from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.core.parse import Mention
from pragpref.core.schema import Schema
from pragpref.rewards.paper.augmentation import DEFAULT_CAP, augment_choices

TRIPS = Schema(
    features=[
        {"name": "price", "type": "number", "range": [0, 9]},
        *({"name": name, "type": "boolean"} for name in ("bus", "rail", "air")),
        {"name": "seat", "type": "category", "values": ["aisle", "middle", "window"]},
    ],
    exclusive={"vehicle": ["bus", "rail", "air"]},
)
BUS = {"price": 1.0, "bus": True, "rail": False, "air": False, "seat": "aisle"}
RAIL = {"price": 2.0, "bus": False, "rail": True, "air": False, "seat": "window"}


def numbers(count):
    return Schema(features=[{"name": f"f{n}", "type": "number"} for n in range(count)])


def choice(*vectors, chosen=0, **fields):
    options = [{f"f{n}": float(x) for n, x in enumerate(vector)} for vector in vectors]
    return Choice(options=options, chosen=chosen, **fields)


def wide(width, **fields):
    return choice([0] * width, [1] * width, mask=[1] + [0] * (width - 1), **fields)


def added(row, schema=None, **settings):
    schema = schema or numbers(len(row.options[0]))
    return list(augment_choices([row], schema, **settings))[1:]


def vectors(row):
    return tuple(tuple(option.values()) for option in row.options)


def test_the_papers_two_feature_example():
    row = choice([0, 1], [10, 2], id="7", person="p1", mask=[1, 0], reason="less poison")
    original, swapped = augment_choices([row], numbers(2))
    assert original == row
    assert swapped == choice([0, 2], [10, 1], id="7~1", person="p1", mask=[1, 0], source="7")


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2), st.integers(0, 1)), max_size=6))
def test_every_distinct_swap_is_added_once(features):
    first, second, mask = zip((0, 1, 1), *features, strict=True)
    sides = [
        [(a, b)] if flag else [(a, b), (b, a)]
        for a, b, flag in zip(first, second, mask, strict=True)
    ]
    expected = {tuple(zip(*pairs, strict=True)) for pairs in product(*sides)} - {(first, second)}
    rows = added(choice(first, second, chosen=1, mask=mask))
    assert sorted(map(vectors, rows)) == sorted(expected)
    assert {row.chosen for row in rows} <= {1}


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"reason": "its parse failed"},
        {"mentions": []},
        {"mentions": [Mention(feature="f0", stance="indifferent")]},
        {"mask": [0, 0, 1]},
        {"mask": [0, 0, 1], "chosen": "tie"},
        {"mask": [1, 1, 0]},
        {"mask": [1, 0, 0], "chosen": None},
        {"mask": [1, 0, 0], "source": "earlier"},
    ],
)
def test_rows_that_imply_nothing_pass_through(fields):
    row = choice([0, 0, 5], [1, 1, 5], id="1", **fields)
    assert list(augment_choices([row], numbers(3))) == [row]


def test_mentions_stand_in_for_a_mask_and_a_tie_stays_a_tie():
    (row,) = added(
        choice([0, 0], [1, 1], chosen="tie", mentions=[Mention(feature="f1", stance="less")])
    )
    assert (vectors(row), row.chosen) == (((1, 0), (0, 1)), "tie")


def test_feature_comparisons_follow_their_values():
    rows = added(wide(3, feature_choices={"f0": 0, "f1": 1, "f2": "tie"}))
    assert len(rows) == 3
    for row in rows:
        assert row.options[row.feature_choices["f1"]]["f1"] == 1
        assert (row.feature_choices["f0"], row.feature_choices["f2"]) == (0, "tie")


def test_more_options_become_the_chosen_one_against_each():
    options = [1, 3], [0, 4], [0, 5], [2, 6], [1, 3]
    rows = added(choice(*options, chosen=1, mask=[1, 0], feature_choices={"f0": 2, "f1": 3}))
    assert [(vectors(row), row.chosen, row.feature_choices) for row in rows] == [
        (((0, 3), (1, 4)), 0, {"f0": 0}),
        (((0, 6), (2, 4)), 0, {"f0": 0, "f1": 0}),
    ]


def test_single_swaps_change_one_feature_at_a_time():
    rows = added(wide(4), mode="single-swaps")
    assert [vectors(row)[0] for row in rows] == [(0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)]


def test_any_value_covers_categories_and_the_ends_of_a_range():
    row = Choice(options=[BUS, RAIL], chosen=0, mask=[0, 1, 1, 1, 0], feature_choices={"seat": 1})
    rows = added(row, TRIPS, mode="any-value")
    assert len(set(map(vectors, rows))) == len(rows) == (4 * 3) ** 2 - 1
    assert {row.options[0]["price"] for row in rows} == {0, 1, 2, 9}
    compared = {
        (row.options[0]["seat"], row.options[1]["seat"], row.feature_choices["seat"])
        for row in rows
        if row.feature_choices
    }
    assert compared == {("aisle", "window", 1), ("window", "aisle", 0)}


@pytest.mark.parametrize("mode", ["swaps", "any-value"])
@pytest.mark.parametrize("vehicles", list(product((0, 1), repeat=3)))
def test_possible_only_keeps_exactly_the_possible_pairs(mode, vehicles):
    row = Choice(options=[BUS, RAIL], chosen=0, mask=[1, *vehicles, 0])
    everything = map(vectors, added(row, TRIPS, mode=mode, cap=1000))
    possible = [pair for pair in everything if all(sum(option[1:4]) == 1 for option in pair)]
    kept = added(row, TRIPS, mode=mode, possible_only=True)
    assert sorted(map(vectors, kept)) == sorted(possible)


def test_a_whole_exclusive_group_is_one_single_swap():
    row = Choice(options=[BUS, RAIL], chosen=0, mask=[1, 0, 0, 0, 1])
    (swapped,) = added(row, TRIPS, mode="single-swaps", possible_only=True)
    assert swapped.options[0] == BUS | {"bus": False, "rail": True}


@pytest.mark.parametrize("width", [40, 200])
def test_past_the_cap_the_sample_is_distinct_and_seeded(width):
    sample = [vectors(row) for row in added(wide(width))]
    assert len({*sample, vectors(wide(width))}) == DEFAULT_CAP + 1
    assert sample == [vectors(row) for row in added(wide(width))]
    assert sample != [vectors(row) for row in added(wide(width), seed=1)]


def test_the_sample_is_uniform_over_all_of_a_choices_pairs():
    row = choice([0, 0, 0, 0], [1, 1, 1, 1], [2, 2, 0, 0], mask=[1, 0, 0, 0])
    seen = Counter(vectors(new) for seed in range(800) for new in added(row, cap=2, seed=seed))
    assert len(seen) == 7 + 1
    assert all(160 < count < 240 for count in seen.values())


def test_a_rows_sample_does_not_depend_on_the_other_rows():
    other = choice([5] * 12, [6] * 12, mask=[1] + [0] * 11)
    together = list(augment_choices([other, wide(12)], numbers(12), cap=9))
    assert list(map(vectors, together[-9:])) == list(map(vectors, added(wide(12), cap=9)))


def test_new_ids_never_clash():
    rows = [wide(2, id="a", person="x"), wide(2, id="a", person="y"), wide(2, id="a~1"), wide(2)]
    ids = [row.id for row in augment_choices(rows, numbers(2))]
    assert ids == ["a", "a~2", "a", "a~3", "a~1", "a~1~1", "4", "4~1"]


def test_a_second_pass_changes_nothing():
    once = list(augment_choices([wide(3)], numbers(3)))
    assert list(augment_choices(once, numbers(3))) == once


@pytest.mark.parametrize("settings", [{"mode": "all"}, {"cap": -1}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError):
        added(wide(2), **settings)
