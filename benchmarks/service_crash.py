"""Fifty participants answer at once while the service is killed with SIGKILL, three times.

Run `python -m benchmarks.service_crash`. It exits 1 if an acknowledged answer is lost, changed,
stored twice or left unparsed.
"""

import asyncio
import json
import statistics
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from subprocess import Popen
from typing import Any

import httpx

from benchmarks.service_process import serving

PARTICIPANTS, QUESTIONS, KILLS = 50, 20, 3
TOTAL = PARTICIPANTS * QUESTIONS


class Crowd:
    """Participants who, like the page, send an answer again until it is acknowledged."""

    def __init__(self) -> None:
        self.keys: dict[str, str] = {}
        self.unanswered: dict[str, dict[str, Any]] = {}
        self.acknowledged: dict[str, dict[str, Any]] = {}
        self.latencies: list[float] = []
        self.interrupted = self.repeats = 0

    async def invite(self, client: httpx.AsyncClient) -> None:
        for number in range(PARTICIPANTS):
            plan = {"questions": QUESTIONS, "selection": "random" if number % 2 else "chosen"}
            link = (await client.post("/v1/links", json=plan)).raise_for_status().json()
            self.keys[link["person"]] = link["url"].partition("#")[2]

    def set_going(self, client: httpx.AsyncClient) -> asyncio.Future[list[None]]:
        return asyncio.gather(*(self.take_part(client, person) for person in self.keys))

    async def take_part(self, client: httpx.AsyncClient, person: str) -> None:
        headers = {"Authorization": f"Bearer {self.keys[person]}"}
        try:
            while True:
                if person not in self.unanswered:
                    progress = (await client.get("/v1/study", headers=headers)).raise_for_status()
                    if not (question := progress.json()["question"]):
                        return
                    self.unanswered[person] = question
                await self.answer(client, person, headers)
        except httpx.TransportError:
            self.interrupted += 1

    async def answer(self, client: httpx.AsyncClient, person: str, headers: dict[str, str]) -> None:
        number, options = self.unanswered[person]["number"], self.unanswered[person]["options"]
        chosen = int(options[1]["price"] < options[0]["price"])
        given = {"chosen": chosen, "reason": f"cheaper, says {person} in round {number}"}
        reply = await client.post(
            "/v1/study/answers", json={"number": number, **given}, headers=headers
        )
        self.repeats += reply.raise_for_status().json()["repeated"]
        self.latencies.append(reply.elapsed.total_seconds())
        self.acknowledged[f"{person}/{reply.json()['id']}"] = {"options": options, **given}
        del self.unanswered[person]

    def lost(self, rows: list[dict[str, Any]]) -> set[str]:
        stored = {row["id"]: row for row in rows}
        sent = self.acknowledged.items()
        return {id for id, answer in sent if not answer.items() <= stored.get(id, {}).items()}


async def export(client: httpx.AsyncClient) -> list[dict[str, Any]]:
    reply = (await client.get("/v1/export/choices.jsonl")).raise_for_status()
    return list(map(json.loads, reply.text.splitlines()))


@asynccontextmanager
async def one_life(folder: Path) -> AsyncIterator[tuple[httpx.AsyncClient, Popen[bytes]]]:
    # The server drops idle connections, which a browser, unlike httpx, takes in its stride.
    limits = httpx.Limits(max_keepalive_connections=0)
    with serving(folder, "--schema", "flights", "--backend", "stub") as service:
        async with httpx.AsyncClient(base_url=service.url, timeout=120, limits=limits) as client:
            yield client, service.process


async def run(folder: Path) -> bool:
    crowd, lost = Crowd(), set()
    for kill in range(1, KILLS + 1):
        async with one_life(folder) as (client, process):
            lost |= crowd.lost(await export(client))
            if not crowd.keys:
                await crowd.invite(client)
            everyone = crowd.set_going(client)
            while len(crowd.acknowledged) < kill * TOTAL / (KILLS + 1) and not everyone.done():
                await asyncio.sleep(0.002)
            process.kill()
            await everyone
    async with one_life(folder) as (client, _):
        await crowd.set_going(client)
        for _ in range(120):
            rows = await export(client)
            if not (unparsed := sum("mentions" not in row for row in rows)):
                break
            await asyncio.sleep(0.5)
    lost |= crowd.lost(rows)
    print(f"{PARTICIPANTS} participants, {KILLS} kills, {crowd.interrupted} requests cut off")
    print(f"{len(crowd.acknowledged):,} answers acknowledged, {len(rows):,} stored")
    print(f"{len(lost)} lost, {unparsed} unparsed, {crowd.repeats} resent and stored once")
    print(f"median time to acknowledge: {1000 * statistics.median(crowd.latencies):.0f} ms")
    whole = len(rows) == len(crowd.acknowledged) == TOTAL
    return whole and crowd.interrupted > 0 and not lost and not unparsed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if asyncio.run(run(Path(scratch))) else "missed")
