"""Simulated people with known linear rewards, for benchmarks and tests."""

import numpy as np

from pragpref.core.choice import Choice
from pragpref.core.parse import Mention
from pragpref.core.schema import Schema


def numeric_schema(features):
    return Schema(
        features=[{"name": f"f{n}", "type": "number", "range": [0, 1]} for n in range(features)]
    )


def simulate(weights, answers, *, options=2, noise=1.0, reasons=0, seed=0):
    """Each row of `weights` answers `answers` times, by a softmax of its rewards over `noise`.

    Each answer gives the direction of `reasons` features, drawn in proportion to their weight.
    """
    rng = np.random.default_rng(seed)
    names = numeric_schema(weights.shape[1]).names
    choices = []
    for person, own in enumerate(weights):
        shown = rng.random((answers, options, len(names))).round(3)
        picks = (shown @ own + noise * rng.gumbel(size=(answers, options))).argmax(axis=1)
        for values, pick in zip(shown.tolist(), picks.tolist(), strict=True):
            mentions = None
            if reasons:
                named = rng.choice(len(own), reasons, replace=False, p=abs(own) / abs(own).sum())
                mentions = [
                    Mention(feature=names[n], stance="more" if own[n] > 0 else "less")
                    for n in named
                ]
            choices.append(
                Choice(
                    id=str(len(choices)),
                    person=str(person),
                    options=[dict(zip(names, option, strict=True)) for option in values],
                    chosen=pick,
                    mentions=mentions,
                )
            )
    return choices


def citing_what_won(choices, *, directions=True, seed=0):
    """The choices, each explained after the fact by a feature on which the pick stood out.

    The larger its lead, the likelier a feature is to be cited, whatever its weight.
    """
    rng, explained = np.random.default_rng(seed), []
    for choice in choices:
        names = list(choice.options[0])
        values = np.array([list(option.values()) for option in choice.options])
        lead = values[choice.chosen] - values.mean(axis=0)
        cited = rng.choice(len(names), p=lead**2 / (lead @ lead))
        stance = ("more" if lead[cited] > 0 else "less") if directions else "matters"
        mentions = [Mention(feature=names[cited], stance=stance)]
        explained.append(choice.model_copy(update={"mentions": mentions}))
    return explained


def pair_accuracy(learned, truth):
    """For each person, the share of random pairs that the learned weights order rightly."""
    first, second = np.random.default_rng(1).random((2, 2000, truth.shape[1]))
    return (learned @ (first - second).T * (truth @ (first - second).T) > 0).mean(axis=1)
