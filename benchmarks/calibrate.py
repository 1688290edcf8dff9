"""Fit the shipped coefficients in `rewards/bayes/evidence.py`, on tasks that are never scored.

Run `python -m benchmarks.calibrate`. It needs FlightPref, the study and `reasons/events.csv`. The
objective is the one that `fit` has for the coefficients, with these corpora counting about alike:

- FlightPref's games outside the dev split, with picks to predict that follow the true weights.
- The study's odd-numbered participants, with their mentions and with their masks alone.
- The events' accounts, with the tasks that come after those that `experiment reasons` scores.
"""

import random

import numpy as np

from pragpref.core.choice import Choice
from pragpref.datasets.accounts import load_accounts
from pragpref.datasets.flightpref import flights_schema, load_eval_sets
from pragpref.datasets.mushrooms import mushrooms_schema
from pragpref.datasets.study import load_study
from pragpref.experiments.language import EVIDENCE, load_speakers
from pragpref.experiments.reasons import SCORED_TASKS
from pragpref.files.resources import Folders
from pragpref.parsing.parser import Parser
from pragpref.pipeline import with_mentions
from pragpref.rewards.bayes.evidence import REGRESSORS
from pragpref.rewards.bayes.optimize import Step, maximize
from pragpref.rewards.bayes.regression import SHIPPED, Fold
from pragpref.rewards.bayes.training import fold_batches
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.people import by_person
from pragpref.rewards.settings import FitSettings

# How many held-out picks each corpus counts as. The noisier its picks, the more of them it takes.
PICKS = {"flights": 1_000, "mushrooms": 6_000, "events": 2_000}
# The overall size is each corpus's own. Left free, the next two would turn a first reason against
# the feature that it names, or against the others that its pick won on. And the masks here come
# from partial remarks, where a user's mask is meant as a full list.
SET_BY_HAND = ["spoke", "named", "lead_of_unnamed", "masked_out"]


def corpus(schema, pairs):
    """The weighted trials of (what is known, picks to predict), for people who are not pooled."""
    people = [[*known, *held_out] for known, held_out in pairs]
    choices = [c.model_copy(update={"person": str(n)}) for n, own in enumerate(people) for c in own]
    bare = [c.model_copy(update={"mentions": None, "mask": None}) for c in choices if c.options]
    model = fit_model(bare, schema, FitSettings(independent=True)).learner.model
    folds = [Fold(n, known, known, held_out) for n, (known, held_out) in enumerate(pairs)]
    weight = PICKS[schema.name] / sum(len(held_out) for _, held_out in pairs)
    return [(weight, trial, model.units) for trial in fold_batches(model, people, folds)]


def flights(rng):
    schema, pairs = flights_schema(), []
    tasks = load_eval_sets()
    for number, (weights, answers) in enumerate(load_speakers(Parser(schema), "train")):
        shown = EVIDENCE["words and options" if number % 2 else "words and choices"]
        later = [
            Choice(
                options=[dict(zip(schema.names, flight, strict=True)) for flight in task.tolist()],
                chosen=int((task @ weights).argmax()),
            )
            for task in rng.sample(list(tasks), 5)
        ]
        pairs.append((list(map(shown, answers[: rng.randint(1, len(answers))])), later))
    return corpus(schema, pairs)


def study(rng):
    parser, pairs = Parser(mushrooms_schema()), []
    for role in load_study()["reasons"].answers:
        odd = [each for each in role if int(each.id.split(".")[0]) % 2 and each.chosen is not None]
        parsed = with_mentions(odd, parser)
        masks = [
            c.model_copy(update={"mask": c.relevance(parser.schema), "mentions": None})
            for c in parsed
        ]
        for answers in [parsed, masks] * 25:
            known = rng.sample(answers, rng.choice([1, 3, 6, 12]))
            others = [c for c in answers if all(c.options != each.options for each in known)]
            pairs.append((known, rng.sample(others, min(5, len(others)))))
    return corpus(parser.schema, [pair for pair in pairs if pair[1]])


def events(_):
    schema, answers = load_accounts(Folders().data_dir / "reasons" / "events.csv")
    pairs = []
    for own in by_person(with_mentions(answers, Parser(schema))).values():
        later = [choice for choice in own if choice.options][SCORED_TASKS:]
        said = [choice for choice in own if choice.is_statement]
        pairs += [(said, later[start::5]) for start in range(5)]
    return corpus(schema, pairs)


def fitted(parts):
    """The coefficients that these trials favour. One that they say nothing of stays as shipped."""

    def steps_at(at):
        scores = [(weight, trial.scores(units, at["all"])) for weight, trial, units in parts]
        information = sum(weight * each.T @ each for weight, each in scores)
        free = (information.diagonal() > 0) & ~np.isin(list(REGRESSORS), SET_BY_HAND)
        gradient = free * (sum(weight * each.sum(axis=0) for weight, each in scores) - at["all"])
        information = information * np.outer(free, free) + np.eye(len(free))
        return {"all": Step(gradient, np.linalg.solve(information, gradient).clip(-0.3, 0.3))}

    for _, trial, units in parts * 3:
        trial.scores(units, SHIPPED)
    return maximize({"all": SHIPPED}, steps_at)[0]["all"]


def main():
    corpora = {each.__name__: each(random.Random(0)) for each in (flights, study, events)}
    corpora["all"] = [part for parts in corpora.values() for part in parts]
    columns = {name: fitted(parts) for name, parts in corpora.items()} | {"shipped": SHIPPED}
    print(f"{'':22}", *(f"{name:>8}" for name in columns))
    for name, values in zip(REGRESSORS, np.transpose(list(columns.values())), strict=True):
        print(f"{name:22}", *(f"{value:8.2f}" for value in values))


if __name__ == "__main__":
    main()
