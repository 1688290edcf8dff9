"""Cached parses against an empty FastAPI route on the same uvicorn, idle and during fits.

Run `python -m benchmarks.service_speed`. It exits 1 below half the empty route's rate. No two
requests are alike, and each is answered from the cache on disk.
"""

import asyncio
import itertools
import json
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httptools
import httpx
from fastapi import FastAPI

from benchmarks.llm_server import LlmServer
from benchmarks.service_people import fill
from benchmarks.service_process import serving
from pragpref.files.schemas import load_schema
from pragpref.rewards.random_options import random_options

TARGET = 0.5
CONNECTIONS, ROUNDS, SECONDS = 16, 5, 1.5
ANSWERS = 10_000
TEXTS = [f"Under ${n} with few stops, and not on delta" for n in range(500)]

empty = FastAPI()


@empty.get("/")
async def nothing() -> None:
    pass


@contextmanager
def serving_empty() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    flags = f"--port {port} --no-access-log --log-level warning".split()
    process = subprocess.Popen([sys.executable, "-m", "uvicorn", f"{__spec__.name}:empty", *flags])
    try:
        with httpx.Client(transport=httpx.HTTPTransport(retries=8)) as client:
            yield str(client.get(f"http://127.0.0.1:{port}").url)
    finally:
        process.terminate()
        process.wait()


def raw(method: str, path: str, body: str = "") -> bytes:
    head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}"
    return f"{head}\r\n\r\n{body}".encode()


class Caller(asyncio.Protocol):
    """Sends a request whenever the last is answered. A usual client is slower than the server."""

    def __init__(self, requests: Iterator[bytes], answers: list[tuple[int, float]]) -> None:
        self.requests, self.answers = requests, answers
        self.parser = httptools.HttpResponseParser(self)
        self.data_received = self.parser.feed_data

    def connection_made(self, transport: asyncio.Transport) -> None:
        self.transport = transport
        self.ask()

    def on_message_complete(self) -> None:
        self.answers.append((self.parser.get_status_code(), time.perf_counter() - self.asked))
        self.ask()

    def ask(self) -> None:
        self.asked = time.perf_counter()
        self.transport.write(next(self.requests))


async def load(url: str, requests: Iterator[bytes]) -> list[float]:
    """The latency of each request that was answered in SECONDS."""
    answers = []
    connect = asyncio.get_running_loop().create_connection
    address = "127.0.0.1", httpx.URL(url).port
    caller = partial(Caller, requests, answers)
    opened = [await connect(caller, *address) for _ in range(CONNECTIONS)]
    await asyncio.sleep(SECONDS)
    for transport, _ in opened:
        transport.close()
    assert {status for status, _ in answers} == {200}
    return [latency for _, latency in answers]


async def compare(title: str, url: str, parses: Iterator[bytes], empty_url: str) -> float:
    gets = itertools.repeat(raw("GET", "/"))
    rounds = [(await load(url, parses), await load(empty_url, gets)) for _ in range(ROUNDS)]
    ours, peer = (statistics.median(map(len, side)) / SECONDS for side in zip(*rounds, strict=True))
    ratio = statistics.median(len(one) / len(other) for one, other in rounds)
    slowest = 1000 * max(max(latencies) for latencies, _ in rounds)
    print(f"{title}: {ours:,.0f} parses/s, empty route {peer:,.0f}/s, ratio {ratio:.2f}", end="")
    print(f", slowest parse {slowest:.0f} ms")
    return ratio


async def measure(url: str, empty_url: str) -> float:
    fits = []
    bodies = (json.dumps({"id": n, "text": text}) for n, text in enumerate(itertools.cycle(TEXTS)))
    parses = (raw("POST", "/v1/parse", body) for body in bodies)
    async with httpx.AsyncClient(base_url=f"{url}/v1", timeout=300) as client:

        async def fit() -> None:
            options = random_options(load_schema("flights"), 2, seed=len(fits))
            await client.post("/choices", json={"person": "0", "options": options, "chosen": 0})
            fits.append((await client.get("/weights")).raise_for_status().elapsed.total_seconds())

        async def keep_fitting() -> None:
            while True:
                await fit()

        (await client.post("/parse/batch", json={"texts": TEXTS})).raise_for_status()
        await fit()  # the one that the service starts with must be over
        idle = await compare("idle", url, parses, empty_url)
        fitting = asyncio.create_task(keep_fitting())
        busy = await compare("during fits", url, parses, empty_url)
        assert fitting.cancel(), "the fits stopped early"
    print(f"a fit of {ANSWERS:,} choices took {statistics.median(fits):.1f} s")
    return min(idle, busy)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, LlmServer() as llm:
        flags = f"--schema flights --backend openai --model test --base-url {llm.url}".split()
        fill(Path(folder), ANSWERS)
        with (
            serving(Path(folder), *flags, "--rate-limit", 10**9) as service,
            serving_empty() as empty_url,
        ):
            ratio = asyncio.run(measure(service.url, empty_url))
        assert len(llm.seen) == len(TEXTS), "some parses were not cached"
    sys.exit(f"missed: the target is {TARGET}" if ratio < TARGET else 0)


if __name__ == "__main__":
    main()
