"""Supervised parsing on version 2 of NLmaps, with and without placeholders for names."""

from collections import defaultdict
from collections.abc import Sequence

from pragpref.experiments.maps.corpus import Pair, exact_match, filled_parses, with_placeholders
from pragpref.experiments.maps.name_tagger import NameTagger
from pragpref.experiments.report import Estimate, Plot, Report, Table
from pragpref.maps.language.tokens import tokens_of
from pragpref.maps.learning.supervised import train_new
from pragpref.maps.parser.model import Example
from pragpref.maps.words.masking import Masked
from pragpref.maps.words.text import folded_words


def run_supervised(train: Sequence[Pair], dev: Sequence[Pair], seeds: int, epochs: int) -> Report:
    with_names = [Example(_plain(pair), tokens_of(pair.query)) for pair in train]
    examples = [pair.example() for pair in train]
    labels = [pair.labels(pair.english) for pair in train]
    texts = [pair.english for pair in dev]
    with_gold_names = [pair.example().question for pair in dev]
    scores = defaultdict(list)
    for seed in range(seeds):
        tagger = NameTagger([pair.english for pair in train], labels, seed)
        tagged = list(map(with_placeholders, texts, tagger.labels(texts)))
        masked, plain = (
            train_new(each, epochs=epochs, seed=seed, dropout=0.1, rarest=2)
            for each in (examples, with_names)
        )
        runs = {
            "no placeholders": (plain, list(map(_plain, dev))),
            "placeholders, names from a tagger": (masked, tagged),
            "placeholders, names from the gold query": (masked, with_gold_names),
        }
        for name, (model, questions) in runs.items():
            scores[name].append(100 * exact_match(filled_parses(model, questions), dev))
    rows = {name: [Estimate.of(each)] for name, each in scores.items()}
    table = Table("Supervised parsing of NLmaps version 2", ["exact match, %"], rows)
    sizes = {"train": len(train), "dev": len(dev), "seeds": seeds, "epochs": epochs}
    note = (
        "{epochs} epochs on {train} pairs, scored on {dev}. ± is the standard error over {seeds} "
        "seeds. The same templates occur on both sides of this split, so real questions are harder."
    )
    plot = Plot("maps-supervised", "exact match, %", [table])
    return Report("maps-supervised", [table], [plot], [note.format(**sizes)], sizes)


def _plain(pair: Pair) -> Masked:
    return Masked(tuple(folded_words(pair.english)), {})
