"""The whole `fit` command on the largest inputs, beside the release. It needs the git history.

Run `python -m benchmarks.fit_limits`. It exits 1 unless each takes at most a tenth of the release's
CPU time.
"""

import compileall
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.bayesm import children_seconds
from benchmarks.release import release_path
from benchmarks.simulated import numeric_schema, simulate
from pragpref.core.choice import Choice
from pragpref.core.schema import Schema
from pragpref.files.schemas import dump_schema
from pragpref.files.tables.output import write_choices


def many_columns(people=200, answers=10):
    """Ten categories of 500 values each."""
    rng, values = np.random.default_rng(0), [f"v{n}" for n in range(500)]
    names = [f"c{n}" for n in range(10)]
    schema = Schema(features=[{"name": n, "type": "category", "values": values} for n in names])
    shared, choices = rng.normal(size=(10, 500)), []
    for person in range(people):
        own = (shared + rng.normal(size=shared.shape)) / 2
        for shown in rng.integers(500, size=(answers, 2, 10)):
            pick = (own[np.arange(10), shown].sum(axis=1) + rng.gumbel(size=2)).argmax()
            options = [dict(zip(names, np.take(values, each), strict=True)) for each in shown]
            choices.append(Choice(person=str(person), options=options, chosen=int(pick)))
    return schema, choices, "bayes"


def much_augmentation():
    """Each reason names 2 of 20 features, so each choice adds 256 comparisons."""
    truth, choices = np.random.default_rng(0).normal(size=(200, 20)), []
    for choice in simulate(truth, 10, reasons=2):
        first, second = choice.options
        named = {each.feature: 1 if each.stance == "more" else -1 for each in choice.mentions}
        picks = {name: int(sign * (second[name] - first[name]) > 0) for name, sign in named.items()}
        choices.append(choice.model_copy(update={"feature_choices": picks}))
    return numeric_schema(20), choices, "prag-fp"


CASES = {
    "bayes, 2,000 choices, 5,000 columns": many_columns,
    "prag-fp, 2,000 choices, 20 features": much_augmentation,
}


def seconds(source, schema, choices, method):
    compileall.compile_dir(source, quiet=1)  # As installing does.
    with tempfile.TemporaryDirectory() as folder:
        write_choices(choices, schema, Path(folder, "choices.jsonl"))
        Path(folder, "schema.yaml").write_text(dump_schema(schema))
        command = [sys.executable, "-m", "pragpref", "fit", "choices.jsonl", "--method", method]
        command += ["--schema", "schema.yaml", "-o", "model.json"]
        before, environment = children_seconds(), os.environ | {"PYTHONPATH": str(source)}
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
        return children_seconds() - before


def main():
    ratios = []
    with release_path() as release:
        for name, make in CASES.items():
            case = make()
            ours, then = (
                seconds(each, *case) for each in (Path(__file__).parents[1] / "src", release)
            )
            ratios.append(then / ours)
            print(f"{name}: {ours:.1f} s against {then:.0f} s, {ratios[-1]:.1f} times", flush=True)
    return int(min(ratios) < 10)


if __name__ == "__main__":
    sys.exit(main())
