"""A linear predictor for each feature, trained with the reasons as feature comparisons.

For a vote whose winner leads by d in the inputs, head f has the logistic loss of Peng et al.
(equation 3) on w_f · d. Its target is 1 if the reason says that the winner has more of f, 0 if
less, and a tie otherwise. The vote itself moves every target a little, which gives a rarely cited
feature what all winners have in common.

Most of a weak head is noise, which would cost accuracy once it has a weight. So each is pulled
toward a head of the votes alone, unless it tells held-out citations beyond what that one does.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve
from scipy.special import expit

from pragpref.core.errors import InputError
from pragpref.core.ratings import Head
from pragpref.parsing.encoder import ENGLISH, WIDTH, Vectors
from pragpref.rating.measures import STYLE_COUNT, style
from pragpref.rating.votes import Corpus, Votes
from pragpref.rewards.arrays import Array

ENCODER = replace(ENGLISH, quantized=True)
SIMILARITY = STYLE_COUNT  # The column of the inputs that holds the cosine with the prompt.

Inputs = NDArray[np.float32]

# Ridge penalties for a standardised measure and for a coordinate of the unit vector.
_MEASURE_PENALTY = 250.0
_VECTOR_PENALTY = 7.5
_VOTE_WEIGHT = 0.05
# A head keeps at least this share of its own, and more once its evidence passes this z-score.
_LEAST_OWN = 0.1
_CLEAR_EVIDENCE = 1.5
_STEPS = 5
_FOLDS = 5
_MOST_RECENT = 20_000

_recent: dict[str, Vectors] = {}


def inputs_of(corpus: Corpus) -> Inputs:
    """A row for each text: its style, its cosine with its prompt, and its vector."""
    vectors = vectors_of([*corpus.texts, *corpus.prompts])
    own, asked = (
        np.array([vectors[text] for text in texts]).reshape(-1, WIDTH)
        for texts in (corpus.texts, corpus.prompts)
    )
    similarity = np.vecdot(own, asked)
    similarity *= np.array(list(map(bool, corpus.prompts)))
    styles = np.array(list(map(style, corpus.texts))).reshape(-1, STYLE_COUNT)
    return np.column_stack([styles, similarity, own]).astype(np.float32)


def vectors_of(texts: Iterable[str]) -> dict[str, Vectors]:
    """Each text's vector. Recent ones are kept, since fits and rankings often share their texts."""
    distinct = dict.fromkeys(texts)
    vectors = {text: found for text in distinct if (found := _recent.pop(text, None)) is not None}
    new = [text for text in distinct if text not in vectors]
    # A row would keep its whole array alive.
    vectors.update(zip(new, map(np.copy, ENCODER.embed(new)), strict=True))
    _recent.update(vectors)
    for text in list(_recent)[:-_MOST_RECENT]:
        _recent.pop(text, None)
    return vectors


def predict(heads: Sequence[Head], inputs: Inputs) -> Array:
    """Each text's ratings, [texts, heads]."""
    if any(len(head.coefficients) != inputs.shape[1] for head in heads):
        raise InputError("the model's heads are damaged: they don't fit the encoder")
    coefficients = np.array([head.coefficients for head in heads])
    return inputs @ coefficients.T + [head.intercept for head in heads]


class Trained(NamedTuple):
    """Heads from all the votes, and for each choice the ratings by heads that never saw it."""

    heads: list[Head]
    held_out: list[Array]


