"""The HTML report, its cross-validation and the terminal summary."""

import numpy as np
import pytest
from rich.console import Console

from benchmarks.simulated import numeric_schema, simulate
from pragpref.core.parse import Mention
from pragpref.rewards.analysis.report import write_report
from pragpref.rewards.analysis.summary import summary
from pragpref.rewards.analysis.validation import validate_reasons
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.paper.augmentation import augment_choices
from pragpref.rewards.settings import FitSettings

SCHEMA = numeric_schema(4)
TRUTH = 5 * np.random.default_rng(0).normal(size=(60, 4))
CHOICES = simulate(TRUTH, 5, reasons=2)
MARKUP = "<script>[bold]x</script>\x1b[2J"


def with_markup(choices):
    mention = Mention(feature="f0", stance="more", quote=MARKUP)
    return [
        c.model_copy(update={"person": c.person + MARKUP, "mentions": [mention]}) for c in choices
    ]


def printed(model):
    console = Console(width=120)
    with console.capture() as capture:
        console.print(summary(model))
    return capture.get()


def test_true_reasons_helped_and_augmented_rows_change_nothing():
    check = validate_reasons(CHOICES, SCHEMA, FitSettings())
    assert (check.verdict, check.picks) == ("helped", 300)
    assert validate_reasons(list(augment_choices(CHOICES, SCHEMA)), SCHEMA, FitSettings()) == check


def test_a_reason_cannot_give_away_its_own_pick():
    def giveaway(choice):
        higher = choice.options[choice.chosen]["f0"] > choice.options[1 - choice.chosen]["f0"]
        mention = Mention(feature="f0", stance="more" if higher else "less")
        return choice.model_copy(update={"mentions": [mention]})

    coin_flips = list(map(giveaway, simulate(np.zeros((150, 4)), 2)))
    check = validate_reasons(coin_flips, SCHEMA, FitSettings())
    assert check.verdict != "helped"
    assert check.with_reasons == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("method", ["bayes", "rlhf"])
def test_the_page_is_self_contained_and_shows_markup_as_text(method, tmp_path):
    choices = with_markup(CHOICES[:10])
    write_report(
        fit_model(choices, SCHEMA, FitSettings(method=method)), choices, tmp_path / "r.html"
    )
    page = (tmp_path / "r.html").read_text()
    assert "of 10 held-out choices" in page
    assert "<svg" in page
    assert "&lt;script&gt;" in page
    assert not any(outside in page for outside in ("<script", "src=", "href=", "url("))


def test_the_page_says_when_there_is_nothing_to_test(tmp_path):
    choices = simulate(TRUTH[:1], 20)
    write_report(fit_model(choices, SCHEMA), choices, tmp_path / "r.html")
    assert "can't be tested" in (tmp_path / "r.html").read_text()


def test_the_summary_stays_short_for_many_people():
    text = printed(fit_model(CHOICES, SCHEMA))
    assert "300 answers from 60 people" in text
    assert len(text.splitlines()) < 20


def test_the_summary_prints_no_markup_or_control_characters():
    text = printed(fit_model(with_markup(CHOICES[:10]), SCHEMA))
    assert "1<script>[bold]x" in text
    assert "\x1b" not in text
