"""How much a weak parser of FlightPref utterances learns from ticks, and from choices."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from pragpref.core.choice import Choice
from pragpref.core.parse import Parse, stances_of
from pragpref.core.schema import Schema
from pragpref.datasets.flightpref import Game, flights_schema, load_games
from pragpref.experiments.report import Estimate, Plot, Report, Table, gains_table
from pragpref.feedback.counterfactual import LogTrainer
from pragpref.feedback.log import FeedbackEntry, feedback_entry
from pragpref.feedback.response import ChoiceTrainer
from pragpref.feedback.settings import ObjectiveName, TrainSettings
from pragpref.feedback.supervised import LabelTrainer
from pragpref.files.resources import DATA
from pragpref.files.tables.rows import read_rows
from pragpref.parsing.learned.evidence import Evidence, Gatherer
from pragpref.parsing.learned.predictors import Predictors
from pragpref.parsing.learned.reader import Learned
from pragpref.parsing.learned.stance_layer import StanceLayer
from pragpref.parsing.learned.storage import TAGGERS
from pragpref.parsing.tools.scoring import Labelled
from pragpref.rewards.arrays import Array

_WEAK, _CEILING = "weak parser", "the log's full labels"
_MEASURES = ("stance F1", "right choices")
_FAMILIES = ("counterfactual", "response-based")
_START_LABELS = 50
_VALIDATION_EVERY = 5
_RATES = (0.003, 0.02, 0.1)
_ANY_LOG: tuple[ObjectiveName, ...] = ("b2s", "dpm+t", "dpm+t+osl", "dpm+t+wrong")
_OBJECTIVES: dict[str, tuple[ObjectiveName, ...]] = {
    "deterministic log": ("dpm", "dpm+r", "dpm+osl", "dc", "cdc", *_ANY_LOG),
    "stochastic log": ("ips", "ips+r", "dr", "cdr", *_ANY_LOG),
    "the log's choices": ("ramp", "ramp+t"),
    "all choices": ("ramp+t",),
}


def labelled_rounds(games: Sequence[Game], split: str) -> list[Labelled]:
    """The games' utterances, joined to the packaged labels of their split."""
    texts = {each.id: each.utterance for game in games for each in game.rounds}
    labels = (row.values for row in read_rows(DATA / "labels" / f"flights-{split}.jsonl"))
    return [
        Labelled(label["id"], text, label["stances"])
        for label in labels
        if (text := texts.get(label["id"]))
    ]


@dataclass
class _Rounds:
    """Some games' rounds: all of them as choices, and those that have a label."""

    choices: list[Choice]
    labelled: list[Labelled]
    _evidence: dict[Gatherer, Evidence] = field(default_factory=dict)

    @classmethod
    def of(cls, games: Sequence[Game], split: str) -> Self:
        choices = [
            Choice(id=each.id, options=each.options, chosen=each.chosen, reason=each.utterance)
            for game in games
            for each in game.rounds
            if each.utterance
        ]
        return cls(choices, labelled_rounds(games, split))

    def scores(self, parsers: Sequence[Learned]) -> Array:
        """Stance F1 and the share of right choices, for each of some parsers of one start."""
        schema, gatherer = parsers[0].schema, parsers[0].gatherer
        if gatherer not in self._evidence:
            self._evidence[gatherer] = parsers[0].gather([c.reason or "" for c in self.choices])
        scores = []
        for parser in parsers:
            parses = parser.parses(self._evidence[gatherer])
            by_id = {choice.id: parse for choice, parse in zip(self.choices, parses, strict=True)}
            f1 = LabelTrainer.score(self.labelled, [by_id[row.id] for row in self.labelled], schema)
            scores.append((f1, ChoiceTrainer.score(self.choices, parses, schema)))
        return np.array(scores)


