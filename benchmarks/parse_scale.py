"""Time and memory from 50,000 to 500,000 rows, and how quickly input past a limit is refused."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.parsing import conclude, measure, parse_command, write_texts
from pragpref.core import limits


def growth(folder: Path) -> dict[str, bool]:
    texts, runs = folder / "texts.jsonl", []
    for rows in 50_000, 500_000:
        write_texts(texts, rows)
        runs.append(run := measure(parse_command(texts)))
        assert run.status == 0
        print(f"{rows:7,} rows: {run.seconds:5.1f} s, {run.peak_megabytes:.0f} MB")
    slower = runs[1].seconds / runs[0].seconds
    larger = runs[1].peak_megabytes / runs[0].peak_megabytes
    return {
        f"ten times the rows take {slower:.1f} times as long (at most 12)": slower <= 12,
        f"and {larger:.2f} times the memory (under 1.5)": larger < 1.5,
    }


def refusals(folder: Path) -> dict[str, bool]:
    def file(name: str, content: object) -> Path:
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return folder / name

    def timed(command: list[str]) -> tuple[float, str]:
        start = time.perf_counter()
        result = subprocess.run(command, capture_output=True, text=True)
        return time.perf_counter() - start, result.stderr if result.returncode else ""

    small = file("small.jsonl", {"text": "cheap"})
    features = [{"name": f"f{n}", "type": "number"} for n in range(10 * limits.MAX_FEATURES)]
    one = file("one.json", {"features": features[:1]})
    crowd = file("crowd.jsonl", {"options": [{"f0": n} for n in range(100 * limits.MAX_OPTIONS)]})
    cases = {
        limits.MAX_TEXT_CHARACTERS: parse_command(file("long.jsonl", {"text": "cheap " * 10**6})),
        limits.MAX_FEATURES: parse_command(small, schema=file("wide.json", {"features": features})),
        limits.MAX_OPTIONS: [sys.executable, "-m", "pragpref", "augment", crowd, "--schema", one],
        limits.MAX_NESTING: parse_command(file("deep.jsonl", '{"text": ' + "[" * 10**6)),
    }
    usual, _ = timed(parse_command(small))
    targets = {}
    for limit, command in cases.items():
        seconds, message = timed(list(map(str, command)))
        clear = str(limit) in message.replace(",", "") and "Traceback" not in message
        said = message.replace(f"{folder}/", "").partition("\n")[0]
        ratio = seconds / usual
        targets[f"{ratio:.1f} times a one-row run (at most 3): {said}"] = clear and ratio <= 3
    return targets


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        conclude(growth(Path(scratch)) | refusals(Path(scratch)))
