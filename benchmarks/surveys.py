"""Plain `schema init`, `fit` and `rank` on real surveys, beside hierarchical Bayes in R.

Run `python -m benchmarks.surveys [FILE ...]`. By default it takes five surveys from `surveys/` in
the data folder. Each person's last two tasks are held out. It exits 1 if log-loss is over 0.005
above bayesm's on any survey, or above it on average, or if `fit` and `rank` together take over a
thirtieth of its CPU time.
"""

import argparse
import compileall
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.bayesm import children_seconds, fingerprint, run_bayesm
from pragpref.experiments.report import Estimate
from pragpref.files.resources import Folders
from pragpref.files.schemas import dump_schema, load_schema
from pragpref.files.surveys.choices import read_choices
from pragpref.files.tables.output import write_choices
from pragpref.rewards.people import by_person, is_picked

SURVEYS = ("electricity", "camera", "cars_us", "train", "swissmetro")
HELD_OUT = 2


def pragpref(folder, *arguments):
    command = [sys.executable, "-m", "pragpref", *map(str, arguments)]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def split(path, folder):
    """The drafted schema, and the answered tasks to fit and to predict."""
    pragpref(folder, "schema", "init", path.resolve(), "-o", "drafted.yaml")
    schema = load_schema(Path(folder, "drafted.yaml"))
    people = by_person(filter(is_picked, read_choices(path, schema))).values()
    cuts = [(own, len(own) - HELD_OUT * (len(own) > HELD_OUT)) for own in people]
    train = [choice for own, cut in cuts for choice in own[:cut]]
    return schema, train, [choice for own, cut in cuts for choice in own[cut:]]


def run_ours(train, test, schema, folder):
    """As `run_bayesm`. The time is that of the two whole commands."""
    folder = tempfile.mkdtemp(dir=folder)  # An earlier run's files would be kept as backups.
    Path(folder, "schema.yaml").write_text(dump_schema(schema))
    write_choices(train, schema, Path(folder, "train.jsonl"))
    unanswered = [choice.model_copy(update={"chosen": None}) for choice in test]
    write_choices(unanswered, schema, Path(folder, "test.jsonl"))
    before = children_seconds()
    pragpref(folder, "fit", "train.jsonl", "--schema", "schema.yaml", "-o", "model.json")
    pragpref(folder, "rank", "model.json", "test.jsonl", "-o", "ranked.jsonl")
    seconds = children_seconds() - before
    rows = map(json.loads, Path(folder, "ranked.jsonl").read_text().splitlines())
    return [row["probabilities"] + [row.get("none")] * ("none" in row) for row in rows], seconds


def scored(probabilities, test):
    """Each person's mean log-loss and hit rate, as [2, people]."""
    scores = []
    for chances, choice in zip(probabilities, test, strict=True):
        chance = chances[-1 if choice.chosen == "none" else choice.chosen]
        scores.append((-np.log(chance), (chance == max(chances)) / chances.count(chance)))
    return np.reshape(scores, (-1, HELD_OUT, 2)).mean(axis=1).T


def compared(name, ours, theirs):
    gap = Estimate.of(ours[0] - theirs[0])
    print(
        f"{name:22}{ours[1].mean():8.1%}{ours[0].mean():7.3f}{theirs[1].mean():10.1%}"
        f"{theirs[0].mean():7.3f}{gap.mean:+10.4f} ±{gap.se:.4f}",
        end="",
    )
    return gap.mean


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    default = [Folders().data_dir / "surveys" / f"{name}.csv" for name in SURVEYS]
    parser.add_argument("files", nargs="*", type=Path, default=default)
    parser.add_argument("--peer", type=Path, help="Keep bayesm's results here, and reuse them.")
    arguments = parser.parse_args()
    compileall.compile_dir(Path(__file__).parents[1] / "src", quiet=1)  # As installing does.
    kept = arguments.peer
    peer = json.loads(kept.read_text()) if kept and kept.exists() else {}
    print(f"{'hit rate, log-loss':22}{'pragpref':>15}{'bayesm':>17}{'difference':>18}  CPU seconds")
    gaps, seconds = [], []
    for path in arguments.files:
        with tempfile.TemporaryDirectory() as folder:
            schema, train, test = split(path, folder)
            key = fingerprint(train, test, schema)
            if not (stored := key in peer):
                peer[key] = run_bayesm(train, test, schema)
                if kept:
                    kept.write_text(json.dumps(peer))
            (theirs, slow), (ours, fast) = peer[key], run_ours(train, test, schema, folder)
            gaps.append(compared(path.stem, scored(ours, test), scored(theirs, test)))
            seconds.append((fast, slow))
            print(f"{fast:7.1f}{slow:6.0f}{' (stored)' * stored}", flush=True)
            if schema.facts:  # bayesm is not given them, so this row is the like-for-like one.
                bare = [[c.model_copy(update={"facts": None}) for c in s] for s in (train, test)]
                ours, _ = run_ours(*bare, schema, folder)
                compared("  without its facts", scored(ours, test), scored(theirs, test))
                print()
    fast, slow = np.sum(seconds, axis=0)
    print(f"mean difference {np.mean(gaps):+.4f}; {slow / fast:.1f} times as fast")
    return int(max(gaps) > 0.005 or np.mean(gaps) >= 0 or slow < 30 * fast)


if __name__ == "__main__":
    sys.exit(main())
