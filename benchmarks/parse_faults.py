"""5,000 rows through a server that fails one request in five, with three `kill -9`s on the way."""

import json
import random
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.llm_server import FAULTS, LlmServer
from benchmarks.parsing import CONCURRENCY, conclude, parse_command, write_texts
from pragpref import ParseCache

ROWS = 5_000
KILLED_AFTER_REQUESTS = [1_200, 2_800, 4_400]


def fault(text: str, tries: int) -> str | None:
    rng = random.Random(f"{text} {tries}")
    return rng.choice([*FAULTS, "drop", "hang"]) if rng.random() < 0.2 else None


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, LlmServer(fault, latency=0.02) as server:
        texts, output = Path(folder, "texts.jsonl"), Path(folder, "out.jsonl")
        write_texts(texts, ROWS)
        command = [*parse_command(texts, server.url), "--timeout", "1"]
        stops = []  # How many requests had been made, and which texts were finished by then.

        def note_stop() -> None:
            time.sleep(0.2)  # The server may not yet have read the last requests.
            finished = {entry.text for entry in ParseCache(Path(folder, "cache")).entries()}
            stops.append((len(server.seen), finished))

        early_output = False
        for requests in KILLED_AFTER_REQUESTS:
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
                while len(server.seen) < requests:
                    assert process.poll() is None, "the run ended before it could be killed"
                    time.sleep(0.005)
                process.kill()
            early_output |= output.exists()
            note_stop()

        whole, failures = True, []
        for _ in range(10):  # Each rerun takes up the rows that failed.
            status = subprocess.run(command, stderr=subprocess.DEVNULL).returncode
            rows = [json.loads(line) for line in output.read_text().splitlines()]
            whole &= [row["id"] for row in rows] == [str(number) for number in range(ROWS)]
            failures.append(sum(row["status"] == "failed" for row in rows))
            note_stop()
            if status == 0:
                break

    own_answers = sum([m["quote"] for m in r["mentions"]] == [f"row{r['id']}"] for r in rows)
    repaid = sum(each.text in finished for at, finished in stops for each in server.seen[at:])
    answered = Counter(each.text for each in server.seen if each.fault is None)
    in_flight = sum(count - 1 for text, count in answered.items() if text.startswith("row"))
    faults = sum(each.fault is not None for each in server.seen)
    print(f"{len(server.seen):,} requests, {faults:,} faults; failed rows per run: {failures}")
    most = CONCURRENCY * len(KILLED_AFTER_REQUESTS)
    conclude(
        {
            "every output has each row once, in order": whole,
            f"{own_answers:,} of {ROWS:,} rows end with their own answer": own_answers == ROWS,
            "no killed run left an output": not early_output,
            f"{repaid} finished rows were asked for again": repaid == 0,
            f"{in_flight} answers were in flight at a kill (at most {most})": in_flight <= most,
        }
    )


if __name__ == "__main__":
    main()
