"""Whether the service slows as it fills, or as more people answer at once.

Run `python -m benchmarks.service_scale`, or add `weights` or `crowd` for one half. It exits 1 on
a miss. The population is renewed in the background throughout, as in a real study.
"""

import asyncio
import random
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import aiohttp

from benchmarks.service_people import ANSWERS_EACH, answer, fill
from benchmarks.service_process import serving
from pragpref import load_schema
from pragpref.rewards.random_options import random_options

FEW_ANSWERS, MANY_ANSWERS, ROUNDS, WEIGHTS_TARGET = 200, 20_000, 60, 2
STORED_ANSWERS, PAUSE_SECONDS, CROWD_TARGET = 2_000, (4, 12), 3
# Participants, and the seconds for which they answer. A percentile of a few needs longer.
CROWDS = {10: 100, 200: 45}


class Client:
    """httpx, with 200 connections, would take more of the machine than the service does."""

    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session

    async def call(self, path: str, body: object = None, key: str = "") -> Any:
        method, headers = "GET" if body is None else "POST", {"Authorization": f"Bearer {key}"}
        async with self._session.request(method, path, json=body, headers=headers) as reply:
            return await reply.json()


@asynccontextmanager
async def service_with(answers: int) -> AsyncIterator[Client]:
    """A service that holds this many answers, and has fitted them."""
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder), answers)
        # Idle connections are dropped before the server would drop them.
        connector = aiohttp.TCPConnector(limit=0, keepalive_timeout=3)
        with serving(Path(folder), "--schema", "flights") as service:
            options = {"connector": connector, "raise_for_status": True}
            async with aiohttp.ClientSession(f"{service.url}/v1/", **options) as session:
                client, started = Client(session), time.perf_counter()
                await client.call("people/0/weights")
                print(f"{answers:,} answers: first fit {time.perf_counter() - started:.1f} s")
                await client.call("people/0/question")
                yield client


async def weights() -> bool:
    """The time of a person's weights, just after their new answer."""
    async with service_with(FEW_ANSWERS) as few, service_with(MANY_ANSWERS) as many:
        times: dict[Client, list[float]] = {few: [], many: []}
        for number in range(ROUNDS):
            person = str(number % (FEW_ANSWERS // ANSWERS_EACH))
            options = random_options(load_schema("flights"), 2, seed=number + 1)
            choice = {"person": person, "options": options, **answer(person, options)}
            for client, taken in times.items():
                await asyncio.sleep(0.1)
                await client.call("choices", choice)
                started = time.perf_counter()
                await client.call(f"people/{person}/weights")
                taken.append(1000 * (time.perf_counter() - started))
    small, large = map(statistics.median, times.values())
    print(
        f"a person's weights, median of {ROUNDS}: {small:.1f} ms with {FEW_ANSWERS:,} answers, "
        f"{large:.1f} ms with {MANY_ANSWERS:,}, ratio {large / small:.2f} (target {WEIGHTS_TARGET})"
    )
    return large / small <= WEIGHTS_TARGET


async def take_part(client: Client, name: str, key: str, seconds: float) -> list[float]:
    """The milliseconds from each press of Continue until the next question is there."""
    rng, waits, end = random.Random(name), [], time.monotonic() + seconds
    await asyncio.sleep(rng.uniform(0, statistics.mean(PAUSE_SECONDS)))
    question = (await client.call("study", key=key))["question"]
    while time.monotonic() + (pause := rng.uniform(*PAUSE_SECONDS)) < end:
        await asyncio.sleep(pause)
        body = {"number": question["number"], **answer(name, question["options"])}
        started = time.perf_counter()
        await client.call("study/answers", body, key)
        question = (await client.call("study", key=key))["question"]
        waits.append(1000 * (time.perf_counter() - started))
    return waits


async def crowd() -> bool:
    """The wait between chosen questions, for participants who give a reason each time."""
    percentiles = []
    for size, seconds in CROWDS.items():
        async with service_with(STORED_ANSWERS) as client:
            order = {"people": [f"p{n}" for n in range(size)], "selection": "chosen"}
            links = (await client.call("links/batch", order | {"questions": 50}))["links"]
            keys = {link["person"]: link["url"].partition("#")[2] for link in links}
            everyone = (take_part(client, *each, seconds) for each in keys.items())
            waits = [wait for own in await asyncio.gather(*everyone) for wait in own]
        percentiles.append(statistics.quantiles(waits, n=20)[-1])
        print(
            f"{size} participants, {len(waits):,} answers: median {statistics.median(waits):.0f} "
            f"ms, 95th percentile {percentiles[-1]:.0f} ms"
        )
    ratio = percentiles[1] / percentiles[0]
    print(f"ratio of the 95th percentiles {ratio:.2f} (target {CROWD_TARGET})")
    return ratio <= CROWD_TARGET


if __name__ == "__main__":
    halves = {"weights": weights, "crowd": crowd}
    met = [asyncio.run(halves[name]()) for name in sys.argv[1:] or halves]
    sys.exit(0 if all(met) else "missed")
