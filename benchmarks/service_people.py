"""Simulated travellers, for the service's benchmarks."""

import random
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from pragpref import Choice, Parser, load_schema
from pragpref.core.choice import Option
from pragpref.pipeline import with_mentions
from pragpref.rewards.random_options import random_options
from pragpref.service.storage.store import Store

ANSWERS_EACH = 10
# Each feature's mean weight, and what someone says when it decides their choice.
TASTES = {
    "price": (-4, "it is cheap"),
    "number_of_stops": (-2, "I want few stops"),
    "longest_stop": (-2, "a short layover"),
    "delta": (1, "I like delta"),
}


def answer(person: str, options: Sequence[Option]) -> dict[str, Any]:
    """The person's noisy choice between two flights, with its reason."""
    tastes, noise = random.Random(person), random.Random(f"{person}{options}")
    margins = {
        words: tastes.gauss(mean, 1) * (options[1][name] - options[0][name])
        for name, (mean, words) in TASTES.items()
    }
    chosen = int(sum(margins.values()) + noise.gauss(0, 1) > 0)
    return {"chosen": chosen, "reason": (max if chosen else min)(margins, key=margins.get)}


def fill(folder: Path, answers: int) -> None:
    """Store this many parsed answers about flights, ten each from people named 0, 1 and so on."""
    schema = load_schema("flights")
    options, choices = random_options(schema, 2 * answers), []
    for number, pair in enumerate(zip(options[::2], options[1::2], strict=True)):
        person = str(number // ANSWERS_EACH)
        choices.append(Choice(id=number, person=person, options=pair, **answer(person, pair)))
    with closing(Store(folder / "pragpref.db", schema)) as store:
        with store.transaction() as db:
            pass
        db.execute("PRAGMA synchronous = OFF")  # waiting for the disk would take minutes
        for choice in with_mentions(choices, Parser(schema, context=False)):
            store.add_answer(choice, None)