def train(
    inputs: Inputs,
    corpus: Corpus,
    votes: Votes,
    signs: Array,
    better: Array,
) -> Trained:
    """Train a head for each column of `signs`, with ratings of mean 0 and standard deviation 1.

    The choices' own ratings are cross-fitted. Otherwise they would hold the very votes that the
    weights are then fitted to and validated on.

    Args:
        inputs: From `inputs_of`.
        corpus: The texts.
        votes: The pairs.
        signs: From `comparisons`, for the features to rate.
        better: For each feature, -1 if less of it is better, and otherwise 1.
    """
    mean = inputs.mean(0, dtype=float)
    # Times `scale`, the inputs are those that the penalty treats alike.
    scale = np.full(inputs.shape[1], _VECTOR_PENALTY**-0.5)
    spread = inputs[:, : SIMILARITY + 1].std(0, dtype=float)
    scale[: SIMILARITY + 1] = _MEASURE_PENALTY**-0.5 / np.where(spread > 1e-6, spread, np.inf)
    leads = (inputs[votes.winners] - inputs[votes.losers]) * scale
    targets = (1 + (1 - _VOTE_WEIGHT) * signs + _VOTE_WEIGHT * better) / 2
    targets = np.column_stack([targets, np.full(len(leads), (1 + _VOTE_WEIGHT) / 2)])
    # Many votes on the same few texts tell less than as many votes on different ones.
    repeats = max(1.0, len(leads) / len(corpus.texts)) ** 0.5

    def standardised(coefficients: Array) -> Array:
        deviation = (inputs @ coefficients.astype(np.float32)).std(0)
        return coefficients / np.where(deviation > 1e-12, deviation, np.inf)

    folds = _folds(corpus)
    # A fit without each fold, and last, one that leaves out nothing.
    fits = [
        standardised(scale[:, None] * _ridge_logistic(leads[rows], targets[rows], repeats))
        for fold in range(_FOLDS + 1)
        for rows in [folds[votes.choices] != fold]
    ]
    ratings, of_vote = np.array([inputs @ fit for fit in fits]), folds[votes.choices]
    own = _own_shares(ratings[of_vote, votes.winners] - ratings[of_vote, votes.losers], signs)
    fits = [standardised(own * fit[:, :-1] + (1 - own) * better * fit[:, -1:]) for fit in fits]
    by_fold = [inputs @ fit - mean @ fit for fit in fits[:-1]]
    coefficients, intercepts = fits[-1], -mean @ fits[-1]
    return Trained(
        [
            Head(coefficients=column, intercept=intercept)
            for column, intercept in zip(coefficients.T.tolist(), intercepts.tolist(), strict=True)
        ],
        [by_fold[fold][texts] for fold, texts in zip(folds, corpus.of_choice, strict=True)],
    )


def _own_shares(leads: Array, signs: Array) -> Array:
    """How much of each head to keep, by the James-Stein factor 1 - c²/z².

    z tests the correlation of the head's held-out leads with its `signs`, given the last column of
    `leads`, which is the head of the votes alone.
    """
    given = np.column_stack([np.ones(len(leads)), leads[:, -1]])
    rest, said = (each - given @ np.linalg.lstsq(given, each)[0] for each in (leads[:, :-1], signs))
    products = rest * said
    scores = products.sum(0) / np.sqrt((products**2).sum(0) + 1e-12)
    return np.maximum(1 - (_CLEAR_EVIDENCE / np.maximum(scores, 1e-9)) ** 2, _LEAST_OWN)


def _ridge_logistic(leads: Array, targets: Array, penalty: float) -> Array:
    """Minimise the cross-entropy of sigmoid(leads @ w) plus penalty |w|² / 2, for each column.

    The Hessian is at most leadsᵀ leads / 4 + penalty (Böhning's bound), so one factorisation serves
    every head and step. Most targets are near a half, where the bound is tight.
    """
    bound = cho_factor(leads.T @ leads / 4 + penalty * np.eye(leads.shape[1]))
    weights = np.zeros((leads.shape[1], targets.shape[1]))
    for _ in range(_STEPS):
        weights += cho_solve(
            bound, leads.T @ (targets - expit(leads @ weights)) - penalty * weights
        )
    return weights


def _folds(corpus: Corpus) -> NDArray[np.intp]:
    """Each choice's fold. Those with one prompt stay together, or else those with one pair."""
    by_prompt = len(set(corpus.prompts)) >= 2 * _FOLDS
    keys = [
        corpus.prompts[texts[0]] if by_prompt and texts else frozenset(texts)
        for texts in corpus.of_choice
    ]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return np.array([numbers[key] % _FOLDS for key in keys], dtype=np.intp)
