"""German questions through a translation model, adapted from answers or from a log of rewards.

Both experiments cross-validate: each question is scored by a reranker that was tuned on others.
"""

import random
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import sacrebleu
import torch
from torch import Tensor

from pragpref.experiments.maps import corpus
from pragpref.experiments.maps.candidates import translate
from pragpref.experiments.maps.corpus import Pair, TargetMap, answer_f1
from pragpref.experiments.maps.reranker import Lists, Reranker, tuned_on_log, tuned_on_outcomes
from pragpref.experiments.report import Plot, Report, gains_table
from pragpref.feedback.settings import LogObjective, TrainSettings
from pragpref.maps.answers import same_answer
from pragpref.maps.learning.supervised import train_new

START = "the translation model's best"
TUNED = "tuned by the ramp loss"
_LOGS: dict[LogObjective, str] = {"ips+r": "stochastic", "cdr": "stochastic"}
_LOGS |= {"dpm+r": "deterministic", "cdc": "deterministic"}
_FOLDS = 4


def run_german(
    bilingual: Sequence[Pair],
    english: Sequence[Pair],
    target: TargetMap,
    seeds: int,
    epochs: int,
    steps: int,
) -> Report:
    """`bilingual` pairs are already moved to the map. The parser learns from the `english` ones."""
    # Version 2 includes version 1, whose questions the parser must not have seen.
    asked = {pair.example().question.words for pair in bilingual}
    examples = [each for each in map(Pair.example, english) if each.question.words not in asked]
    parser = train_new(examples, epochs=epochs, dropout=0.1, rarest=2)
    sources = [pair.german for pair in bilingual]
    candidates, golds = translate(sources), list(map(target.gold, bilingual))
    rows = zip(bilingual, candidates, strict=True)
    questions = [
        corpus.with_placeholders(text, pair.labels(text))
        for pair, row in rows
        for text in (pair.english, *(each.text for each in row))
    ]
    flat = list(map(target.answer, corpus.filled_parses(parser, questions)))
    width = len(candidates[0]) + 1
    answers = [flat[first + 1 : first + width] for first in range(0, len(flat), width)]
    marks = zip(answers, golds, strict=True)
    is_right = torch.tensor([[same_answer(each, gold) for each in row] for row, gold in marks])
    lists = Lists.of(sources, candidates)

    def f1(choices: Tensor) -> float:
        return 100 * answer_f1(list(map(list.__getitem__, answers, choices.tolist())), golds)

    def tune(rows: Tensor, seed: int) -> Reranker:
        settings = TrainSettings(steps=steps, seed=seed)
        return tuned_on_outcomes(lists.select(rows), is_right[rows], settings)

    scores = {
        START: [f1(lists.scores.argmax(1))],
        TUNED: [f1(_cross_validated(lists, tune, seed)) for seed in range(seeds)],
        "ceiling: the best of each list": [f1(is_right.byte().argmax(1))],
        "ceiling: the English question": [100 * answer_f1(flat[::width], golds)],
    }
    note = (
        "{questions} questions of version 1, moved to another map. One English parser, trained on "
        "{pairs} other pairs. Lawrence gained about 8."
    )
    sizes = {"questions": len(golds), "pairs": len(examples), "seeds": seeds}
    return _report("maps-german", "German questions", "answer F1", scores, note, sizes)


def run_logs(bilingual: Sequence[Pair], seeds: int, steps: int) -> Report:
    sources, references = [pair.german for pair in bilingual], [pair.english for pair in bilingual]
    candidates = translate(sources)
    lists, rows = Lists.of(sources, candidates), list(zip(candidates, references, strict=True))
    sentence_bleu = sacrebleu.BLEU(effective_order=True).sentence_score
    rewards = torch.tensor(
        [[sentence_bleu(c.text, [ref]).score / 100 for c in row] for row, ref in rows]
    )

    def bleu(choices: Tensor) -> float:
        texts = [row[choice].text for row, choice in zip(candidates, choices, strict=True)]
        return float(sacrebleu.corpus_bleu(texts, [references]).score)

    def tune(rows: Tensor, seed: int, log: str, objective: LogObjective) -> Reranker:
        policy, generator = Reranker()(lists.select(rows)), torch.Generator().manual_seed(seed)
        drawn = policy.exp().multinomial(1, generator=generator)[:, 0]
        shown = drawn if log == "stochastic" else policy.argmax(1)
        settings = TrainSettings(objective=objective, steps=steps, seed=seed)
        return tuned_on_log(lists.select(rows), shown, rewards[rows, shown], settings)

    scores = {START: [bleu(lists.scores.argmax(1))]}
    for name, log in _LOGS.items():
        own = partial(tune, log=log, objective=name)
        scores[f"{name}, {log} log"] = [bleu(_cross_validated(lists, own, s)) for s in range(seeds)]
    scores["ceiling: the best of each list"] = [bleu(rewards.argmax(1))]
    note = (
        "{questions} questions of version 1. A log holds one translation of each, whose reward is "
        "its sentence BLEU."
    )
    sizes = {"questions": len(sources), "seeds": seeds}
    return _report("maps-translation", "Translation from logs", "BLEU", scores, note, sizes)


def _cross_validated(lists: Lists, tune: Callable[[Tensor, int], Reranker], seed: int) -> Tensor:
    count = len(lists.scores)
    folds = torch.tensor(random.Random(seed).sample(range(count), count)) % _FOLDS
    choices = torch.zeros(count, dtype=torch.long)
    for fold in range(_FOLDS):
        reranker = tune((folds != fold).nonzero()[:, 0], seed)
        choices[folds == fold] = reranker(lists.select(folds == fold)).argmax(1)
    return choices


def _report(
    name: str,
    title: str,
    measure: str,
    scores: dict[str, list[float]],
    note: str,
    sizes: dict[str, int],
) -> Report:
    table = gains_table(title, [measure], {run: np.c_[each] for run, each in scores.items()})
    note += f" {_FOLDS}-fold cross-validation; ± is the standard error over {{seeds}} seeds."
    return Report(name, [table], [Plot(name, measure, [table])], [note.format(**sizes)], sizes)
