import itertools
from typing import get_args

import pytest
import torch

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.core.parse import stances_of
from pragpref.feedback.counterfactual import LogTrainer
from pragpref.feedback.log import FeedbackLog, feedback_entry
from pragpref.feedback.objectives import reweighted
from pragpref.feedback.response import ChoiceTrainer
from pragpref.feedback.settings import LogObjective, TrainSettings
from pragpref.feedback.supervised import LabelTrainer
from pragpref.feedback.ticks import bandit_log
from pragpref.feedback.training import train_parser
from pragpref.parsing.decisions import digest
from pragpref.parsing.learned.network import log_probs_of
from pragpref.parsing.learned.reader import Learned
from pragpref.parsing.tools.scoring import Labelled

# Slang that the untrained parser cannot know.
SLANG = {"tangerine": {"rent": "less"}, "submarine": {"pets": "more"}, "whatever": {}}
FRAMES = ["{}", "so {}", "very {}", "it is {}", "{} please", "quite {}", "{} for me", "a {} one"]
ROWS = [
    Labelled("", frame.format(word), stances)
    for frame, (word, stances) in itertools.product(FRAMES, SLANG.items())
]
TEXTS = [row.text for row in ROWS]


@pytest.fixture(scope="module")
def start(schema):
    return Learned(schema)


def f1(parser):
    return LabelTrainer.score(ROWS, parser.read(TEXTS), parser.schema)


def ticked(parses, schema, sampled):
    for row, parse in zip(ROWS, parses, strict=True):
        said = stances_of(parse.mentions)
        ticks = {name: said.get(name) == row.stances.get(name) for name in schema.names}
        yield feedback_entry(schema, row.text, parse, ticks, sampled=sampled)


@pytest.fixture(scope="module")
def unsure(start):
    """A parser that has half learned the slang, so that its samples explore."""
    return start.with_network(LabelTrainer(start, ROWS[:3]).learn(TrainSettings(anchor=1)))


@pytest.fixture(scope="module")
def entries(unsure, schema):
    draws = (unsure.sample(TEXTS, seed) for seed in range(8))
    return [entry for parses in draws for entry in ticked(parses, schema, True)]


@pytest.fixture(scope="module")
def log_trainer(unsure, entries):
    return LogTrainer(unsure, entries)


@pytest.mark.parametrize("objective", get_args(LogObjective))
def test_every_log_objective_favours_what_was_ticked_right(unsure, entries, log_trainer, objective):
    inputs = unsure.gather([entry.text for entry in entries]).inputs
    ticks = bandit_log(entries, unsure.schema)
    trained = log_trainer.learn(TrainSettings(objective=objective, steps=12, rate=0.05))
    before, after = (
        reweighted(log_probs_of(network(inputs), ticks.shown), ticks.rewards)
        for network in (unsure.network, trained)
    )
    assert after > before + 0.05


def test_trap_ticks_that_are_mostly_on_silence_do_not_collapse_the_parser(unsure, log_trainer):
    trained = unsure.with_network(log_trainer.learn(TrainSettings(steps=60, rate=0.05)))
    assert f1(trained) > max(0.9, f1(unsure))


def test_trap_the_held_out_check_does_not_reward_silence(schema, parse_of):
    parses = [parse_of(**row.stances) for row in ROWS]
    entries = list(ticked(parses, schema, False))
    assert LogTrainer.score(entries, parses, schema) == 1
    assert LogTrainer.score(entries, [parse_of()] * len(ROWS), schema) == pytest.approx(1 / 3)


def test_an_unticked_statement_teaches_nothing(start, schema, parse_of):
    entry = feedback_entry(schema, "tangerine", parse_of(pets="less"), {"rent": False})
    network = LogTrainer(start, [entry]).learn(TrainSettings(steps=3))
    assert network.own[:, 0].any()
    assert not network.own[:, 1:].any()


def test_choices_alone_teach_the_slang_and_the_anchor_bounds_the_drift(start):
    flat = {"rent": 500, "pets": False, "floor": "wood"}
    options = [flat | {"rent": 100}, flat | {"pets": True}, flat]
    choices = [
        Choice(options=options, chosen=int("pets" in row.stances), reason=row.text)
        for row in ROWS
        if row.stances
    ]
    trainer, reasons = ChoiceTrainer(start, choices), [choice.reason for choice in choices]
    loose, held = (
        trainer.learn(TrainSettings(steps=40, rate=0.05, margin=1e6, anchor=anchor))
        for anchor in (0.3, 30)
    )
    before, after = (
        trainer.score(choices, parser.read(reasons), start.schema)
        for parser in (start, start.with_network(loose))
    )
    assert before < 0.5 < 0.9 < after
    assert held.own.norm() < loose.own.norm() / 5


def test_masks_do_not_erase_directions(start):
    rows = [Labelled("", text, {"rent": "matters"}, True) for text in ("low rent", "high rent")]
    trained = start.with_network(LabelTrainer(start, rows * 20).learn(TrainSettings()))
    assert [p.mentions[0].stance for p in trained.read(["low rent", "high rent"])] == [
        "less",
        "more",
    ]


def test_a_worse_parser_is_saved_only_by_force(schema, tmp_path):
    folder = tmp_path / "parser"
    first = train_parser(schema, ROWS, folder)
    assert first.saved
    assert first.after > first.before
    saved = {path.name: path.read_bytes() for path in folder.iterdir()}
    seen = Learned(schema, folder).seen
    assert len(seen) == first.examples == len(ROWS) - first.held_out

    spoiled = [row._replace(stances={}) if digest(row.text) in seen else row for row in ROWS]
    second = train_parser(schema, spoiled, folder)
    assert (second.saved, second.before) == (False, first.after)
    assert second.after < second.before
    assert not train_parser(schema, spoiled[:1], folder).saved  # Nothing to check it on.
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == saved

    assert train_parser(schema, spoiled, folder, force=True).saved
    assert f1(Learned(schema, folder)) < 0.5
    assert len(list(folder.glob("*.safetensors"))) == 2  # The taggers, and only the new weights.


def test_the_same_seed_gives_the_same_parser(log_trainer):
    first, second = (log_trainer.learn(TrainSettings(steps=3, seed=4)) for _ in range(2))
    assert torch.equal(first.own, second.own)


def test_feedback_that_cannot_teach_is_refused(schema, tmp_path):
    with pytest.raises(InputError, match="no ticks"):
        train_parser(schema, FeedbackLog(tmp_path / "log"), tmp_path)
    with pytest.raises(InputError, match="nothing to train on"):
        train_parser(schema, [Choice(options=[{}, {}], chosen="tie", reason="x")], tmp_path)
    with pytest.raises(InputError, match="ramp does not fit"):
        train_parser(schema, ROWS, tmp_path, TrainSettings(objective="ramp"))
