"""Weights, importance and willingness to pay, against people whose tastes are known."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pragpref
from benchmarks.simulated import numeric_schema, simulate
from pragpref import Choice, InputError, RewardModel, Schema
from pragpref.core.units import amount, with_unit
from pragpref.rewards.analysis.segments import segments
from pragpref.rewards.design import Design
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.paper.learner import PaperLearner
from pragpref.rewards.settings import FitSettings

FORMAT_1 = Path(__file__).parents[1] / "model-format-1-reasons.json"


def known_model(schema, options, vectors, facts=None):
    """People with exactly these coefficients, who were all shown these options."""
    answers = {
        str(n): [Choice(options=options, person=str(n), facts=facts and facts[n])]
        for n in range(len(vectors))
    }
    design = Design.measured(Encoding.of(schema, options), answers["0"])
    vectors = dict(zip(answers, np.array(vectors, dtype=float), strict=True))
    return RewardModel(PaperLearner(design, FitSettings(method="rlhf")), answers, vectors)


def test_weights_hold_the_truth_in_users_units_and_agree_with_the_model(kettles):
    tastes, _, survey_weights = kettles.people
    frame = pragpref.weights(kettles.model, base={"Brand": "CORE"})
    truth = np.c_[tastes[:, :3], tastes[:, 3:5] - tastes[:, [5]]]
    mean = np.average(truth, axis=0, weights=survey_weights)
    # One in ten 90% intervals should miss, so five weights are held to three standard errors.
    weight, low, high = frame[:5, ["weight", "low", "high"]].to_numpy().T
    assert (abs(weight - mean) < 3 * (high - low) / 3.29).all()
    assert weight == pytest.approx(mean, rel=0.25)
    spread = np.sqrt(np.average((truth - mean) ** 2, axis=0, weights=survey_weights))
    assert frame["sd"][:5].to_list() == pytest.approx(spread, rel=0.3)
    assert frame.row(5)[:7] == ("brand", "core", "core", None, 0, 0, 0)
    price = kettles.model.weights()[0]
    assert frame.row(0)[3:7] == pytest.approx(("USD", price.weight, price.low, price.high))


def test_segments_differ_as_their_people_do(kettles):
    frame = pragpref.willingness_to_pay(kettles.model, by="camp", base={"brand": "bolt"})
    tastes, loyal, _ = kettles.people
    for name, own in [("loyal", tastes[loyal]), ("other", tastes[~loyal])]:
        row = frame.filter(segment=name, value="acme").row(0, named=True)
        assert row["people"] == len(own)
        assert row["low"] < (own[:, 3] - own[:, 4]).mean() / -own[:, 0].mean() < row["high"]
        assert row["high"] - row["low"] < 15


def test_a_row_per_person_has_their_facts_and_their_own_weights(small):
    frame = pragpref.weights(small, by="person")
    assert frame["person"].to_list() == small.people
    row, own = frame.row(7, named=True), small.weights("p7")[0]
    assert (row["camp"], row["survey_weight"]) == (
        small.facts("p7")["camp"],
        small.survey_weight("p7"),
    )
    assert (row["price"], row["price_low"]) == pytest.approx((own.weight, own.low), rel=1e-2)


def test_importance_is_close_to_the_true_one(kettles):
    tastes, _, survey_weights = kettles.people
    ranges = np.c_[abs(tastes[:, :3]) * [60, 1, 1], np.ptp(tastes[:, 3:6], axis=1)]
    truth = np.average(ranges / ranges.sum(axis=1, keepdims=True), axis=0, weights=survey_weights)
    assert pragpref.importance(kettles.model)["importance"].to_list() == pytest.approx(
        truth, abs=0.03
    )


def test_importance_counts_shown_levels_curves_groups_and_features_that_divide_people():
    schema = Schema(
        features=[
            {"name": "size", "type": "number", "range": [0, 10]},
            {"name": "sugar", "type": "number", "shape": "ideal-point"},
            {"name": "colour", "type": "category", "values": ["red", "blue", "never"]},
            {"name": "tea", "type": "boolean"},
            {"name": "coffee", "type": "boolean"},
        ],
        exclusive={"drink": ["tea", "coffee"]},
    )
    options = [
        {"size": 0, "sugar": 0, "colour": "red", "tea": True, "coffee": False},
        {"size": 5, "sugar": 4, "colour": "blue", "tea": False, "coffee": True},
    ]
    model = known_model(schema, options, [[s * 2, 0, 0, 3, 99, 1, -3, -8] for s in (1, -1)])
    frame = pragpref.importance(model)
    assert frame["feature"].to_list() == ["size", "sugar", "colour", "drink"]
    assert frame["importance"].to_list() == pytest.approx([0.1, 0.2, 0.3, 0.4])
    shifted = known_model(schema, options, [[0, 4, 0, 0, 0, 0, 0, -8]])
    assert pragpref.weights(shifted).filter(feature="sugar")["ideal"].item() == pytest.approx(3)


def test_people_who_hardly_mind_the_price_leave_willingness_to_pay_sane(caplog):
    options = [{"f0": 0, "f1": 0}, {"f0": 1, "f1": 1}]
    model = known_model(numeric_schema(2), options, [[-2, 4]] * 8 + [[-1e-9, 4], [0.5, 4]])
    row = pragpref.willingness_to_pay(model, "f0").row(0, named=True)
    assert (row["wtp"], row["median"]) == pytest.approx((4 / 1.55, 2))
    assert (
        pragpref.willingness_to_pay(model, "f0", by="person")["f1"].to_list()
        == [2] * 8 + [None] * 2
    )
    assert "blank for 2 of 10 people" in caplog.text


def test_nothing_is_priced_in_a_number_that_nobody_minds(caplog):
    model = pragpref.fit(simulate(np.tile([0.0, 4.0], (20, 1)), 5, seed=1), numeric_schema(2))
    assert (
        pragpref.willingness_to_pay(model, "f0").select("wtp", "low", "median").row(0)
        == (None,) * 3
    )
    assert "may be zero" in caplog.text


@given(st.lists(st.none() | st.integers(0, 40), min_size=1, max_size=60).filter(any))
def test_a_numbers_segments_hold_everyone_once(ages):
    schema = numeric_schema(1).model_copy(
        update={"facts": (pragpref.Feature(name="age", type="number"),)}
    )
    facts = [None if age is None else {"age": age} for age in ages]
    model = known_model(schema, [{"f0": 0}, {"f0": 1}], [[1]] * len(ages), facts)
    _, *groups = segments(model, "age")
    assert sorted(person for group in groups for person in group.model.people) == sorted(
        model.people
    )
    assert len(groups) <= 11
    for name, own in groups:
        found = {ages[int(person)] for person in own.people}
        ends = dict.fromkeys([min(found), max(found)]) if None not in found else ["unknown"]
        assert name == " to ".join(map(str, ends))


def test_format_1_and_the_papers_methods_give_every_table():
    old = RewardModel.load(FORMAT_1)
    answers = [choice for own in old.answers.values() for choice in own]
    for model, intervals in [
        (FORMAT_1, True),
        (pragpref.fit(answers, old.schema, method="rlhf"), False),
    ]:
        assert pragpref.importance(model)["importance"].sum() == pytest.approx(1)
        assert bool(pragpref.weights(model)["low"].count()) == intervals
        assert pragpref.willingness_to_pay(model, by="person")["person"].to_list() == old.people
        assert pragpref.weights(model, pooled=True)["log_likelihood"][0] <= 0
        shares = pragpref.simulate(model, answers[0].options)
        assert (shares["share"].sum(), bool(shares["low"].count())) == (pytest.approx(1), intervals)


def test_survey_weights_count_as_copies_of_people_in_the_pooled_logit(small):
    def reweighted(weights):
        answers = {
            person: [choice.model_copy(update={"weight": weight}) for choice in own]
            for (person, own), weight in zip(small.answers.items(), weights, strict=True)
        }
        return replace(small, answers=answers)

    half = pragpref.weights(reweighted([7.0] * 15 + [0.0] * 15), pooled=True)
    alone = pragpref.weights(reweighted([1.0] * 30).only(*small.people[:15]), pooled=True)
    columns = pl.col("weight", "standard_error")
    assert half[:6].select(columns).to_numpy() == pytest.approx(
        alone[:6].select(columns).to_numpy(), rel=1e-2
    )


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda m: pragpref.weights(m, by="price"), "can be split by 'person', 'camp'"),
        (lambda m: pragpref.weights(m, base={"brand": "x"}), "it has 'acme', 'bolt', 'core'"),
        (lambda m: pragpref.weights(m, base={"price": "1"}), "only a category"),
        (lambda m: pragpref.weights(m, by="person", pooled=True), "not by person"),
        (lambda m: pragpref.willingness_to_pay(m, "brand"), "has 'price', 'litres'"),
        (lambda m: pragpref.importance(m.only()), "no answers"),
    ],
)
def test_a_bad_argument_says_what_would_do(small, call, cause):
    with pytest.raises(InputError, match=cause):
        call(small)


def test_money_is_written_one_way():
    numbers = 1234.5, 12.3, -0.5, 5, 0.0123, -0.0, 99.999
    assert [amount(n, "USD") for n in numbers] == [
        "$1,234",
        "$12.30",
        "-$0.50",
        "$5",
        "$0.0123",
        "$0",
        "$100",
    ]
    assert [with_unit("+2.5", "EUR/month"), amount(1, "hours")] == ["+€2.50/month", "1 hour"]


def test_fits_tradeoffs_are_the_tables_prices_with_the_same_intervals(small):
    table = pragpref.willingness_to_pay(small, base={"brand": "core"})
    prices = {(row["feature"], row["value"]): row for row in table.to_dicts()}
    tradeoffs = {(each.feature, each.value): each for each in small.tradeoffs()}
    assert tradeoffs["brand", "acme"].change == "brand: acme instead of core"
    assert ("brand", "core") not in tradeoffs
    for key in [("quiet", None), ("brand", "acme"), ("brand", "bolt")]:
        found = tradeoffs[key].worth, tradeoffs[key].low, tradeoffs[key].high
        assert found == pytest.approx([prices[key][name] for name in ("wtp", "low", "high")])


def test_a_list_of_items_gets_scores_that_add_up_to_100():
    schema = pragpref.Schema(features=[{"name": "item", "type": "category", "values": [*"abc"]}])
    model = known_model(schema, [{"item": each} for each in "abc"], [np.log([4, 1, 0.25])] * 2)
    table = pragpref.importance(model)
    assert table["value"].to_list() == [*"abc"]
    chances = np.array([4 / 6, 1 / 3, 0.25 / 2.25])
    assert table["score"].to_numpy() == pytest.approx(100 * chances / chances.sum())
