import math
import random

import pytest

from pragpref.core.parse import Parse
from pragpref.feedback.estimators import estimate_parses
from pragpref.feedback.log import feedback_entry

STANCES = ["none", "more", "less"]


@pytest.fixture
def judge(schema, parse_of):
    """Estimates from rows of (shown, its propensity, truth, candidate), all about the rent."""

    def run(rows, correct=False):
        entries = [
            feedback_entry(
                schema,
                f"text {number}",
                parse_of({"rent": propensity}, rent=shown),
                {"rent": shown == truth},
                {"rent": parse_of(rent=truth).mentions} if correct else None,
                sampled=propensity < 1,
            )
            for number, (shown, propensity, truth, _) in enumerate(rows)
        ]
        parses = [parse_of(rent=row[-1]) for row in rows]
        return {each.estimator: each for each in estimate_parses(entries, parses, schema)}

    return run


def test_a_sampled_log_finds_a_candidates_true_accuracy(judge):
    draw, chances = random.Random(0), {"none": 0.5, "more": 0.2, "less": 0.3}
    rows = []
    for number in range(900):
        (shown,) = draw.choices(STANCES, list(chances.values()))
        truth = draw.choice(STANCES[1:])
        rows.append((shown, chances[shown], truth, truth if number % 10 < 7 else "none"))
    found = judge(rows)
    weights = [1 / propensity for shown, propensity, _, own in rows if shown == own]
    size = sum(weights) ** 2 / sum(each**2 for each in weights)
    for name in ("ips", "ips+r", "dr", "cdr"):
        assert found[name].low < 0.7 < found[name].high
        assert found[name].value == pytest.approx(0.7, abs=0.07)
        assert found[name].effective_sample_size == pytest.approx(size)
    assert found["ips+r"].can_tell
    assert found["bounds"].low < 0.7 < found["bounds"].high


def test_the_logging_parser_gets_its_own_rate_with_wilsons_interval(judge):
    rows = [("less", 1, "less" if number < 80 else "more", "less") for number in range(100)]
    (found,) = judge(rows).values()
    assert (found.value, found.can_tell, found.effective_sample_size) == (0.8, True, 100)
    assert (found.low, found.high) == pytest.approx((0.711, 0.867), abs=0.001)
    assert not judge(rows[:10])["bounds"].can_tell


def test_trap_a_deterministic_log_cannot_tell_of_parses_never_shown(judge):
    rows = [("none", 1, "less", "less")] * 100
    (found,) = judge(rows).values()
    assert (found.value, found.low, found.effective_sample_size) == (None, 0, 0)
    assert math.isclose(found.high, 1)
    assert not found.can_tell
    corrected = judge(rows, correct=True)["bounds"]
    assert (corrected.value, corrected.can_tell) == (1, True)


def test_trap_reweighting_hides_the_texts_where_the_candidate_was_never_drawn(judge):
    rows = [("less", 0.99, "less", "less")] * 60 + [("less", 0.99, "less", "more")] * 60
    found = judge(rows)["ips+r"]
    assert found.value == pytest.approx(1)
    assert found.low < 0.5
    assert not found.can_tell


def test_a_failed_parse_is_not_right(schema, parse_of):
    entry = feedback_entry(schema, "x", parse_of(), {"rent": True})
    assert estimate_parses([entry], [Parse.failure("timeout", "openai")], schema)[0].value == 0
