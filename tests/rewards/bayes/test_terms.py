"""Each kind of term and answer, recovered from simulated people."""

import numpy as np
import pytest

from benchmarks.simulated import numeric_schema, simulate
from pragpref.core.choice import Choice
from pragpref.core.schema import Schema
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.model import RewardModel

PEOPLE = 120
X, Y = ({"name": name, "type": "number", "range": [0, 1]} for name in "xy")


def tastes(mean, spread):
    drawn = np.random.default_rng(0).normal(size=(PEOPLE, len(mean)))
    return mean + spread * (drawn - drawn.mean(axis=0)) / drawn.std(axis=0)


def best(_, rewards):
    return {"chosen": int(rewards.argmax())}


def survey(truth, terms=lambda x, y, _: [x, y], answer=best, options=3, tasks=10):
    """Rewards are `truth` times the `terms` of an option's x, y and position, plus Gumbel noise."""
    rng, choices = np.random.default_rng(1), []
    for person, own in enumerate(truth):
        for x, y in rng.random((tasks, 2, options)):
            worth = own @ np.array(terms(x, y, np.arange(options)), dtype=float)
            shown = [{"x": x[n], "y": y[n], "mode": "abcd"[n]} for n in range(options)]
            given = answer(worth, worth + rng.gumbel(size=options))
            choices.append(Choice(person=str(person), options=shown, **given))
    return choices


def assert_recovered(model, truth):
    """The mean is near its narrow interval, and people's own intervals cover about 90%."""
    for weight, true in zip(model.weights(), truth.mean(axis=0), strict=True):
        width = weight.high - weight.low
        assert abs(weight.weight - true) < 0.8 * width  # 2.6 standard errors
        assert width < max(1, abs(true))
    covered = [
        weight.low < true < weight.high
        for person in range(0, PEOPLE, 2)
        for weight, true in zip(model.weights(str(person)), truth[person], strict=True)
    ]
    assert 0.83 < np.mean(covered) < 0.98


def test_a_constant_per_named_alternative():
    truth = tastes([2, -2, 1, 0, -1], 0.8)
    truth[:, 2:] -= truth[:, 2:].mean(axis=1, keepdims=True)
    schema = Schema(features=[X, Y, {"name": "mode", "type": "category", "values": [*"abc"]}])
    choices = survey(truth, lambda x, y, place: [x, y, place == 0, place == 1, place == 2])
    assert_recovered(fit_model(choices, schema), truth)


def test_an_interaction():
    truth = tastes([2, -2, 6], 1.5)
    choices = survey(truth, lambda x, y, _: [x, y, (x - 0.5) * (y - 0.5)])
    assert_recovered(fit_model(choices, Schema(features=[X, Y], interactions=[("x", "y")])), truth)


def test_an_ideal_point():
    truth = tastes([2, -2, -10], np.array([1.5, 1.5, 3]))
    choices = survey(truth, lambda x, y, _: [x, y, (x - 0.5) ** 2])
    model = fit_model(choices, Schema(features=[X | {"shape": "ideal-point"}, Y]))
    assert_recovered(model, truth)
    [ranking] = model.rank([Choice(options=[{"x": x / 10, "y": 0} for x in range(11)])])
    assert ranking.best == 6


def test_diminishing_returns():
    truth = tastes([4, -2], 1.5)
    choices = survey(truth, lambda x, y, _: [np.log1p(10 * x) / np.log(11), y])
    model = fit_model(choices, Schema(features=[X | {"shape": "diminishing"}, Y]))
    assert_recovered(model, truth)
    [ranking] = model.rank([Choice(options=[{"x": x, "y": 0} for x in (0, 0.5, 1)])])
    first, second = np.diff(ranking.scores)
    assert first > 2 * second > 0


def test_a_known_sign_holds_for_everyone():
    truth = tastes([0.5, 1], np.array([0.7, 1.5]))
    truth[:, 0] = -np.exp(truth[:, 0])
    choices = survey(truth)
    free, bound = (
        fit_model(choices, Schema(features=[x, Y])) for x in (X, X | {"sign": "negative"})
    )
    assert max(free.weights(person)[0].high for person in free.people[:30]) > 0
    assert max(bound.weights(person)[0].high for person in bound.people[:30]) < 0
    assert_recovered(bound, truth)


def ranked(_, rewards):
    return {"ranking": (-rewards).argsort().tolist()}


def best_and_worst(worth, rewards, rng=np.random.default_rng(2)):  # noqa: B008
    dislike = rng.gumbel(size=len(worth)) - worth
    dislike[rewards.argmax()] = -np.inf
    return {"chosen": int(rewards.argmax()), "worst": int(dislike.argmax())}


@pytest.mark.parametrize("answer", [ranked, best_and_worst])
def test_rankings_and_best_worst_answers_say_more_than_a_pick(answer):
    truth, schema = tastes([2, -2], 2), Schema(features=[X, Y])
    models = [
        fit_model(survey(truth, answer=a, options=4, tasks=5), schema) for a in (answer, best)
    ]
    assert_recovered(models[0], truth)
    richer, plain = (np.square(list(each.vectors.values()) - truth).mean() for each in models)
    assert richer < 0.85 * plain


