"""What each part of `bayes` is worth, on data that no reported figure is scored on.

Run `python -m benchmarks.ablations`. It needs the surveys, FlightPref and the study. Each figure is
the change from taking one part away, so a useful part raises log-loss and lowers accuracy.
"""

import logging
import random
from contextlib import nullcontext
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

from benchmarks.surveys import HELD_OUT, SURVEYS, scored, split
from pragpref.datasets.flightpref import flights_schema, load_eval_sets
from pragpref.datasets.mushrooms import mushrooms_schema
from pragpref.datasets.study import load_study
from pragpref.experiments.language import EVIDENCE, load_speakers, score_rounds
from pragpref.experiments.mushrooms import mushrooms_task
from pragpref.files.resources import Folders
from pragpref.parsing.parser import Parser
from pragpref.pipeline import with_mentions
from pragpref.rewards.bayes import (
    empirical_bayes,
    evidence,
    population,
    posterior,
    training,
)
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.people import by_person

PEOPLE = 150
PARTS = {
    "factors": patch.object(empirical_bayes, "_FACTORS", 0),
    "attention": patch.object(population, "_USUAL_ATTENTION", 1e-3),
    "facts": patch.object(training, "measure_covariates", lambda *_: []),
    "Laplace blend": patch.object(posterior, "_KNOWN_VARIANCE", 1e-9),
}


def without(family):
    """A patch that holds one family of the words' coefficients at 0."""
    fixed = np.array(
        [0 if each.family == family else np.nan for each in evidence.REGRESSORS.values()]
    )
    return patch.object(training, "fixed_coefficients", lambda _: fixed)


KINDS = {
    family: without(family) for family in ("emphasis", "stance", "direction", "pick", "options")
}


def survey(name):
    """Log-loss on the two tasks before those that `benchmarks.surveys` holds out."""
    with TemporaryDirectory() as folder:
        schema, choices, _ = split(Folders().data_dir / "surveys" / f"{name}.csv", folder)
    people = [own for own in by_person(choices).values() if len(own) > HELD_OUT]
    people = random.Random(0).sample(people, PEOPLE)
    train = [choice for own in people for choice in own[:-HELD_OUT]]
    test = [choice for own in people for choice in own[-HELD_OUT:]]

    def log_loss():
        rankings = fit_model(train, schema).rank(test)
        chances = [each.probabilities + [each.none] * (each.none is not None) for each in rankings]
        return scored(chances, test)[0].mean()

    return log_loss


def flights(evidence):
    """Accuracy on games outside the dev split."""
    speakers, sets = load_speakers(Parser(flights_schema()), "train")[:PEOPLE], load_eval_sets()
    return lambda: np.nanmean(score_rounds(speakers, sets, EVIDENCE[evidence]))


def study():
    """Accuracy from the odd-numbered participants, on whom the method was developed."""
    parser, task, draws = Parser(mushrooms_schema()), mushrooms_task((3, 10)), []
    for role in load_study()["reasons"].answers:
        odd = [each for each in role if int(each.id.split(".")[0]) % 2 and each.chosen is not None]
        parsed = with_mentions(odd, parser)
        draws.append([random.Random(seed).choices(parsed, k=10) for seed in range(5)])
    return lambda: task.run("bayes", draws).accuracy.mean()


def print_table(measures, parts):
    print(f"{'':22}", *(f"{name:>18}" for name in measures))
    whole = None
    for name, removed in {"the whole model": nullcontext(), **parts}.items():
        with removed:
            scores = np.array([measure() for measure in measures.values()])
        shown = (
            [f"{x:18.4f}" for x in scores]
            if whole is None
            else map("{:+z18.4f}".format, scores - whole)
        )
        whole = scores if whole is None else whole
        print(f"{name:22}", *shown, flush=True)


def main():
    logging.disable(logging.WARNING)
    print_table({name: survey(name) for name in SURVEYS}, PARTS)
    spoken = {name: flights(name) for name in ("words and options", "words and choices")}
    print_table(spoken | {"study": study()}, KINDS)


if __name__ == "__main__":
    main()
