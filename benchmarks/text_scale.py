"""The cost of `pragpref fit` on the argument votes: a tenth of them, then all 66,000.

Further arguments go to `fit`, as in `python -m benchmarks.text_scale --backend learned`.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.parsing import conclude
from pragpref.datasets.arguments import Pair, load_arguments
from pragpref.files.resources import Folders
from pragpref.files.tables.output import write_rows

# The command itself, with a count of what its encoders read.
COUNTED = """
import atexit, collections, json, resource, runpy, sys, time
from pragpref.parsing.encoder import Encoder

seen, tokens = collections.Counter(), Encoder.tokens
Encoder.tokens = lambda self, texts: seen.update(texts) or tokens(self, texts)

@atexit.register
def record():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak *= 1 if sys.platform == "darwin" else 1024
    with open("cost.json", "w") as file:
        json.dump([time.process_time(), peak, seen], file)

runpy.run_module("pragpref", run_name="__main__")
"""


def cost(votes: list[Pair]) -> tuple[float, float, set[int]]:
    """CPU seconds, peak gigabytes, and the numbers of times that the options were encoded."""
    schema = (Folders().data_dir / "arguments/arguments.yaml").resolve()
    fit = ["fit", "votes.jsonl", "--schema", str(schema), "-o", "model.json", *sys.argv[1:]]
    with tempfile.TemporaryDirectory() as folder:
        write_rows(votes, Path(folder, "votes.jsonl"))
        subprocess.run([sys.executable, "-c", COUNTED, *fit], cwd=folder, check=True)
        seconds, peak, seen = json.loads(Path(folder, "cost.json").read_text())
    texts = {
        " ".join(vote[side].split()) for vote in votes for side in ("response_a", "response_b")
    }
    counts = dict.fromkeys(texts, 0)
    for text, times in seen.items():
        if (plain := " ".join(text.split())) in counts:
            counts[plain] += times
    return seconds, peak / 1e9, set(counts.values())


if __name__ == "__main__":
    votes = load_arguments().votes
    few, _, _ = cost(random.Random(0).sample(votes, len(votes) // 10))
    many, gigabytes, counts = cost(votes)
    conclude(
        {
            f"times that each text was encoded: {sorted(counts)} (once)": counts == {1},
            f"{few:.0f} s, then {many:.0f} s: {many / few:.1f} times (at most 10)": many
            <= 10 * few,
            f"{len(votes):,} votes in {gigabytes:.1f} GB (at most 4)": gigabytes <= 4,
        }
    )
