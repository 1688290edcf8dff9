"""What is learned of reasons from many people, and what their wording means."""

import random
import zlib

import numpy as np
import pytest

import pragpref
from benchmarks.simulated import numeric_schema, simulate
from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.core.parse import Mention
from pragpref.core.schema import Schema
from pragpref.rewards.bayes.regression import folds_of
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.model import RewardModel
from pragpref.rewards.settings import FitSettings

SCHEMA = numeric_schema(5)
TRUTH = 3 * np.random.default_rng(0).normal(size=(100, 5))
SPOKEN, LATER = simulate(TRUTH, 5, reasons=2), simulate(TRUTH, 10, seed=1)


def log_loss(model, choices=LATER):
    pairs = zip(model.rank(choices), choices, strict=True)
    return -np.mean([np.log(ranking.probabilities[choice.chosen]) for ranking, choice in pairs])


def saying(mentions, choices=SPOKEN):
    return [
        c.model_copy(update={"mentions": each}) for c, each in zip(choices, mentions, strict=True)
    ]


def restanced(**stances):
    return [
        [m.model_copy(update={"stance": stances[m.stance]}) for m in c.mentions] for c in SPOKEN
    ]


SILENT = saying([None] * len(SPOKEN))
SHUFFLED = random.Random(0).sample([choice.mentions for choice in SPOKEN], len(SPOKEN))
BACKWARDS = restanced(more="less", less="more")
IDLE = [
    [Mention(feature=f"f{abs(TRUTH[int(c.person)]).argmin()}", stance="matters")] for c in SPOKEN
]


@pytest.fixture(scope="module")
def alone():
    return log_loss(fit_model(SILENT, SCHEMA))


def coefficients(model):
    return model.learner.model.regression.coefficients


def test_true_reasons_are_believed_and_help(alone):
    model = fit_model(SPOKEN, SCHEMA)
    assert coefficients(model)["direction"] > 0.5
    assert log_loss(model) < alone - 0.05


@pytest.mark.parametrize(
    "choices",
    [
        saying(SHUFFLED),
        saying(BACKWARDS),
        saying(IDLE),
        SILENT + [c.model_copy(update={"chosen": None}) for c in saying(BACKWARDS)],
        SILENT + [Choice(person=n, mentions=SHUFFLED[n]) for n in range(100)],
    ],
    ids=["shuffled", "backwards", "about what matters least", "without a pick", "statements"],
)
def test_misleading_reasons_do_no_harm(choices, alone):
    assert log_loss(fit_model(choices, SCHEMA)) < alone + 0.005


def test_a_trust_that_was_set_is_kept(alone):
    assert log_loss(fit_model(saying(BACKWARDS), SCHEMA, FitSettings(word_trust=1))) > alone + 0.05


def test_reasons_that_go_against_their_picks_are_dropped_even_with_one_pick_each():
    assert coefficients(fit_model(saying(BACKWARDS)[::5], SCHEMA))["direction"] < 0.05


def test_a_reason_earns_nothing_by_giving_its_own_pick_away():
    """Picks are coin flips."""
    choices, later = (simulate(np.zeros((100, 5)), count, seed=count) for count in (4, 20))
    leads = [c.options[c.chosen]["f0"] - c.options[1 - c.chosen]["f0"] for c in choices]
    telling = [[Mention(feature="f0", stance="more" if lead > 0 else "less")] for lead in leads]
    given, without = (fit_model(each, SCHEMA) for each in (saying(telling, choices), choices))
    assert log_loss(given, later) < log_loss(without, later) + 0.005


def test_a_pick_is_held_out_once_and_never_beside_a_reason_for_its_task():
    again = [Choice(options=c.options[::-1], chosen=1 - c.chosen) for c in SPOKEN[:4]]
    picks = [*SPOKEN[:4], *again, *LATER[:2]]
    folds = list(folds_of(0, [*picks, Choice(mentions=SHUFFLED[0])], random.Random(0)))
    assert sorted(picks.index(c) for fold in folds for c in fold.held_out) == list(range(10))
    for fold in folds:
        shown = [option for choice in fold.said for option in choice.options]
        assert not any(choice.options[0] in shown for choice in fold.held_out)


def test_what_a_kind_of_mention_means_is_learned_and_serves_someone_with_no_choices():
    """Here people name two features, and keep the one that matters most for last."""
    truth = np.random.default_rng(0).permuted(np.tile([9, 2, 0.5, 0.5, 0.5], (150, 1)), axis=1)
    said = [
        [Mention(feature=f"f{n}", stance="matters") for n in own.argsort()[-2:]] for own in truth
    ]
    statements = [Choice(person=n, mentions=mentions) for n, mentions in enumerate(said)]
    model = fit_model(simulate(truth[:-1], 8) + statements, SCHEMA)
    assert coefficients(model)["place"] < 0
    assert list(model.vectors["149"].argsort()[-2:]) == list(truth[-1].argsort()[-2:])


DRINKS = Schema(features=[{"name": name, "type": "boolean"} for name in ("water", "food")])
PAIR = [{"water": True, "food": False}, {"water": False, "food": True}]
# Neither names a feature, so only other people's choices can tell what they mean.
HINTS = ("I get dehydrated easily.", "我总是很饿。")


@pytest.fixture
def parser(monkeypatch):
    """The lexicon, with a random vector for each text in place of an encoder."""

    def embed(_, texts):
        seeds = (zlib.crc32(text.encode()) for text in texts)
        return np.array([np.random.default_rng(seed).normal(size=16) / 4 for seed in seeds])

    monkeypatch.setattr(pragpref.Parser, "encoder", "random")
    monkeypatch.setattr(pragpref.Parser, "embed", embed)
    return pragpref.Parser(DRINKS)


def campers(hinted):
    rng, choices = random.Random(0), []
    for person in range(240):
        wish = person % 2
        for reason in (HINTS[wish if hinted else rng.randrange(2)], None):
            chosen = wish if rng.random() < 0.9 else 1 - wish
            choices.append(Choice(person=str(person), options=PAIR, chosen=chosen, reason=reason))
    return choices


def test_wording_is_learned_from_others_and_survives_saving(parser, tmp_path, caplog):
    fitted = pragpref.fit(campers(hinted=True), DRINKS, parser=parser)
    fitted.save(tmp_path / "model.json")
    model = RewardModel.load(tmp_path / "model.json")
    assert model.rank(campers(True)) == fitted.rank(campers(True))

    new = [Choice(person=hint, options=PAIR, reason=hint) for hint in HINTS]
    thirsty, hungry = pragpref.update(model, new, parser=parser).rank(new)
    assert thirsty.probabilities[0] > 0.7
    assert hungry.probabilities[1] > 0.7

    parser.encoder = "another"
    assert pragpref.update(model, new, parser=parser).rank(new)[0].probabilities[0] < 0.6
    assert "which this parser lacks" in caplog.text
    with pytest.raises(InputError, match="reads the encoder random, not another"):
        model.update(*new, vectors=pragpref.pipeline.reason_vectors(new, parser))


def test_wording_that_predicts_nothing_is_dropped(parser):
    assert pragpref.fit(campers(hinted=False), DRINKS, parser=parser).encoder is None


def test_a_reason_is_parsed_with_its_options_and_pick():
    choice = Choice(options=PAIR, chosen=0, reason="B has no water")
    [parsed] = pragpref.pipeline.with_mentions([choice], pragpref.Parser(DRINKS))
    assert [(each.feature, each.stance) for each in parsed.mentions] == [("water", "more")]
