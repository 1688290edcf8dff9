"""Checking the ratings against the reasons, and measuring how much of a reward is length."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from pragpref.core.choice import Choice
from pragpref.core.ratings import ExamplePair, Rater, RatingCheck, TextFindings
from pragpref.rating.measures import LENGTH, length
from pragpref.rating.votes import Corpus, Votes, comparisons
from pragpref.rewards.arrays import Array
from pragpref.rewards.model import RewardModel

_FEWEST_CITATIONS = 10
_STANDARD_ERRORS = 1.645  # One-sided, at 95%.
_EXCERPT = 300


def with_findings(model: RewardModel, rater: Rater, choices: Sequence[Choice]) -> RewardModel:
    """The model with its rater, and the findings for the rated choices that it was fitted to."""
    schema, corpus = model.schema, Corpus.of(choices)
    votes = Votes.of(choices, corpus)
    pairs = [
        (choices[number].options[won], choices[number].options[lost])
        for number, (won, lost) in zip(votes.choices, votes.sides, strict=True)
    ]
    lengths = np.array(list(map(length, corpus.texts)))
    length_leads = lengths[votes.winners] - lengths[votes.losers]
    explained = np.array([choices[n].relevance(schema) is not None for n in votes.choices], bool)
    signs = comparisons(choices, votes, schema)
    checks = []
    for column, feature in enumerate(schema.features):
        if feature.name in (*rater.measured, *rater.rated):
            cited = signs[:, column] != 0
            usual = -1 if feature.better == "less" else 1
            leads = np.array([float(a[feature.name]) - float(b[feature.name]) for a, b in pairs])
            leads *= np.where(cited, signs[:, column], usual)
            check = _check(
                feature.name, leads[explained], length_leads[explained], cited[explained]
            )
            if feature.name == LENGTH.name:  # There is nothing to compare it with.
                check = RatingCheck(feature=feature.name, cited=check.cited)
            example = None
            if check.agreement is not None:
                example = _example(corpus, votes, np.where(cited, leads, 0), length_leads)
            trusted = check.trusted or feature.name in rater.measured
            checks.append(check.model_copy(update={"trusted": trusted, "example": example}))
    rows = model.encoding.rows([option for pair in pairs for option in pair])
    rewards = rows @ np.mean(list(model.vectors.values()), axis=0)
    findings = TextFindings(
        checks=checks,
        length_share=_shared_variance(rewards[::2] - rewards[1::2], length_leads),
        length_cited=next((each.cited for each in checks if each.feature == LENGTH.name), None),
    )
    return replace(model, rater=rater.model_copy(update={"findings": findings}))


def _check(name: str, leads: Array, length_leads: Array, cited: NDArray[np.bool_]) -> RatingCheck:
    share = float(cited.mean()) if len(cited) else 0.0
    if min(cited.sum(), (~cited).sum()) < _FEWEST_CITATIONS:
        return RatingCheck(feature=name, cited=share)
    own, by_length = _placements(leads, cited), _placements(length_leads, cited)
    if by_length[0].mean() < 0.5:
        by_length = _placements(-length_leads, cited)
    # DeLong's standard error for the difference between two areas on the same votes.
    gaps = [mine - other for mine, other in zip(own, by_length, strict=True)]
    error = np.sqrt(sum(gap.var(ddof=1) / len(gap) for gap in gaps))
    return RatingCheck(
        feature=name,
        cited=share,
        agreement=own[0].mean(),
        length_agreement=by_length[0].mean(),
        trusted=gaps[0].mean() > _STANDARD_ERRORS * error,
    )


def _placements(leads: Array, cited: NDArray[np.bool_]) -> tuple[Array, Array]:
    """For each citing vote, the share of the others that it exceeds, and the reverse for those."""
    ranks = rankdata(leads)
    above = (ranks[cited] - rankdata(leads[cited])) / (~cited).sum()
    return above, 1 - (ranks[~cited] - rankdata(leads[~cited])) / cited.sum()


def _example(corpus: Corpus, votes: Votes, leads: Array, length_leads: Array) -> ExamplePair | None:
    """The pair with the largest lead, if it can among the half that are closest in length."""
    if not (leads > 0).any():
        return None
    alike = np.abs(length_leads) <= np.median(np.abs(length_leads[leads > 0]))
    row = int(np.argmax(leads * alike))
    chosen, rejected = (
        text if len(text) <= _EXCERPT else f"{text[: _EXCERPT - 1]}…"
        for text in (corpus.texts[votes.winners[row]], corpus.texts[votes.losers[row]])
    )
    return ExamplePair(chosen=chosen, rejected=rejected)


def _shared_variance(first: Array, second: Array) -> float:
    """The squared correlation of two leads. Either option could be first, so their means are 0."""
    scale = (first @ first) * (second @ second)
    return float((first @ second) ** 2 / scale) if scale else 0.0