def test_none_of_these_has_a_threshold_per_person(tmp_path):
    def or_none(_, rewards):
        return {"chosen": "none" if rewards.argmax() == 3 else int(rewards.argmax())}

    def terms(x, y, place):
        return [(x - 0.5) * (place < 3), (y - 0.5) * (place < 3), place == 3]

    truth = tastes([3, -3, 0.5], 1.5)
    choices = survey(truth, terms, or_none, options=4)
    choices = [choice.model_copy(update={"options": choice.options[:3]}) for choice in choices]
    fit_model(choices, Schema(features=[X, Y])).save(tmp_path / "model.json")
    model = RewardModel.load(tmp_path / "model.json")
    assert_recovered(model, truth)
    rankings = model.rank(choices)
    assert sum(rankings[0].probabilities) + rankings[0].none == pytest.approx(1)
    declined = np.mean([choice.chosen == "none" for choice in choices])
    assert np.mean([ranking.none for ranking in rankings]) == pytest.approx(declined, abs=0.02)


def test_rank_has_no_none_unless_the_data_had_it():
    choices = simulate(np.ones((1, 2)), 3)
    assert "none" not in fit_model(choices, numeric_schema(2)).rank(choices)[0].to_record()


def two_groups():
    first = np.arange(PEOPLE) % 2 == 0
    truth = tastes([0, -2], 1) + np.outer(np.where(first, 2.5, -2.5), [1, 0])
    return first, truth, survey(truth, tasks=6)


def test_survey_weights_give_the_weighted_populations_mean():
    first, truth, choices = two_groups()
    weights = np.where(first, 4.0, 1.0)
    choices = [c.model_copy(update={"weight": weights[int(c.person)]}) for c in choices]
    fitted = fit_model(choices, Schema(features=[X, Y])).weights()
    for weight, true in zip(fitted, np.average(truth, 0, weights), strict=True):
        assert abs(weight.weight - true) < 0.8 * (weight.high - weight.low)
    assert fitted[0].low > 0.5


def test_a_fact_shifts_a_strangers_weights_and_an_idle_one_does_not():
    first, _, choices = two_groups()
    facts = [{"rich": bool(first[n]), "age": float(n % 7)} for n in range(PEOPLE)]
    schema = Schema(
        features=[X, Y],
        facts=[{"name": "rich", "type": "boolean"}, {"name": "age", "type": "number"}],
    )
    model = fit_model(
        [c.model_copy(update={"facts": facts[int(c.person)]}) for c in choices], schema
    )

    def weight_of_x(**given):
        asked = Choice(options=[{"x": 1, "y": 0}, {"x": 0, "y": 0}], facts=given)
        return np.subtract(*model.rank([asked])[0].scores)

    assert weight_of_x(rich=True) == pytest.approx(2.5, abs=0.7)
    assert weight_of_x(rich=False) == pytest.approx(-2.5, abs=0.7)
    assert weight_of_x(age=0.0) == pytest.approx(weight_of_x(age=6.0), abs=0.3)


@pytest.mark.parametrize(
    ("feature", "factor", "offset"),
    [({"range": [0, 500]}, 1, 0), ({"range": None}, 1e4, 0), ({"range": None}, 30, 5e6)],
)
def test_units_and_ranges_change_nothing(feature, factor, offset):
    choices = survey(tastes([2, -3], 1)[:20], tasks=6)
    moved = [
        c.model_copy(update={"options": [o | {"x": o["x"] * factor + offset} for o in c.options]})
        for c in choices
    ]
    plain = fit_model(choices, Schema(features=[X, Y]))
    other = fit_model(moved, Schema(features=[X | feature, Y]))
    for before, after in zip(plain.rank(choices), other.rank(moved), strict=True):
        assert after.probabilities == pytest.approx(before.probabilities, abs=1e-4)
    worths = [each.tradeoffs(against="x")[0].worth for each in (plain, other)]
    assert worths[1] == pytest.approx(worths[0] * factor, rel=1e-3)


def test_a_number_that_spans_far_more_than_it_differs_within_tasks():
    choices = survey(tastes([2, -3], 0.5)[:40])
    moved = [
        c.model_copy(update={"options": [o | {"x": o["x"] + 1e4 * n} for o in c.options]})
        for n, c in enumerate(choices)
    ]
    weight = fit_model(moved, Schema(features=[X | {"range": None}, Y])).weights()[0]
    assert 1 < weight.low < 2 < weight.high + 0.2


def on_levels(worths, people, **more):
    """The weights of an ordered category's five levels, from people who share these worths."""
    rng, values = np.random.default_rng(0), [*"abcde"]
    choices = []
    for person in np.repeat(range(people), 6):
        shown = rng.choice(5, 2, replace=False)
        chosen = int((np.array(worths)[shown] + rng.gumbel(size=2)).argmax())
        options = [{"level": values[each]} for each in shown]
        choices.append(Choice(person=str(person), options=options, chosen=chosen))
    schema = Schema(features=[{"name": "level", "type": "category", "values": values, **more}])
    return np.array([each.weight for each in fit_model(choices, schema).weights()])


def test_ordered_levels_keep_to_a_line_unless_the_picks_say_otherwise():
    line, peak = np.linspace(-1, 1, 5), np.array([-1.2, 0.3, 1, 0.4, -0.5])
    ordered, free = on_levels(line, 12, ordered=True), on_levels(line, 12)
    assert (np.diff(ordered) > 0).all()
    assert np.square(np.diff(ordered, 2)).sum() < np.square(np.diff(free, 2)).sum() / 4
    assert on_levels(peak, 200, ordered=True) == pytest.approx(peak, abs=0.25)
    assert (np.diff(on_levels(peak, 50, ordered=True, sign="positive")) > 0).all()
