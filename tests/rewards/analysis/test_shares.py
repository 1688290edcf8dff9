import numpy as np
import pandas
import pytest

import pragpref
from benchmarks.shares import TARGET_POINTS, chances, true_shares
from pragpref import Choice, InputError
from pragpref.files.resources import DATA
from pragpref.rewards.analysis.frames import curves


def test_shares_are_within_two_points_of_the_true_ones(kettles, market):
    frame = pragpref.simulate(kettles.model, market, by="camp")
    assert frame["option"][:4].to_list() == ["Ours", "Leader", "Budget", "none"]
    truth = true_shares(kettles.people, market)
    assert frame["share"][:4].to_list() == pytest.approx(truth, abs=TARGET_POINTS / 100)
    tastes, loyal, _ = kettles.people
    truth = np.r_[truth, *(chances(tastes[own], market).mean(axis=0) for own in (loyal, ~loyal))]
    assert ((frame["low"].to_numpy() < truth) & (truth < frame["high"].to_numpy())).all()
    assert (frame["high"] - frame["low"]).max() < 0.15


def test_shares_are_the_weighted_mean_of_each_persons_chances(small, market):
    options = [{key: each[key] for key in small.schema.names} for each in market]
    ranked = small.rank(Choice(person=person, options=options) for person in small.people)
    each = np.array([[*ranking.probabilities, ranking.none] for ranking in ranked])
    people = pragpref.simulate(small, market, by="person")
    assert people["Ours", "Leader", "Budget", "none"].to_numpy() == pytest.approx(each)
    mean = np.average(each, axis=0, weights=people["survey_weight"])
    assert pragpref.simulate(small, market)["share"].to_list() == pytest.approx(mean)


def test_a_twin_takes_nothing_from_the_others_under_first_choice(small, market):
    before = pragpref.simulate(small, market, rule="first-choice", none=False)["share"]
    twinned = [*market, market[0] | {"name": "Twin"}]
    after = pragpref.simulate(small, twinned, rule="first-choice", none=False)["share"]
    assert before.sum() == pytest.approx(1)
    assert after.to_list() == pytest.approx([before[0] / 2, *before[1:], before[0] / 2])


def test_a_sweep_is_the_market_at_each_value(small, market, caplog):
    frame = pragpref.simulate(small, market, sweep="Price", values=["$35", 120], option="leader")
    market[1]["price"] = 35
    expected = pragpref.simulate(small, market)["share"].to_list()
    assert frame.filter(value=35)["share"].to_list() == pytest.approx(expected)
    assert frame.filter(option="Leader")["share"].is_sorted(descending=True)
    assert "price reaches $120, and the survey showed only $20 to $80" in caplog.text


@pytest.mark.parametrize(
    ("feature", "levels"),
    [
        ("price", [20, 35, 50, 65, 80]),
        ("quiet", [False, True]),
        ("brand", ["acme", "bolt", "core"]),
    ],
)
def test_any_kind_of_feature_sweeps_and_plots(small, market, tmp_path, feature, levels):
    market[0]["name"] = r"_$\oops$"
    frame = pragpref.simulate(small, market, sweep=feature, by="camp", plot="sweep.svg")
    assert frame["value"].unique(maintain_order=True).to_list() == levels
    assert market[0]["name"] in (tmp_path / "sweep.svg").read_text()


def test_a_crowded_sweep_keeps_the_varied_option_and_the_largest(small, market):
    crowd = [market[0] | {"name": f"at {price}", "price": price} for price in range(80, 20, -5)]
    drawn = curves(pragpref.simulate(small, crowd, sweep="litres", option="at 75"))
    assert list(drawn) == [f"at {n}" for n in (75, 50, 45, 40, 35, 30, 25)]


def test_an_exclusive_group_sweeps_as_a_category():
    schema = pragpref.load_schema("flights")
    [(group, members)] = schema.exclusive.items()
    flight = dict.fromkeys(schema.names, 0)
    options = [flight | {member: True} for member in members]
    model = pragpref.fit([{"options": options, "chosen": 1}] * 5, schema)
    frame = pragpref.simulate(model, options[2:], sweep=group).filter(option="option 1")
    assert frame.sort("share")["value"][-1] == members[1]


def test_pandas_in_gives_pandas_out_and_a_report(tmp_path):
    model = pragpref.fit(DATA / "examples/laptop-choices.jsonl", DATA / "examples/laptops.yaml")
    frame = pragpref.simulate(model, pandas.DataFrame(model.answers["student"][0].options))
    assert isinstance(frame, pandas.DataFrame)
    pragpref.write_report(model, "r.html", shares=frame)
    assert f"{frame['share'][0]:.1%}" in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize(
    ("change", "arguments", "cause"),
    [
        ({"name": "Leader"}, {}, "2 options are named 'Leader'"),
        ({"name": "None"}, {}, 'adds "none" by itself'),
        ({"brand": "zed"}, {}, "row 1: brand is 'zed', not one of"),
        ({}, {"sweep": "colour"}, "no feature 'colour'"),
        ({}, {"sweep": "price", "option": "x"}, "there are 'Ours', 'Leader', 'Budget'"),
        ({}, {"sweep": "price", "values": ["dear"]}, "in the sweep, price is 'dear'"),
        ({}, {"sweep": "price", "values": range(10**4)}, "1 to 3,333 values"),
        ({}, {"plot": "a.png"}, "need a feature to sweep"),
        ({}, {"sweep": "price", "plot": "a.gif"}, "ends in .png"),
    ],
)
def test_a_bad_market_names_its_cause(small, market, change, arguments, cause):
    market[0] |= change
    with pytest.raises(InputError, match=cause):
        pragpref.simulate(small, market, **arguments)


def test_options_may_be_written_in_display_units_or_in_the_datas(caplog):
    shown = {"range": [0, 1], "type": "number"}
    features = [
        {"name": "price", "display_range": [0, 100], "unit": "USD", **shown},
        {"name": "stops", "display_range": [0, 4], **shown},
    ]
    pair = [{"price": 0.2, "stops": 0.5}, {"price": 0.6, "stops": 0.25}]
    model = pragpref.fit([{"options": pair, "chosen": 0}] * 3, {"features": features})
    spoken = [{"price": "$20", "stops": 2}, {"price": "$60", "stops": 1}]
    assert pragpref.simulate(model, spoken).equals(pragpref.simulate(model, pair))
    assert not caplog.records
    sweeps = [
        pragpref.simulate(model, options, sweep="price", values=values)
        for options, values in [(spoken, [1, 80]), (pair, [0.01, 0.8]), (pair, ["$1", "$80"])]
    ]
    assert sweeps[0]["value"].to_list() == [1, 1, 80, 80]
    assert all(each.equals(sweeps[0]) for each in sweeps)
    assert "price reaches $1 and $80, and the survey showed only $20 to $60" in caplog.text
