"""`--engine ray` on a head and two workers, against one process.

`speed` parses 200,000 texts with the lexicon. Two numbers after it change the texts and the rounds,
of which the median is judged. `faults` kills a worker's whole node in the middle of an LLM job and
of a lexicon job. With no argument, both run.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from filecmp import cmp
from pathlib import Path

from ray.cluster_utils import Cluster

from benchmarks.llm_server import LlmServer
from benchmarks.parsing import CONCURRENCY, conclude, measure, parse_command, write_texts
from benchmarks.ray_cluster import ray_cluster
from pragpref.parsing.engines.distributed.cluster import NO_ACCELERATORS

LLM_ROWS, LEXICON_ROWS = 4_000, 20_000


def on(cluster: Cluster, command: list[str]) -> list[str]:
    return [*command, "--engine", "ray", "--ray-address", cluster.address]


def speed(cluster: Cluster, texts: Path, rows: int = 200_000, rounds: int = 1) -> dict[str, bool]:
    output, command = texts.with_name("out.jsonl"), parse_command(texts)
    write_texts(texts, rows // 10)
    small = measure(on(cluster, command))
    write_texts(texts, rows)
    expected, pairs = output.with_name("expected.jsonl"), []
    for _ in range(rounds):  # In turns, as a shared machine's speed drifts.
        pairs.append((measure([*command, "-o", str(expected)]), measure(on(cluster, command))))
        assert [each.status for each in pairs[-1]] == [0, 0]
        print("one process {:.1f} s, two workers {:.1f} s".format(*(r.seconds for r in pairs[-1])))
    alone, spread = sorted(pairs, key=lambda pair: pair[0].seconds / pair[1].seconds)[rounds // 2]
    runs = {"one process": alone, "two workers": spread, "two workers, a tenth of the rows": small}
    for name, run in runs.items():
        assert run.status == 0, name
        own = f"{run.cpu_seconds:.1f} s of CPU and {run.peak_megabytes:.0f} MB"
        print(f"{name:33} {run.seconds:6.1f} s; the command itself took {own}")
    each = (spread.cpu_seconds - small.cpu_seconds) / (rows - rows // 10)
    print(f"one process parses {rows / alone.seconds:,.0f} rows/s")
    print(f"by its CPU time, the driver can feed {1 / each:,.0f} rows/s")
    faster, larger = alone.seconds / spread.seconds, spread.peak_megabytes / small.peak_megabytes
    return {
        f"the output of {rows:,} rows equals that of one process": cmp(output, expected, False),
        f"two workers are {faster:.2f} times as fast (at least 1.4)": faster >= 1.4,
        f"ten times the rows take {larger:.2f} times the driver's memory (under 1.2)": larger < 1.2,
    }


def losing_a_node(cluster: Cluster, command: list[str], midway: Callable[[], bool]) -> int:
    """The command's exit status. The node is replaced only afterwards."""
    with subprocess.Popen(on(cluster, command), stderr=subprocess.DEVNULL) as process:
        while not midway():
            assert process.poll() is None, "the run ended before a node could be killed"
            time.sleep(0.01)
        cluster.remove_node(next(iter(cluster.worker_nodes)), allow_graceful=False)
    cluster.add_node(num_cpus=1, **NO_ACCELERATORS)
    return process.returncode


def faults(cluster: Cluster, texts: Path) -> dict[str, bool]:
    output, expected = texts.with_name("out.jsonl"), texts.with_name("expected.jsonl")

    def equals_one_process(command: list[str], status: int) -> bool:
        fresh = ["-o", str(expected), "--cache-dir", str(texts.with_name("other-cache"))]
        return measure([*command, *fresh]).status == status and cmp(output, expected, False)

    def half_written() -> bool:
        partial = texts.with_name(".out.partial.jsonl")
        return partial.exists() and partial.read_bytes().count(b"\n") > LEXICON_ROWS // 2

    write_texts(texts, LEXICON_ROWS)
    command = parse_command(texts)
    lexicon = equals_one_process(command, losing_a_node(cluster, command, half_written))

    write_texts(texts, LLM_ROWS)
    with LlmServer(lambda text, _: "refusal" if "77 " in text else None, latency=0.02) as server:
        command = parse_command(texts, server.url)
        status = losing_a_node(cluster, command, lambda: len(server.seen) > LLM_ROWS // 2)
        first = list(server.seen)
        rerun = measure(on(cluster, command)).status
        answered = [each.text for each in server.seen[len(first) :] if each.fault is None]
        # After a stretch of refusals, the run asks about a harmless text to check the model.
        checks = [text for text in answered if not text.startswith("row")]
        repaid = len(answered) - len(checks)
        llm = status == rerun == 1 and equals_one_process(command, status)
    twice = sum(count - 1 for count in Counter(each.text for each in first).values())
    early = first[LLM_ROWS // 8 : LLM_ROWS // 2]
    print(f"the rerun checked the model with {checks}")
    print(f"before the kill, {len(early) / (early[-1].time - early[0].time):,.0f} requests/s")
    return {
        "lexicon: with a node killed, the output equals that of one process": lexicon,
        "openai: the same, with its failed rows and its exit status": llm,
        f"{twice} requests were sent twice (at most {CONCURRENCY})": twice <= CONCURRENCY,
        f"the rerun asked again for {repaid} finished rows": repaid == 0,
    }


def main(part: str | None = None, *sizes: str) -> None:
    os.environ.pop("OPENAI_API_KEY", None)
    targets = {}
    with tempfile.TemporaryDirectory() as folder, ray_cluster(2) as cluster:
        texts = Path(folder, "texts.jsonl")
        if part in (None, "speed"):
            targets |= speed(cluster, texts, *map(int, sizes))
        if part in (None, "faults"):
            targets |= faults(cluster, texts)
    conclude(targets)


if __name__ == "__main__":
    main(*sys.argv[1:])
