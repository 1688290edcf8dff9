"""20,000 rows through each batch API: shuffled, with 5% errors, an expired batch and 3 kills."""

import json
import random
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from aiohttp import web

from benchmarks.batch_server import BatchServer
from benchmarks.parsing import conclude, parse_command, write_texts
from pragpref import ParseCache

ROWS, BATCH_SIZE = 20_000, 4_000
PROVIDERS = {"OpenAI": [], "Anthropic": ["--backend", "litellm", "--model", "anthropic/test"]}


def fault(text: str, tries: int) -> str | None:
    rng = random.Random(f"{text} {tries}")
    # A text is asked again twice for an invalid reply, so none gets a third.
    return rng.choice(["500", "not-json"][: 2 if tries < 2 else 1]) if rng.random() < 0.05 else None


def kill_thrice(command: list[str], server: BatchServer, cache: ParseCache) -> None:
    """At the worst moments: before a submission's reply, in the wait, and while collecting."""

    def kill_at_submission(request: web.Request) -> None:
        if (
            request.method == "POST"
            and request.path.endswith("batches")
            and len(server.batches) == 2
        ):
            process.kill()

    def kill_at_poll(request: web.Request) -> None:
        if request.path.endswith("batch_4"):
            process.kill()

    server.polls = float("inf")
    for server.intercept in kill_at_submission, kill_at_poll:
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        assert process.wait() == -9
    server.polls, server.intercept = 0, lambda request: None
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while sum(1 for key in server.batches["batch_0"].bodies if cache.get(key)) < 100:
            assert process.poll() is None, "the run ended before it could be killed"
            time.sleep(0.05)
        process.kill()


def check(name: str, flags: list[str]) -> dict[str, bool]:
    with tempfile.TemporaryDirectory() as folder, BatchServer(fault, expired=(2,)) as server:
        texts, output = Path(folder, "texts.jsonl"), Path(folder, "out.jsonl")
        write_texts(texts, ROWS)
        command = [*parse_command(texts, server.url), *flags]
        command += ["--batch-api", "--batch-size", str(BATCH_SIZE)]
        kill_thrice(command, server, ParseCache(Path(folder, "cache")))
        early_output = output.exists()
        status = subprocess.run(command, stderr=subprocess.DEVNULL).returncode
        rows = [json.loads(line) for line in output.read_text().splitlines()]
    own = sum(
        (row["id"], [m["quote"] for m in row["mentions"]]) == (str(n), [f"row{n}"])
        for n, row in enumerate(rows)
    )
    outcomes = Counter(
        each for batch in server.batches.values() for each in batch.outcomes.values()
    )
    sent = sum(len(batch.bodies) for batch in server.batches.values())
    expired, _ = outcomes.pop("unfinished"), outcomes.pop(None)
    answers = sum(each.fault is None for each in server.seen)
    print(
        f"{name}: {sent:,} requests in {len(server.batches)} batches; "
        f"{outcomes.total():,} failed or were invalid, and {expired:,} expired"
    )
    return {
        f"{name}: {own:,} of {ROWS:,} rows are in place with their own answer": (
            own == len(rows) == ROWS and status == 0 and not early_output
        ),
        f"{name}: {len(server.doubled)} were submitted twice, and {answers:,} answers paid for": (
            not server.doubled and answers == ROWS
        ),
    }


if __name__ == "__main__":
    conclude({k: met for each in PROVIDERS.items() for k, met in check(*each).items()})
