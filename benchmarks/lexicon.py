"""The lexicon's speed beside the release and a keyword search, and its growth with the input."""

import itertools
import json
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks.parsing import conclude
from benchmarks.reasons import load_reasons
from benchmarks.release import release_path
from pragpref.core.limits import MAX_FEATURES, MAX_TEXT_CHARACTERS
from pragpref.core.parse import Mention, Parse
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.datasets.flightpref import as_option
from pragpref.files.schemas import load_schema
from pragpref.parsing.lexicon import Lexicon

FRAMES = ["I really want {} and {}", "{}, but not {}", "we hate {}; {} is fine", "{} over {}"]
WISHES = ["a cheap fare", "Delta", "jet blue", "fewer stops", "a short layover", "legroom"]
WISHES += [f"a price under ${dollars}" for dollars in range(10, 40)]
# Repeated up to the longest text that is allowed, each strains a different step.
STRAINS = ["no delta, ", "not ", "cheap ", "$5 ", "a", "the ", "delta is bad and ", "any airline. "]
STRAINS += ["B is cheap ", "B ", "delta? no, ", "cheap blah delta "]
ROUNDS = 3
# Runs under either version. A new parser for each schema, so that setting up and new words count.
TIMER = """
import json, logging, sys, time
import pragpref
Parser, load_schema = pragpref.Parser, pragpref.load_schema
try:
    from pragpref.core.query import Query
except ImportError:
    Query = lambda text, *context: text
logging.disable()
Parser("mushrooms", backend="lexicon").parse("to load the modules and the dictionary: colur")
times = {}
for name, files in json.load(sys.stdin).items():
    work = [(load_schema(schema), [Query(*row) for row in rows]) for schema, rows in files]
    start = time.process_time()
    for schema, queries in work:
        parses = Parser(schema, backend="lexicon").parse_many(queries)
        assert all(parse.status == "ok" for parse in parses), parses[0]
    times[name] = time.process_time() - start
print(json.dumps(times))
"""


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


def beside_release(requests: Sequence[str]) -> dict[str, float]:
    """Our CPU time over the release's, for each kind of text, in processes that take turns."""
    rng = random.Random(0)
    flights = load_schema("flights").model_dump(exclude_defaults=True)
    options = [as_option([0, 1, 0, 0, 0, 0, 0, 0]), as_option([1, 0, 1, 0, 0, 1, 1, 1])]
    domains = [
        (schema.model_dump(exclude_defaults=True), [row.text for row in rows])
        for schema, rows in itertools.islice(load_reasons("development"), 12)
    ]
    asides = [text for _, texts in domains for text in texts]
    long = [". ".join(rng.sample(asides, 6) + rng.sample(requests, 2)) for _ in range(500)]
    workloads = {
        "short texts": [(flights, [[text] for text in requests])],
        "short texts in context": [(flights, [[text, options, 0] for text in requests])],
        "long texts in context": [(flights, [[text, options, 0] for text in long])],
        "a dozen small files": [(schema, [[text] for text in texts]) for schema, texts in domains],
    }

    def timed(source: Path) -> dict[str, float]:
        output = subprocess.check_output(
            [sys.executable, "-c", TIMER],
            input=json.dumps(workloads).encode(),
            env=os.environ | {"PYTHONPATH": str(source)},
        )
        return dict(json.loads(output))

    with release_path() as release:
        runs = [(timed(Path(__file__).parents[1] / "src"), timed(release)) for _ in range(ROUNDS)]
    return {
        name: min(ours[name] for ours, _ in runs) / min(theirs[name] for _, theirs in runs)
        for name in workloads
    }


def growth(reader: Callable[[Sequence[str]], object], piece: str) -> float:
    """How many times longer a text takes when it is ten times as long."""
    text = (piece * MAX_TEXT_CHARACTERS)[:MAX_TEXT_CHARACTERS]
    short = text[: MAX_TEXT_CHARACTERS // 10]
    return seconds(partial(reader, [text])) / seconds(partial(reader, [short] * 10)) * 10


def main() -> None:
    schema = load_schema("flights")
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
            **{
                f"{ratio:.2f} of the release's time on {name} (at most 1)": ratio <= 1
                for name, ratio in beside_release(texts).items()
            },
            f"{peer:.2f} of the speed of a keyword search (at least 0.25)": peer >= 0.25,
            f"{wide:.1f} times the time with {MAX_FEATURES} features (at most 4)": wide <= 4,
            f"{worst:.1f} times the time for ten times the text (at most 20)": worst <= 20,
        }
    )


if __name__ == "__main__":
    main()
