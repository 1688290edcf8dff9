"""The learned parser against the lexicon: untrained on new schemas, and trained on flights.

Run `python -m benchmarks.learned`, with FlightPref fetched. It exits 1 if the untrained parser's
mask F1 is below 0.80 on a test schema, or if the trained one is behind the lexicon.
"""

import sys
import time

from benchmarks.reasons import load_reasons
from pragpref.core.parse import Mention, Parse
from pragpref.core.schema import Schema
from pragpref.datasets.flightpref import flights_schema, load_games
from pragpref.experiments.feedback import labelled_rounds
from pragpref.feedback.settings import TrainSettings
from pragpref.feedback.supervised import LabelLesson
from pragpref.parsing.learned.encoder import embed
from pragpref.parsing.learned.reader import Learned
from pragpref.parsing.learned.signals import clauses_of
from pragpref.parsing.lexicon import Lexicon
from pragpref.parsing.tools.scoring import Labelled, score

TARGET = 0.80
THRESHOLD = 0.2  # The best for ClauseSimilarity on the development reasons.


class ClauseSimilarity:
    """The baseline: a clause mentions its closest feature, if that is close enough."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.features = embed([f"{each.label}: {each.description}" for each in schema.features])

    def read(self, texts: list[str]) -> list[Parse]:
        parses = []
        for text in texts:
            closeness, closest = (embed(clauses_of(text)) @ self.features.T).max(1)
            names = [self.schema.names[each] for each in closest[closeness > THRESHOLD]]
            mentions = [Mention(feature=name, stance="matters") for name in names]
            parses.append(Parse.of(mentions, self.schema, "similarity"))
        return parses


def f1s(reader, rows: list[Labelled], schema: Schema) -> tuple[float, float]:
    scores = score(rows, reader.read([row.text for row in rows]), schema)
    name = type(reader).__name__
    print(f"  {name:<17} mask F1 {scores.mask.f1:.3f}  stance F1 {scores.stance.f1:.3f}")
    return scores.mask.f1, scores.stance.f1


def main() -> int:
    met = []
    for schema, rows in load_reasons("test"):
        print(f"{schema.name}, untrained, {len(rows)} model-written reasons")
        masks = [
            f1s(kind(schema), rows, schema)[0] for kind in (Lexicon, ClauseSimilarity, Learned)
        ]
        met.append(masks[-1] >= TARGET)

    schema = flights_schema()
    train, dev = (labelled_rounds(load_games(split), split) for split in ("train", "dev"))
    start = Learned(schema)
    trained = start.with_network(LabelLesson(start, train).learn(TrainSettings()))
    print(f"flights, trained on {len(train)} labels, {len(dev)} dev utterances")
    lexicon, learned = (f1s(reader, dev, schema) for reader in (Lexicon(schema), trained))
    met += [ours >= theirs for ours, theirs in zip(learned, lexicon, strict=True)]

    texts = list({each.utterance or "" for game in load_games("train") for each in game.rounds})
    reader, began = Learned(schema), time.perf_counter()
    reader.read(texts)
    print(f"{len(texts) / (time.perf_counter() - began):.0f} texts a second, of {len(texts)}")
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
