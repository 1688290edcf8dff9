"""A parser from a few pairs learns from gold answers, or from simulated ticks on its own parses."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from pragpref.core.errors import InputError
from pragpref.experiments.maps import corpus
from pragpref.experiments.maps.corpus import Pair, TargetMap, answer_f1, exact_match
from pragpref.experiments.report import Plot, Report, gains_table
from pragpref.feedback.optimize import Objective, maximise
from pragpref.maps.answers import same_answer
from pragpref.maps.learning import objectives
from pragpref.maps.learning.supervised import train_new
from pragpref.maps.parser.model import Example, Model
from pragpref.maps.settings import MapTrainSettings
from pragpref.maps.statements import statements

_FROM_ANSWERS = ("ramp", "ramp+t")
_FROM_TICKS = ("b2s", "dpm", "dpm+osl", "dpm+t", "dpm+t+osl", "dpm+t+wrong")
_HER_GAINS = {
    "ramp+t, from gold answers": "over 12",
    "b2s, from ticks": "5.77",
    "dpm+t+osl, from ticks": "6.96",
}
_START_EPOCHS = 20
# These, and the command's steps, were chosen on the validation split.
_RATE, _TICKS_BATCH, _ANSWERS_BATCH = 0.003, 64, 96
_REHEARSED, _REHEARSAL_WEIGHT = 24, 0.5


def run_feedback(
    train: Sequence[Pair],
    dev: Sequence[Pair],
    target: TargetMap,
    seeds: int,
    pairs: int,
    steps: int,
) -> Report:
    unmoved, dev_tried = list(map(Pair.example, train)), len(dev)
    train, dev = target.moved(train), target.moved(dev)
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
        settings = MapTrainSettings(steps=steps, rate=_RATE, seed=seed)
        for name, model in _models(cases[:pairs], cases[pairs:], others, target, settings):
            parses = corpus.filled_parses(model, questions)
            f1 = answer_f1(list(map(target.answer, parses)), golds)
            scores[name].append([100 * f1, 100 * exact_match(parses, dev)])
    sizes = {"kept": len(train), "tried": len(unmoved), "scored": len(dev), "scored_of": dev_tried}
    sizes |= {"answers": len(train) - pairs, "ticked": len(train) - pairs + len(others)}
    sizes |= {"pairs": pairs, "seeds": seeds, "steps": steps}
    note = (
        "Pairs were moved to another map, where {kept} of {tried} have an answer. The start learns "
        "from {pairs} of those, and rehearses them later. Then {ticked} questions give ticks for "
        "{steps} steps, or {answers} give answers for half as many. Scored on {scored} "
        "of {scored_of} other pairs. ± is the standard error over {seeds} seeds. Her maps differ, "
        "so only the differences between methods compare."
    )
    measures = ("answer F1", "exact match, %")
    table = gains_table("Learning to parse from feedback", measures, scores, "objective")
    plot = Plot("maps-feedback", "gain in answer F1", [table.column("gain in answer F1")])
    table = table.beside("her gain", _HER_GAINS)
    return Report("maps-feedback", [table], [plot], [note.format(**sizes)], sizes)


def _simulated_ticks(shown: Example, gold: Example) -> list[bool]:
    """A statement is ticked right if the gold query makes it too."""
    true = {each.text for each in statements(gold.tokens, gold.question.fills)}
    return [each.text in true for each in statements(shown.tokens, shown.question.fills)]


def _models(
    labelled: list[tuple[Pair, Example]],
    rest: list[tuple[Pair, Example]],
    others: list[Example],
    target: TargetMap,
    settings: MapTrainSettings,
) -> Iterator[tuple[str, Model]]:
    judged = [*(example for _, example in rest), *others]
    questions = [example.question for example in judged]
    # It may read the other questions' words, but emits only the tags of its own pairs.
    words = sorted({word for question in questions for word in question.words})
    examples = [example for _, example in labelled]
    start = train_new(examples, epochs=_START_EPOCHS, seed=settings.seed, words=words)
    yield "the start", start

    shown = list(map(Example, questions, start.parses(questions, corpus.BEAM)))
    ticks = list(map(_simulated_ticks, shown, judged))
    golds = [target.gold(pair) for pair, _ in rest]

    def judge(at: int, tokens: tuple[str, ...]) -> bool:
        return same_answer(target.answer(questions[at].filled(tokens)), golds[at])

    def trained(objective: Objective[Model], size: int, steps: int, batch: int) -> Model:
        known = partial(random.Random(settings.seed).choices, examples, k=_REHEARSED)
        objective = objectives.with_rehearsal(objective, known, _REHEARSAL_WEIGHT)
        return maximise(start, size, objective, settings.model_copy(update={"steps": steps}), batch)

    for name in _FROM_ANSWERS:
        objective = objectives.response_based(questions, judge, name, settings.margin)
        halved = (settings.steps + 1) // 2
        yield f"{name}, from gold answers", trained(objective, len(rest), halved, _ANSWERS_BATCH)
    for name in _FROM_TICKS:
        objective = objectives.counterfactual(shown, ticks, name)
        yield f"{name}, from ticks", trained(objective, len(shown), settings.steps, _TICKS_BATCH)
