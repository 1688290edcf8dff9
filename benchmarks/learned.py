"""The learned parser on texts that it never saw, beside the release, the lexicon and similarity.

Run `python -m benchmarks.learned [PART ...]` with PRAGPREF_DATA_DIR set. The parts are `indirect`,
`people`, `context`, `flights` and `speed`. It exits 1 if a target is missed.
"""

import json
import logging
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.reasons import LANGUAGES, load_in_context, load_reasons
from benchmarks.release import release_path
from pragpref import Parse, Parser, Schema, TrainSettings, load_schema, read_labelled
from pragpref.datasets.flightpref import flights_schema, load_games
from pragpref.experiments.feedback import labelled_rounds
from pragpref.feedback.supervised import LabelLesson
from pragpref.files.resources import Folders
from pragpref.parsing.learned.reader import Learned
from pragpref.parsing.tools.scoring import Evaluation, Labelled, score

Cases = Sequence[tuple[Schema, list[Labelled]]]

PEOPLE = {"dining": 0.90, "eateries": 0.76}
# Run by the release and by this checkout alike. The first parse loads the encoder.
CHILD = """
import json, sys, time, pragpref
for schema, texts in json.load(sys.stdin):
    parser = pragpref.Parser(schema, "learned")
    parser.parse("to begin with")
    began = time.process_time()
    parses = [parse.to_record() for parse in parser.parse_many(texts)]
    print(json.dumps([time.process_time() - began, parses]))
"""


def in_a_child(cases: Cases, source: Path) -> list[tuple[float, list[Parse]]]:
    """The CPU seconds and the parses of each case's bare texts, by the code in `source`."""
    unknown = {"features": {"__all__": {"better"}}}
    jobs = [
        (schema.model_dump(exclude_defaults=True, exclude=unknown), [row.text for row in rows])
        for schema, rows in cases
    ]
    output = subprocess.check_output(
        [sys.executable, "-c", CHILD],
        input=json.dumps(jobs).encode(),
        env=os.environ | {"PYTHONPATH": str(source), "OMP_NUM_THREADS": "1"},
    )
    lines = map(json.loads, output.splitlines())
    return [(seconds, [Parse(**each) for each in parses]) for seconds, parses in lines]


def scored(cases: Cases) -> list[dict[str, Evaluation]]:
    """For each case, each parser's scores."""
    with release_path() as source:
        released = in_a_child(cases, source)
    results = []
    for (schema, rows), (_, before) in zip(cases, released, strict=True):
        queries = [row.query for row in rows]
        parses = {name: Parser(schema, name).parse_many(queries) for name in ("learned", "lexicon")}
        parses["released"] = before
        results.append({name: score(rows, each, schema) for name, each in parses.items()})
    return results


def similarity_f1(schema: Schema, rows: list[Labelled]) -> float:
    """The mask F1 of a feature's closest clause, at the threshold that is best on these rows."""
    embed = Parser(schema, "learned").embed
    features = embed([f"{each.label}: {each.description}" for each in schema.features])
    clauses = [[*filter(str.strip, re.split(r"[.,;!?] | but | and ", row.text))] for row in rows]
    flat = embed([clause for each in clauses for clause in each]) @ features.T
    starts = np.cumsum([0, *map(len, clauses)])[:-1]
    closeness = np.maximum.reduceat(flat, starts)
    labels = np.array([[name in row.stances for name in schema.names] for row in rows])
    masks = (closeness > threshold for threshold in np.arange(0, 1, 0.01))
    return max(2 * (mask & labels).sum() / (mask.sum() + labels.sum()) for mask in masks)


def masks(cases: Cases, targets: Sequence[float]) -> Iterator[bool]:
    for (schema, rows), scores, target in zip(cases, scored(cases), targets, strict=True):
        others = ", ".join(f"{name} {each.mask.f1:.3f}" for name, each in scores.items())
        print(f"  {schema.name}, {len(rows)} texts, mask F1: {others}, ", end="")
        print(f"similarity {similarity_f1(schema, rows):.3f}; the target is {target:.2f}")
        yield scores["learned"].mask.f1 >= target


def indirect() -> Iterator[bool]:
    cases = list(load_reasons("test"))
    return masks(cases, [0.80] * len(cases))


def people() -> Iterator[bool]:
    folder = Folders().data_dir / "reasons"
    schemas = [load_schema(folder / f"{name}.yaml") for name in PEOPLE]
    cases = [(each, read_labelled(folder / f"{each.name}.jsonl", each)) for each in schemas]
    return masks(cases, list(PEOPLE.values()))


def pooled(evaluations: Sequence[Evaluation]) -> tuple[float, float, int, int]:
    """Mask F1, stance F1, the backwards directions and all directions, over several schemas."""

    def f1(part: str) -> float:
        scores = [getattr(each, part) for each in evaluations]
        right = [each.recall * each.support for each in scores]
        return 2 * sum(right) / sum(each.support + each.given for each in scores)

    backwards = sum(each.backwards for each in evaluations)
    return f1("mask"), f1("stance"), backwards, sum(each.directions for each in evaluations)


def context() -> Iterator[bool]:
    cases = [case for language in LANGUAGES for case in load_in_context(language)]
    results, size = scored(cases), len(cases) // len(LANGUAGES)
    parts = {each: results[at * size : (at + 1) * size] for at, each in enumerate(LANGUAGES)}
    english = pooled([each["learned"] for each in parts["en"]])[0]
    for language, part in (parts | {"all": results}).items():
        for name in part[0]:
            mask, stance, backwards, directions = pooled([each[name] for each in part])
            print(f"  {language:<4}{name:<9} mask F1 {mask:.3f}, stance F1 {stance:.3f}, ", end="")
            print(f"backwards {backwards} of {directions}")
            if name != "released":
                yield backwards <= 0.03 * directions
            if name == "learned":
                yield stance >= 0.80 and mask >= english - 0.05


def flights() -> Iterator[bool]:
    schema = flights_schema()
    train, dev = (labelled_rounds(load_games(split), split) for split in ("train", "dev"))
    [scores] = scored([(schema, dev)])
    start = Learned(schema)
    trained = start.with_network(LabelLesson(start, train).learn(TrainSettings()))
    scores["trained"] = score(dev, trained.read([row.text for row in dev]), schema)
    for name, each in scores.items():
        print(f"  {name:<9} mask F1 {each.mask.f1:.3f}, stance F1 {each.stance.f1:.3f}")
    for part in "mask", "stance":
        yield getattr(scores["learned"], part).f1 >= getattr(scores["released"], part).f1 - 0.005


def speed() -> Iterator[bool]:
    folder = Folders().data_dir / "reasons"
    dining = load_schema(folder / "dining.yaml")
    cases = [
        (flights_schema(), labelled_rounds(load_games("train"), "train")),
        (dining, read_labelled(folder / "dining.jsonl", dining)),
    ]
    with release_path() as source:
        runs = [in_a_child(cases, each) for each in (Path(__file__).parents[1] / "src", source)]
    for (schema, rows), (now, _), (before, _) in zip(cases, *runs, strict=True):
        print(f"  {schema.name}: {len(rows) / now:.0f} texts a second on one core, ", end="")
        print(f"{before / now:.2f} times the release")
        yield now <= before


def main() -> int:
    parts = {each.__name__: each for each in (indirect, people, context, flights, speed)}
    logging.disable(logging.WARNING)  # The lexicon would say of each set that it can't read it.
    missed = []
    for name in sys.argv[1:] or parts:
        print(name)
        if not all(list(parts[name]())):
            missed.append(name)
    print(f"Missed: {', '.join(missed)}" if missed else "Every target is met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
