"""`bayes` on 10,000 people with 10 choices each, against a loop of scikit-learn's fits.

Run `python -m benchmarks.fit_speed`. It exits 1 if the fit is under 10 times as fast as the loop,
the whole command under 5 times as fast or over 2 GB, or ten times the people over 15 times as slow.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.simulated import numeric_schema, pair_accuracy, simulate
from pragpref.files.schemas import dump_schema
from pragpref.files.tables.output import write_choices
from pragpref.rewards.fitting import fit_model

PEOPLE, ANSWERS, FEATURES = 10_000, 10, 8
SCHEMA = numeric_schema(FEATURES)


def timed(function, *arguments):
    started = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - started, result


def sklearn_loop(margins):
    # Each pick appears both ways round, so that everyone has both classes.
    labels = np.repeat([1, 0], ANSWERS)
    return np.array(
        [
            LogisticRegression(fit_intercept=False).fit(np.vstack([own, -own]), labels).coef_[0]
            for own in margins
        ]
    )


def run_command(choices):
    """Seconds and peak gigabytes of the whole `pragpref fit`."""
    with tempfile.TemporaryDirectory() as folder:
        write_choices(choices, SCHEMA, Path(folder, "choices.jsonl"))
        Path(folder, "schema.yaml").write_text(dump_schema(SCHEMA))
        command = [sys.executable, "-m", "pragpref", "fit", "choices.jsonl"]
        command += ["--schema", "schema.yaml", "-o", "model.json"]
        seconds, _ = timed(
            lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True)
        )
    return seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6


def main():
    rng = np.random.default_rng(0)
    truth = 3 * rng.normal(size=(PEOPLE, FEATURES)) + rng.normal(size=FEATURES)
    choices = simulate(truth, ANSWERS)
    fit_model(choices[:100], SCHEMA)
    fit, model = timed(fit_model, choices, SCHEMA)
    command, gigabytes = run_command(choices)
    ranked = [[c.options[c.chosen], c.options[1 - c.chosen]] for c in choices]
    margins = np.array([np.subtract(*model.encoding.encode(pair)) for pair in ranked])
    loop, theirs = timed(sklearn_loop, margins.reshape(PEOPLE, ANSWERS, FEATURES))
    crowd = [
        choice.model_copy(update={"person": f"{copy}.{choice.person}"})
        for copy in range(10)
        for choice in choices
    ]
    tenfold, _ = timed(fit_model, crowd, SCHEMA)

    ours = np.array(list(model.vectors.values()))
    accuracies = [pair_accuracy(each[:1000], truth[:1000]).mean() for each in (ours, theirs)]
    print("held-out accuracy: bayes {:.3f}, scikit-learn {:.3f}".format(*accuracies))
    print(f"scikit-learn loop  {loop:6.2f} s")
    print(f"fit                {fit:6.2f} s, {loop / fit:.1f} times as fast")
    print(f"whole command      {command:6.2f} s, {loop / command:.1f} times as fast")
    print(f"its peak memory    {gigabytes:6.2f} GB")
    print(f"{10 * PEOPLE:,} people     {tenfold:6.2f} s, {tenfold / fit:.1f} times as long")
    return int(loop < 10 * fit or loop < 5 * command or gigabytes > 2 or tenfold > 15 * fit)


if __name__ == "__main__":
    sys.exit(main())
