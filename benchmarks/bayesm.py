"""The peer on surveys: hierarchical Bayes by R's bayesm (`apt-get install r-cran-bayesm`).

It is `rhierMnlRwMixture` with one component and default priors. The second half of the draws is
kept, and probabilities are averaged over them. Numbers are scaled to a span of 2.
"""

import hashlib
import resource
import subprocess
import tempfile
from pathlib import Path

import numpy as np

DRAWS = 20_000
# bayesm needs equally many options in each task, so a missing one has a column that marks it.
_MISSING = 10.0


def children_seconds():
    """The CPU time of all the child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_bayesm(train, test, schema):
    """The probabilities of each test task's options, with "none" last, and the CPU seconds."""
    table, outside = _table([*train, *test], schema)
    with tempfile.TemporaryDirectory() as folder:
        for name, part in (("train", table[: len(train)]), ("test", table[len(train) :])):
            np.savetxt(Path(folder, f"{name}.csv"), np.concatenate(part), "%.8g", ",")
        command = ["Rscript", Path(__file__).with_suffix(".R"), folder, str(DRAWS)]
        before = children_seconds()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds = children_seconds() - before
        rows = np.loadtxt(Path(folder, "probabilities.csv"), delimiter=",").tolist()
    return [
        row[: len(choice.options)] + row[-1:] * outside
        for choice, row in zip(test, rows, strict=True)
    ], seconds


def fingerprint(train, test, schema):
    """A digest of all that `run_bayesm` depends on, to store its results under."""
    table, _ = _table([*train, *test], schema)
    script = Path(__file__).with_suffix(".R").read_bytes()
    return hashlib.sha256(table.tobytes() + script + f"{len(train)} {DRAWS}".encode()).hexdigest()


def _table(choices, schema):
    """[tasks, options, columns] as bayesm.R reads them, and whether the last option is "none"."""
    options = [option for choice in choices for option in choice.options]
    columns = []
    for feature in schema.features:
        cells = np.array([option[feature.name] for option in options])
        columns += [cells == value for value in feature.values[1:]] or [cells]
    features = np.array(columns, dtype=float).T
    features = features[:, np.ptp(features, axis=0) > 0]
    features = 2 * (features - features.min(axis=0)) / np.ptp(features, axis=0) - 1

    outside = any(choice.chosen == "none" for choice in choices)
    sizes = np.array([len(choice.options) for choice in choices])
    places = np.arange(sizes.max() + outside)
    listed, none = places < sizes[:, None], np.tile(places == sizes.max(), (len(choices), 1))
    values = np.zeros((*listed.shape, features.shape[1]))
    values[listed] = features
    people = {}
    person = [people.setdefault(choice.person, len(people) + 1) for choice in choices]
    picks = [sizes.max() if choice.chosen == "none" else choice.chosen for choice in choices]
    offered = listed | none
    marks = [mark for mark in (none, _MISSING * ~offered) if mark.any()]
    labels = np.broadcast_arrays(np.c_[person], places == np.c_[picks], offered)
    return np.dstack([*labels, values, *marks]), outside
