"""Trust in reasons, the line that reports on them, and what their wording means."""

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
from pragpref.files.schemas import dump_schema
from pragpref.files.tables.output import write_choices
from pragpref.parsing.lexicon.backend import LexiconBackend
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


def test_true_reasons_are_trusted_and_said_to_help(alone):
    model = fit_model(SPOKEN, SCHEMA)
    assert model.learner.trust.directions > 0.9
    assert model.check.verdict == "helped"
    assert log_loss(model) < alone - 0.05


@pytest.mark.parametrize(
    ("choices", "kind"),
    [
        (saying(SHUFFLED), "directions"),
        (saying(BACKWARDS), "directions"),
        (saying(IDLE), "silence"),
        (SILENT + [c.model_copy(update={"chosen": None}) for c in saying(BACKWARDS)], "unchosen"),
    ],
    ids=["shuffled", "backwards", "about what matters least", "backwards, without a pick"],
)
def test_misleading_reasons_lose_their_trust_and_do_no_harm(choices, kind, alone):
    model = fit_model(choices, SCHEMA)
    assert getattr(model.learner.trust, kind) <= 0.15
    assert model.check.verdict == "unclear"
    assert log_loss(model) < alone + 0.005


def test_a_trust_that_was_set_is_kept_and_its_harm_is_reported():
    model = fit_model(saying(BACKWARDS), SCHEMA, FitSettings(word_trust=1))
    assert model.learner.trust.directions == 1
    assert model.check.verdict == "hurt"


def test_a_held_out_picks_own_reason_is_never_seen():
    """Picks are coin flips, and each reason gives its own pick away."""
    choices = simulate(np.zeros((100, 5)), 3)
    leads = [c.options[c.chosen]["f0"] - c.options[1 - c.chosen]["f0"] for c in choices]
    telling = [[Mention(feature="f0", stance="more" if lead > 0 else "less")] for lead in leads]
    model = fit_model(saying(telling, choices), SCHEMA, FitSettings(word_trust=1))
    assert model.check.hit_rate[1] < 0.58


@pytest.mark.parametrize(
    ("choices", "line"),
    [
        (SPOKEN, "The reasons helped: on 500 held-out choices of 100 people, log-loss went from"),
        ([c.model_copy(update={"reason": "ach"}) for c in SILENT], "made no clear difference"),
    ],
)
def test_fit_says_in_one_line_whether_the_reasons_helped(cli, tmp_path, choices, line):
    write_choices(choices, SCHEMA, tmp_path / "choices.jsonl")
    (tmp_path / "schema.yaml").write_text(dump_schema(SCHEMA))
    result = cli("fit", "choices.jsonl", "--schema", "schema.yaml", "-o", "model.json")
    assert "100 people, 500 choices" in result.stderr
    assert line in result.stdout.splitlines()[-1]


def test_there_is_no_verdict_without_reasons_or_on_a_few_picks():
    assert fit_model(SILENT[:50], SCHEMA).check is None
    assert fit_model(SPOKEN[:9], SCHEMA).check is None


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

    monkeypatch.setattr(LexiconBackend, "encoder", "random")
    monkeypatch.setattr(LexiconBackend, "embed", embed)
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
    assert fitted.check.verdict == "helped"
    fitted.save(tmp_path / "model.json")
    model = RewardModel.load(tmp_path / "model.json")
    assert model.rank(campers(True)) == fitted.rank(campers(True))

    new = [Choice(person=hint, options=PAIR, reason=hint) for hint in HINTS]
    thirsty, hungry = pragpref.update(model, new, parser=parser).rank(new)
    assert thirsty.probabilities[0] > 0.7
    assert hungry.probabilities[1] > 0.7

    parser.backend.encoder = "another"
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


def test_a_task_that_was_asked_again_is_held_out_with_its_repeats():
    """Picks are coin flips, which each person then repeats with the options the other way round."""
    first = simulate(np.zeros((100, 5)), 3)
    again = [
        c.model_copy(update={"options": c.options[::-1], "chosen": 1 - c.chosen, "reason": "ach"})
        for c in first
    ]
    assert fit_model(first + again, SCHEMA).check.hit_rate[0] < 0.6
