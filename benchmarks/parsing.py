"""What the parsing benchmarks share: input files, the command, and a verdict per target."""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

CONCURRENCY = 32

_WISHES = [
    "as cheap as possible",
    "not delta",
    "I really like jetblue but would take southwest",
    "no more than one stop",
    "I don't care about the price",
    "short layovers please",
    "around 40 dollars",
    "plenty of time before my meeting",
]


class Measured(NamedTuple):
    seconds: float
    peak_megabytes: float
    status: int
    cpu_seconds: float


def write_texts(path: Path, count: int) -> None:
    """Distinct texts, so that no two share a call. Each starts with a word of its own."""
    rng = random.Random(0)
    with path.open("w") as file:
        for number in range(count):
            text = f"row{number} " + ", and ".join(rng.sample(_WISHES, 2))
            print(json.dumps({"id": str(number), "text": text, "wave": number % 7}), file=file)


def parse_command(texts: Path, url: str | None = None, schema: object = "flights") -> list[str]:
    """`pragpref parse`, writing beside `texts`, with the lexicon or else the LLM at `url`."""
    command = [sys.executable, "-m", "pragpref", "parse", texts, "--schema", schema]
    command += ["-o", texts.with_name("out.jsonl"), "--cache-dir", texts.with_name("cache")]
    if url:
        command += ["--backend", "openai", "--model", "test", "--base-url", url]
        command += ["--concurrency", CONCURRENCY]
    return list(map(str, command))


def measure(command: list[str]) -> Measured:
    """A whole process, its start-up included."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    seconds, cpu_seconds = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return Measured(seconds, usage.ru_maxrss / 1024, process.returncode, cpu_seconds)


def conclude(targets: dict[str, bool]) -> None:
    for target, met in targets.items():
        print(f"{'met   ' if met else 'MISSED'} {target}")
    sys.exit(0 if all(targets.values()) else 1)
