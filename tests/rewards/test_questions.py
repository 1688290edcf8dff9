from functools import partial
from itertools import combinations

import numpy as np
import pytest
from scipy.special import entr, expit

from benchmarks.simulated import numeric_schema
from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.core.schema import Schema
from pragpref.files.schemas import load_schema
from pragpref.files.surveys.choices import check_choice
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.questions import information_gain, next_question
from pragpref.rewards.random_options import (
    every_option,
    option_key,
    random_options,
    random_question,
)

CORNERS = [{"f0": x, "f1": y} for x in (0.0, 1.0) for y in (0.0, 1.0)]


@pytest.mark.parametrize(("mean", "deviation"), [(0, 0), (0, 1), (0, 10), (2, 3), (-6, 2)])
def test_information_gain_agrees_with_sampling(mean, deviation):
    chances = expit(np.random.default_rng(0).normal(mean, deviation, 100_000))
    entropies = [entr(p) + entr(1 - p) for p in (chances.mean(), chances)]
    gain = information_gain(np.array([mean], float), np.array([deviation**2], float))
    assert gain == pytest.approx(entropies[0] - entropies[1].mean(), abs=0.025)


def test_the_next_question_is_about_what_is_unknown():
    known = Choice(person="p", options=[CORNERS[2], CORNERS[0]], chosen=0)
    first, second = next_question(fit_model([known] * 10, numeric_schema(2)), "p", CORNERS)
    assert first["f0"] == second["f0"]
    assert first["f1"] != second["f1"]


@pytest.mark.parametrize("seed", range(3))
def test_made_up_options_are_possible_and_read_well(seed):
    flights = load_schema("flights")
    for pair in (
        next_question(fit_model([], flights), seed=seed),
        random_question(flights, seed=seed),
    ):
        check_choice({"options": pair}, flights)
        assert pair[0] != pair[1]
        assert all(option["number_of_stops"] * 4 % 1 == 0 for option in pair)


def test_a_question_needs_something_to_ask_about():
    with pytest.raises(InputError, match="two different options"):
        random_question(numeric_schema(2), CORNERS[:1] * 3)
    with pytest.raises(InputError, match="size needs a `range`"):
        random_question(Schema(features=[{"name": "size", "type": "number"}]))


@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.parametrize("chosen", [False, True])
def test_no_question_comes_twice_while_another_is_left(size, chosen):
    schema, options = numeric_schema(2), [*CORNERS, {"f0": 0.5, "f1": 0.5}]
    ask = partial(next_question, fit_model([], schema), "p") if chosen else None
    ask, asked = ask or partial(random_question, schema), []
    for seed in range(11):
        asked.append(ask(options, seed, size=size, asked=asked))
    distinct = [frozenset(map(option_key, each)) for each in asked]
    assert set(map(len, distinct)) == {size}
    assert len(set(distinct[:10])) == 10


@pytest.mark.parametrize("seed", range(5))
def test_ruling_pairs_out_never_loses_the_best(seed):
    flights = load_schema("flights")
    pool = random_options(flights, 60, seed)
    answers = [Choice(person="p", options=pool[n : n + 2], chosen=0) for n in range(3 * seed)]
    model = fit_model(answers, flights)

    def gains(pairs):
        first, second = (model.encoding.rows(side) for side in zip(*pairs, strict=True))
        belief = model.posterior("p")
        variances = np.var(belief.samples @ (first - second).T, axis=0)
        return information_gain((first - second) @ belief.mean, variances)

    best = gains(combinations(pool, 2)).max()
    assert gains([next_question(model, "p", pool)])[0] == pytest.approx(best)


def test_few_possible_options_are_listed_whole():
    features = [{"name": name, "type": "boolean"} for name in ("red", "blue", "big")]
    schema = Schema(features=features, exclusive={"colour": ["red", "blue"]})
    drawn = set(map(option_key, random_options(schema, 100)))
    assert set(map(option_key, every_option(schema, 4))) == drawn
    assert every_option(schema, 3) is None