def run_feedback(
    *, seeds: int = 5, steps: int = 100, games: int | None = None, on_dev: bool = True
) -> Report:
    """Choose on validation games, then score on dev. `games` limits each split, for a quick run."""
    train = load_games("train")[:games]
    validation = _Rounds.of([g for g in train if g.index % _VALIDATION_EVERY == 1], "train")
    pool = _Rounds.of([g for g in train if g.index % _VALIDATION_EVERY != 1], "train")
    exam = _Rounds.of(load_games("dev")[:games], "dev") if on_dev else validation
    tables, panels, chosen = [], [], {}
    for title, start in _starts().items():
        trained: dict[str, list[Learned]] = defaultdict(list)
        rates: dict[str, float] = {}
        for seed in range(seeds):
            settings = TrainSettings(seed=seed, steps=steps)
            for run, parser in _train(start, pool, validation, settings, rates).items():
                trained[run].append(parser)
        table = _table(title, {run: exam.scores(each) for run, each in trained.items()}, rates)
        tables.append(table)
        validated = {run: validation.scores(trained[run])[:, _family(run)].mean() for run in rates}
        for at, (family, measure) in enumerate(zip(_FAMILIES, _MEASURES, strict=True)):
            best = max((run for run in rates if _family(run) == at), key=validated.__getitem__)
            chosen[f"{title}, {family}"] = [best, *table.rows[best][2:4]]
            gains = table.column(f"gain in {measure}")
            panels.append(replace(gains, title=f"{title.capitalize()}: {measure}"))
    columns = ["objective", *table.columns[2:4]]
    tables.append(
        Table("The objectives chosen on validation games", columns, chosen, "start, family")
    )
    sizes = {
        "seeds": seeds,
        "steps": steps,
        "split": "dev" if on_dev else "validation",
        "scored_rounds": len(exam.choices),
        "start_labels": _START_LABELS,
        "log_entries": len(pool.labelled) - _START_LABELS,
        "all_choices": len(pool.choices),
    }
    note = (
        "A weak parser has bare feature names and {start_labels} labels. Ticks are simulated from "
        "model-labelled stances, on {log_entries} utterances outside the dev and validation games. "
        "The same games have {all_choices} real choices. ± is the standard error over {seeds} "
        "seeds, which are all scored on the same {scored_rounds} {split} rounds."
    )
    plot = Plot("feedback", "gain over the weak parser", panels, per_row=2)
    return Report("feedback", tables, [plot], [note.format(**sizes)], sizes)


def _family(run: str) -> int:
    """Also the measure that the run is tuned for, since choices may not look at labels."""
    return int(run.endswith("choices"))


def _table(start: str, scores: dict[str, Array], rates: dict[str, float]) -> Table:
    gains = {run: Estimate.of((scores[run] - scores[_WEAK])[:, _family(run)]) for run in rates}
    idle = "; ".join(run for run, gain in gains.items() if gain.mean <= (gain.se or 0))
    note = f"No gain beyond the standard error: {idle}." if idle else "Every objective helps."
    table = gains_table(
        f"Learning from feedback: {start}", _MEASURES, scores, "objective, feedback"
    )
    return replace(table, note=note).beside("rate", {run: str(rates[run]) for run in rates})


def _starts() -> dict[str, Learned]:
    """Parsers for a schema that has no words but its names.

    The first has the encoder and its tagger, but neither the lexicon nor the packaged weights that
    say how far to trust them.
    """
    flights = flights_schema()
    features = [each.model_dump(include={"name", "type", "range"}) for each in flights.features]
    packaged = Learned(Schema.model_validate({"name": flights.name, "features": features}))
    blank = packaged.with_network(StanceLayer(len(features)))
    blank.gatherer = Predictors(packaged.schema, TAGGERS.read_bytes(), use_lexicon=False)
    return {"encoder alone": blank, "with the lexicon": packaged}


def _train(
    start: Learned,
    pool: _Rounds,
    validation: _Rounds,
    settings: TrainSettings,
    rates: dict[str, float],
) -> dict[str, Learned]:
    """One seed's weak parser, and what each run makes of it. The first seed fills in `rates`."""
    rows = random.Random(settings.seed).sample(pool.labelled, len(pool.labelled))
    first, logged = rows[:_START_LABELS], rows[_START_LABELS:]
    weak = start.with_network(LabelTrainer(start, first).learn(settings))
    texts, ids = [row.text for row in logged], {row.id for row in logged}
    drawn = weak.sample(texts, settings.seed)
    trainers: list[LogTrainer | ChoiceTrainer] = [
        LogTrainer(weak, _ticked(logged, weak.read(texts), weak.schema, sampled=False)),
        LogTrainer(weak, _ticked(logged, drawn, weak.schema, sampled=True)),
        ChoiceTrainer(weak, [choice for choice in pool.choices if choice.id in ids]),
        ChoiceTrainer(weak, pool.choices),
    ]
    trained = {_WEAK: weak}
    for trainer, (feedback, objectives) in zip(trainers, _OBJECTIVES.items(), strict=True):
        for objective in objectives:
            run = f"{objective}, {feedback}"
            tried = [rates[run]] if run in rates else _RATES
            changes = ({"objective": objective, "rate": rate} for rate in tried)
            parsers = [
                weak.with_network(trainer.learn(settings.model_copy(update=change)))
                for change in changes
            ]
            best = 0 if run in rates else int(validation.scores(parsers)[:, _family(run)].argmax())
            rates[run], trained[run] = tried[best], parsers[best]
    return trained | {_CEILING: weak.with_network(LabelTrainer(weak, logged).learn(settings))}


def _ticked(
    rows: Sequence[Labelled], parses: Sequence[Parse], schema: Schema, *, sampled: bool
) -> list[FeedbackEntry]:
    """A simulated person ticks every statement by the label, and corrects nothing."""
    entries = []
    for row, parse in zip(rows, parses, strict=True):
        said = stances_of(parse.mentions)
        ticks = {name: said.get(name) == row.stances.get(name) for name in schema.names}
        entries.append(feedback_entry(schema, row.text, parse, ticks, sampled=sampled))
    return entries
