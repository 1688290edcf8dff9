"""The learned parser beside the lexicon, a logistic regression and sentence-transformers.

Run `python -m benchmarks.learned [PART ...]` with PRAGPREF_DATA_DIR set. It exits 1 if a target is
missed. The parts are `people`, `flights`, `context`, `labels` and `speed`. A further one, `design`,
scores the sets on which designs are compared: work on that one, and only report the others.
"""

import logging
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold

from benchmarks.reasons import LANGUAGES, load_in_context, load_reasons, real
from benchmarks.reasons.real import Case
from pragpref import Parse, Parser, TrainSettings
from pragpref.datasets.flightpref import flights_schema, load_games
from pragpref.experiments.feedback import labelled_rounds
from pragpref.feedback.supervised import LabelTrainer
from pragpref.parsing.encoder import ENGLISH
from pragpref.parsing.learned.reader import Learned
from pragpref.parsing.tools.scoring import Evaluation, Scores, score

# The least mask F1 and stance F1 in context.
CONTEXT = {
    "en": (0.805, 0.75),
    "de": (0.743, 0.625),
    "es": (0.722, 0.630),
    "zh": (0.754, 0.629),
    "fr": (0.723, 0.636),
}


class Pooled(NamedTuple):
    """Scores over several schemas."""

    mask: float
    precision: float
    stance: float
    backwards: float

    @classmethod
    def of(cls, evaluations: Sequence[Evaluation]) -> "Pooled":
        def pooled(scores: Iterable[Scores]) -> Scores:
            counts = [
                (round(each.recall * each.support), each.given, each.support) for each in scores
            ]
            return Scores.of(*map(sum, zip(*counts, strict=True))) if counts else Scores.of(0, 1, 0)

        mask = pooled(each.mask for each in evaluations)
        stance = pooled(each.stance for each in evaluations if each.stance)
        directions = max(sum(each.directions for each in evaluations), 1)
        backwards = sum(each.backwards for each in evaluations) / directions
        return cls(mask.f1, mask.precision or 0, stance.f1, backwards)

    def __str__(self) -> str:
        stances = f", stance F1 {self.stance:.3f}, {self.backwards:.1%} backwards"
        return (
            f"mask F1 {self.mask:.3f}, precision {self.precision:.3f}{stances * bool(self.stance)}"
        )


def compare(title: str, cases: Iterable[Case]) -> Pooled:
    """Print both offline parsers' scores, and give those of `learned`."""
    cases = list(cases)
    for name in "lexicon", "learned":
        scores = Pooled.of(
            [score(rows, Parser(s, name).parse_many(r.query for r in rows), s) for s, rows in cases]
        )
        print(f"  {title:<18}{name:<9}{scores}")
    return scores


def people() -> Iterator[bool]:
    scores = compare("arguments", [real.arguments()])
    yield scores.mask >= 0.70 and scores.precision >= 0.70 and scores.stance >= 0.63
    for name, target in ("eateries", 0.80), ("dining", 0.90):
        yield compare(name, [real.reviews(name)]).mask >= target


def flights() -> Iterator[bool]:
    scores = compare("dev", [(flights_schema(), labelled_rounds(load_games("dev"), "dev"))])
    yield scores.mask >= 0.985 and scores.stance >= 0.952


def context() -> Iterator[bool]:
    for language in LANGUAGES:
        scores, (mask, stance) = compare(language, load_in_context(language)), CONTEXT[language]
        yield scores.mask >= mask and scores.stance >= stance and scores.backwards <= 0.03


def labels() -> Iterator[bool]:
    """Five folds of the 250 argument reasons: each trains on 200, and is scored on the rest."""
    schema, rows = real.arguments()
    start, parses = Learned(schema), dict[int, Parse]()
    vectors = ENGLISH.embed([row.text for row in rows])
    right = np.array([[name in row.stances for name in schema.names] for row in rows])
    chances = np.zeros(right.shape)
    for train, test in KFold(5, shuffle=True, random_state=0).split(rows):
        network = LabelTrainer(start, [rows[each] for each in train]).learn(TrainSettings())
        read = start.with_network(network).read([rows[each].query for each in test])
        parses.update(zip(test, read, strict=True))
        for column in np.flatnonzero(right[train].any(0)):
            regression = LogisticRegression(C=10, class_weight="balanced", max_iter=1000)
            regression.fit(vectors[train], right[train, column])
            chances[test, column] = regression.predict_proba(vectors[test])[:, 1]
    trained = Pooled.of([score(rows, [parses[each] for each in range(len(rows))], schema)])
    masks = (chances > threshold for threshold in np.arange(0.1, 0.9, 0.02))
    peer = max(2 * (mask & right).sum() / (mask.sum() + right.sum()) for mask in masks)
    print(f"  trained on 200 labels: {trained}")
    print(f"  a regression per feature, at its best threshold on the scored rows: {peer:.3f}")
    yield trained.mask >= 0.75 and trained.mask > peer


def speed() -> Iterator[bool]:
    from sentence_transformers import SentenceTransformer

    schema, rows = real.reviews("dining")
    texts = [row.text for row in rows]
    torch.set_num_threads(1)
    readers = Parser(schema, "learned").parse_many, SentenceTransformer(ENGLISH.name).encode

    def rate(read) -> float:
        read(texts[:5])
        began = time.process_time()
        read(texts)
        return len(texts) / (time.process_time() - began)

    ours, peer = map(
        median, zip(*([rate(read) for read in readers] for _ in range(3)), strict=True)
    )
    print(f"  dining: {ours:.0f} texts a second of CPU, {ours / peer:.2f} times ", end="")
    print(f"one float32 pass under sentence-transformers ({peer:.0f})")
    yield ours >= peer


def design() -> Iterator[bool]:
    for split in "choose", "check":
        for case in real.design_sets(split):
            compare(f"{case[0].name}, {split}", [case])
    compare("hints", load_reasons("hints"))
    yield True


def main() -> int:
    parts = {each.__name__: each for each in (people, flights, context, labels, speed)}
    logging.disable(logging.WARNING)  # The lexicon would say of each set that it can't read it.
    missed = []
    for name in sys.argv[1:] or parts:
        print(name)
        if not all(list((parts | {"design": design})[name]())):
            missed.append(name)
    print(f"Missed: {', '.join(missed)}" if missed else "No target is missed.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
