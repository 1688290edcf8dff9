"""A parser from a few pairs learns from gold answers, or from simulated ticks on its own parses."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from pragpref.core.errors import InputError
from pragpref.experiments.maps.corpus import Pair, TargetMap, answer_f1, best_parses, exact_match
from pragpref.experiments.report import Cell, Estimate, Plot, Report, Table
from pragpref.feedback.optimize import ascend
from pragpref.maps.answers import same_answer
from pragpref.maps.learning import objectives
from pragpref.maps.learning.supervised import train_new
from pragpref.maps.parser.model import Example, Model
from pragpref.maps.settings import MapTrainSettings
from pragpref.maps.statements import statements

START = "the start"
FAMILIES = {
    "gold answers": ("ramp", "ramp+t"),
    "ticks": ("b2s", "dpm", "dpm+osl", "dpm+t", "dpm+t+osl", "dpm+t+wrong"),
}
_HER_GAINS = {"ramp+t": "over 12", "b2s": "5.77", "dpm+t+osl": "6.96"}
_START_EPOCHS = 20
# These, and the command's rate and steps, were chosen on the validation split.
_TICKS_BATCH, _ANSWERS_BATCH = 64, 96
_REHEARSED, _REHEARSAL_WEIGHT = 24, 0.5


def run_feedback(
    train: Sequence[Pair],
    dev: Sequence[Pair],
    target: TargetMap,
    *,
    seeds: int,
    pairs: int,
    settings: MapTrainSettings,
    methods: Sequence[str] = (*FAMILIES["gold answers"], *FAMILIES["ticks"]),
) -> Report:
    unmoved = list(map(Pair.example, train))
    (train, tried), (dev, dev_tried) = target.moved(train), target.moved(dev)
    if len(train) <= pairs or not dev:
        raise InputError(f"only {len(train)} pairs have an answer on the map; lower --pairs")
    cases = [(pair, pair.example()) for pair in train]
    # Ticks need no answer, so the questions that have none on this map can get them too.
    answerable = {example.question.words for _, example in cases}
    others = [each for each in unmoved if each.question.words not in answerable]
    questions, golds = [pair.example().question for pair in dev], list(map(target.gold, dev))
    scores = defaultdict(list)
    for seed in range(seeds):
        random.Random(seed).shuffle(cases)
        seeded = settings.model_copy(update={"seed": seed})
        for name, model in _models(cases[:pairs], cases[pairs:], others, target, seeded, methods):
            parses = zip(questions, best_parses(model, questions), strict=True)
            f1 = answer_f1(
                [target.answer(question.filled(each)) for question, each in parses], golds
            )
            scores[name].append([100 * f1, 100 * exact_match(model, questions, dev)])
    sizes = {"kept": len(train), "tried": tried, "scored": len(dev), "scored_of": dev_tried}
    sizes |= {"answers": len(train) - pairs, "ticked": len(train) - pairs + len(others)}
    return _report(scores, sizes | {"pairs": pairs, "seeds": seeds, "steps": settings.steps})


def simulated_ticks(shown: Example, gold: Example) -> objectives.Ticked:
    """A statement is ticked right if the gold query makes it too."""
    true = {each.text for each in statements(gold.tokens, gold.question.fills)}
    said = statements(shown.tokens, shown.question.fills)
    return objectives.Ticked(shown, [each.text in true for each in said])


def _models(
    labelled: list[tuple[Pair, Example]],
    rest: list[tuple[Pair, Example]],
    others: list[Example],
    target: TargetMap,
    settings: MapTrainSettings,
    methods: Sequence[str],
) -> Iterator[tuple[str, Model]]:
    judged = [*(example for _, example in rest), *others]
    questions = [example.question for example in judged]
    # It may read the other questions' words, but emits only the tags of its own pairs.
    words = sorted({word for question in questions for word in question.words})
    examples = [example for _, example in labelled]
    start = train_new(examples, epochs=_START_EPOCHS, seed=settings.seed, words=words)
    yield START, start

    shown = map(Example, questions, best_parses(start, questions))
    log = list(map(simulated_ticks, shown, judged))
    golds = [target.gold(pair) for pair, _ in rest]

    def judge(at: int, tokens: tuple[str, ...]) -> bool:
        return same_answer(target.answer(questions[at].filled(tokens)), golds[at])

    for name in methods:
        if name in FAMILIES["ticks"]:
            objective = objectives.counterfactual(log, name)
            size, batch, paced = len(log), _TICKS_BATCH, settings
        else:
            objective = objectives.response_based(questions, judge, name, settings.margin)
            size, batch = len(rest), _ANSWERS_BATCH
            paced = settings.model_copy(update={"steps": (settings.steps + 1) // 2})
        known = partial(random.Random(settings.seed).choices, examples, k=_REHEARSED)
        objective = objectives.with_rehearsal(objective, known, _REHEARSAL_WEIGHT)
        yield name, ascend(start, size, objective, paced, batch)


def _report(scores: dict[str, list[list[float]]], sizes: dict[str, int]) -> Report:
    rows: dict[str, list[Cell]] = {}
    for name, values in scores.items():
        family = next((kind for kind, names in FAMILIES.items() if name in names), None)
        gain = Estimate.of(np.subtract(values, scores[START])[:, 0]) if family else None
        label = f"{name}, from {family}" if family else name
        rows[label] = [gain, *map(Estimate.of, np.transpose(values)), _HER_GAINS.get(name)]
    columns = ["gain in answer F1", "answer F1", "exact match, %", "her gain"]
    table = Table("Learning to parse from feedback", columns, rows, across="objective")
    gains = Table(table.title, columns, {k: v for k, v in rows.items() if k != START})
    note = (
        "Pairs were moved to another map, where {kept} of {tried} have an answer. The start learns "
        "from {pairs} of those, and rehearses them later. Then {ticked} questions give ticks for "
        "{steps} steps, or {answers} give answers for half as many. Scored on {scored} "
        "of {scored_of} other pairs. ± is the standard error over {seeds} seeds. Her maps differ, "
        "so only the differences between methods compare."
    )
    plot = Plot("maps-feedback", "gain in answer F1", [gains])
    return Report("maps-feedback", [table], [plot], [note.format(**sizes)], sizes)
