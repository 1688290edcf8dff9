"""The time to draft a schema and read a survey, as its rows grow tenfold, in four layouts."""

import logging
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pragpref
from benchmarks.parsing import conclude
from pragpref.files.tables.output import write_rows

Row = dict[str, Any]
TASKS, OPTIONS = 10, 3
SIZES = 400, 4_000


def answers(people: int) -> Iterator[tuple[int, int, list[Row], int]]:
    """Each person, task, options and pick."""
    rng = random.Random(0)
    for person in range(1, people + 1):
        for task in range(1, TASKS + 1):
            options = [
                {
                    "price": rng.randrange(100, 900),
                    "hours": rng.randrange(10, 90) / 10,
                    "brand": rng.choice(["Acme", "Bolt", "Cora"]),
                }
                for _ in range(OPTIONS)
            ]
            yield person, task, options, rng.randrange(OPTIONS)


def spread(options: list[Row], prefix: str = "") -> Row:
    return {f"{prefix}{k}_{n}": v for n, each in enumerate(options, 1) for k, v in each.items()}


def wide(people: int) -> Iterator[Row]:
    for person, _, options, pick in answers(people):
        yield {"id": person, "age": 20 + person % 50, **spread(options), "choice": pick + 1}


def long(people: int) -> Iterator[Row]:
    for person, task, options, pick in answers(people):
        for n, option in enumerate(options):
            yield {"id": person, "task": task, **option, "choice": int(n == pick)}


def by_person(people: int) -> Iterator[Row]:
    rows: dict[int, Row] = {}
    for person, task, options, pick in answers(people):
        row = rows.setdefault(person, {"id": person})
        row |= spread(options, f"task{task}_") | {f"choice{task}": pick + 1}
    return iter(rows.values())


def seconds(layout: Callable[[int], Iterator[Row]], people: int, path: Path) -> float:
    """CPU time, at best of two runs, so that imports don't count."""
    write_rows(layout(people), path)
    times = []
    for _ in range(2):
        start = time.process_time()
        choices = pragpref.read_choices(path, pragpref.draft_schema(path))
        times.append(time.process_time() - start)
    assert [choice.chosen for choice in choices] == [pick for *_, pick in answers(people)]
    assert len({choice.person for choice in choices}) == people
    return min(times)


if __name__ == "__main__":
    logging.disable()
    targets = {}
    with tempfile.TemporaryDirectory() as folder:
        for layout, suffix in (wide, "csv"), (long, "csv"), (by_person, "csv"), (wide, "xlsx"):
            name = f"{layout.__name__}.{suffix}"
            few, many = (seconds(layout, people, Path(folder, name)) for people in SIZES)
            line = f"{name}: {few:.2f} s, then {many:.1f} s: {many / few:.1f} times (at most 13)"
            targets[line] = many / few <= 13
    conclude(targets)
