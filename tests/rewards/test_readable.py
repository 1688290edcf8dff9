import numpy as np
import pytest

from benchmarks.simulated import numeric_schema, simulate
from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.core.parse import Mention
from pragpref.core.schema import Schema
from pragpref.files.schemas import load_schema
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.prices import describe_tradeoffs
from pragpref.rewards.readable import describe_weights, quotes, step_of
from pragpref.rewards.samples import PosteriorSamples

FLIGHTS = fit_model([], load_schema("flights")).encoding
# arrival, four airlines, longest stop, stops, price
MEAN = np.array([0, 2, 1, 1, 0, 0, -7.6, -5.0])


def belief(deviation):
    samples = np.random.default_rng(1).normal(MEAN, deviation, (50_000, 8))
    return PosteriorSamples(MEAN, samples, log_scale_variance=0)


def stops(tradeoffs):
    return next(each for each in tradeoffs if each.feature == "number_of_stops")


def test_weights_are_in_display_units_with_their_quotes():
    mentions = [Mention(feature="price", stance="less", quote=q) for q in ("low", "cheap", "cheap")]
    answer = Choice(options=[{}, {}], mentions=mentions)
    weights = describe_weights(belief(1), FLIGHTS, quotes([answer]))
    price = weights[-1]
    assert (price.weight, price.low, price.high) == pytest.approx(
        (-0.05, -0.0664, -0.0336), abs=5e-4
    )
    assert (price.unit, price.quotes) == ("USD", ["cheap", "low"])
    assert [airline.weight for airline in weights[1:5]] == [1, 0, 0, -1]


def test_a_stop_has_a_price():
    assert stops(describe_tradeoffs(PosteriorSamples.point(MEAN), FLIGHTS, None)).text == (
        "number of stops down by 1 stop is worth $38"
    )


def test_the_interval_of_a_ratio_agrees_with_sampling():
    tradeoff = stops(describe_tradeoffs(belief(1), FLIGHTS, None))
    draws = np.random.default_rng(0).normal(MEAN[-2:], size=(100_000, 2))
    expected = np.quantile(25 * draws[:, 0] / draws[:, 1], [0.05, 0.95])
    assert (tradeoff.low, tradeoff.high) == pytest.approx(expected, rel=0.01)


def test_nothing_is_priced_in_what_may_not_matter():
    tradeoff = stops(describe_tradeoffs(belief(4), FLIGHTS, None))
    assert (tradeoff.worth, tradeoff.low, tradeoff.high) == (None, None, None)
    assert "no clear price" in tradeoff.text


def test_any_number_can_be_the_currency():
    price = describe_tradeoffs(PosteriorSamples.point(MEAN), FLIGHTS, "Number of stops")[-1]
    assert price.worth == pytest.approx(10 / 38)
    with pytest.raises(InputError, match="number feature"):
        describe_tradeoffs(PosteriorSamples.point(MEAN), FLIGHTS, "delta")


def test_a_step_is_small_enough_to_picture_where_choices_turn_on_a_sliver_of_the_range():
    price = describe_weights(PosteriorSamples.point(MEAN), FLIGHTS)[-1]
    assert step_of(price) == 10
    assert step_of(price.model_copy(update={"span": 4e6})) == 100


def test_a_wider_range_does_not_make_a_number_the_currency():
    choices = simulate(np.array([[8.0, 3.0]]), 200)
    first, second = numeric_schema(2).features
    schema = Schema(features=[first, second.model_copy(update={"range": (0, 500)})])
    assert [each.against for each in fit_model(choices, schema).tradeoffs()] == ["f0"]
