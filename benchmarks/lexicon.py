"""The lexicon's accuracy on flight requests, and its speed beside a keyword search."""

import itertools
import re
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from benchmarks.parsing import conclude
from pragpref import Parser, evaluate
from pragpref.core.limits import MAX_FEATURES, MAX_TEXT_CHARACTERS
from pragpref.core.parse import Mention, Parse
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.datasets.flightpref import load_games
from pragpref.files.resources import DATA
from pragpref.files.schemas import load_schema
from pragpref.files.tables.rows import read_rows
from pragpref.parsing.lexicon.reader import Lexicon

FRAMES = ["I really want {} and {}", "{}, but not {}", "we hate {}; {} is fine", "{} over {}"]
WISHES = ["a cheap fare", "Delta", "jet blue", "fewer stops", "a short layover", "legroom"]
WISHES += [f"a price under ${dollars}" for dollars in range(10, 40)]
# Repeated up to the longest text that is allowed, each strains a different step.
STRAINS = ["no delta, ", "not ", "cheap ", "$5 ", "a", "the ", "delta is bad and ", "any airline. "]
STRAINS += ["B is cheap ", "B ", "delta? no, ", "cheap blah delta "]
STRAINS += ["mostly price, then ", "delta 🤮 ", "don&#39;t ", "&amp;", "if tied delta, "]


def seconds(work: Callable[[], object]) -> float:
    """The least CPU time of several runs, which a busy machine disturbs least."""
    times = []
    for _ in range(5):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def keywords(schema: Schema, texts: Sequence[str]) -> list[Parse]:
    """The peer: one regular expression per feature, with no stances, in the same result types."""
    patterns = {
        each.name: re.compile("|".join([each.label, *each.synonyms, *each.more, *each.less]), re.I)
        for each in schema.features
    }
    parses = []
    for text in texts:
        found = ((name, pattern.search(text)) for name, pattern in patterns.items())
        mentions = [
            Mention(feature=name, stance="matters", quote=hit[0]) for name, hit in found if hit
        ]
        parses.append(Parse.of(mentions, schema, "keywords"))
    return parses


def read(lexicon: Lexicon, schema: Schema, texts: Sequence[str]) -> list[Parse]:
    return [Parse.of(lexicon.read_query(Query(text)), schema, "lexicon") for text in texts]


def growth(reader: Callable[[Sequence[str]], object], piece: str) -> float:
    """How many times longer a text takes when it is ten times as long."""
    text = (piece * MAX_TEXT_CHARACTERS)[:MAX_TEXT_CHARACTERS]
    short = text[: MAX_TEXT_CHARACTERS // 10]
    return seconds(partial(reader, [text])) / seconds(partial(reader, [short] * 10)) * 10


def print_accuracy(schema: Schema) -> None:
    rounds = {each.id: each for game in load_games("dev") for each in game.rounds}
    labels = (row.values for row in read_rows(DATA / "labels" / "flights-dev.jsonl"))
    alone: list[dict[str, Any]] = [
        label | {"text": rounds[label["id"]].utterance} for label in labels
    ]
    in_context = [
        row | {"options": rounds[row["id"]].options, "chosen": rounds[row["id"]].chosen}
        for row in alone
    ]
    for name, rows in (("alone", alone), ("in context", in_context)):
        scores = evaluate(rows, Parser(schema, "lexicon"))
        assert scores.stance
        print(f"flights-dev, {name}: mask F1 {scores.mask.f1:.3f}, stance {scores.stance.f1:.3f}")


def main() -> None:
    schema = load_schema("flights")
    print_accuracy(schema)
    texts = [frame.format(*pair) for frame in FRAMES for pair in itertools.permutations(WISHES, 2)]
    padding = [
        {"name": f"extra{n}", "type": "number"} for n in range(MAX_FEATURES - len(schema.names))
    ]
    largest = load_schema(schema.model_dump() | {"features": [*schema.features, *padding]})
    reader = partial(read, Lexicon(schema), schema)
    ours = seconds(partial(reader, texts))
    peer = seconds(partial(keywords, schema, texts)) / ours
    wide = seconds(partial(read, Lexicon(largest), largest, texts)) / ours
    worst = max(growth(reader, piece) for piece in STRAINS)
    print(f"lexicon: {len(texts) / ours:,.0f} distinct short texts a second")
    conclude(
        {
            f"{peer:.2f} of the speed of a keyword search (at least 0.25)": peer >= 0.25,
            f"{wide:.1f} times the time with {MAX_FEATURES} features (at most 4)": wide <= 4,
            f"{worst:.1f} times the time for ten times the text (at most 20)": worst <= 20,
        }
    )


if __name__ == "__main__":
    main()
