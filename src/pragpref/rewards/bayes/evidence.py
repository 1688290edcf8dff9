"""What each person's words say of each of their weights, as the regressors of `regression.py`.

To add a kind of evidence, give it a line in `REGRESSORS` and a value in `regressors`.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import softmax

from pragpref.core.choice import Choice
from pragpref.core.parse import Mention
from pragpref.rewards.arrays import Array
from pragpref.rewards.design import Design
from pragpref.rewards.people import People, best_of, is_picked
from pragpref.rewards.terms import Terms

_STRENGTHS = {"weak": -1, "normal": 0, "strong": 1}
# The log-odds that words are about an option: for its lead in a direction that they give, for
# being the furthest that way, and for being within about a tenth of the range of a stated amount.
_FITS_LEAD, _FITS_FURTHEST, _FITS_AMOUNT, _NEAR = 2.5, 1.5, 2.8, 0.1


class Regressor(NamedTuple):
    """What a regressor changes, the family that it stands or falls with, and its shipped value."""

    target: Literal["size", "shift", "spread"]
    family: Literal["emphasis", "stance", "direction", "pick", "options", "wording", "apart"]
    shipped: float


# `python -m benchmarks.calibrate` fits the shipped values.
REGRESSORS = {
    # The person mentioned anything. These two apply to all their weights.
    "spoke": Regressor("size", "emphasis", 0.0),
    "spoke_spread": Regressor("spread", "emphasis", -0.2),
    "named": Regressor("size", "emphasis", 0.0),  # The feature is named at all.
    "repeats": Regressor("size", "emphasis", 0.5),  # The log of how often it comes up in one text.
    # 1 over its place among the features named, averaged over the texts.
    "place": Regressor("size", "emphasis", 0.7),
    "in_statement": Regressor("size", "emphasis", 1.6),  # It is named in a statement.
    # It is never named, while the reasons keep naming the same others.
    "neglected": Regressor("size", "emphasis", -0.5),
    "masked_out": Regressor("size", "emphasis", -2.5),  # Masks leave it out.
    # 1 for `strong` and -1 for `weak`, which is how "size over yard" counts.
    "strength": Regressor("size", "stance", 0.4),
    "dismissed": Regressor("size", "stance", -0.5),  # It is called irrelevant.
    "direction": Regressor("shift", "direction", 0.7),  # Votes for `more`, minus those for `less`.
    # The same: times the strength, beside other mentions, and with a stated amount.
    "direction_strength": Regressor("shift", "direction", 0.1),
    "direction_in_list": Regressor("shift", "direction", 0.4),
    "direction_of_amount": Regressor("shift", "direction", -0.3),
    "direction_spread": Regressor("spread", "direction", -1.1),  # A direction was given.
    # How the pick stands out on the features that its reason names without a direction.
    "lead_of_pick": Regressor("shift", "pick", 0.5),
    # How it stands out on the others. This takes back what the pick alone would say of them.
    "lead_of_unnamed": Regressor("shift", "pick", -0.8),
    # With options and no pick, how the option that the words fit best stands out.
    "lead_of_described": Regressor("shift", "options", 1.1),
    # What the sentences mean (see `wording.py`), beside a pick and apart from one.
    "wording": Regressor("shift", "wording", 1.0),
    "wording_apart": Regressor("shift", "apart", 1.0),
}
COLUMNS = {name: column for column, name in enumerate(REGRESSORS)}


def has_mentions(choice: Choice) -> bool:
    """Whether its reason names or dismisses a feature. One that doesn't says nothing of any."""
    return bool(choice.mentions or (choice.mask and any(choice.mask)))


def regressors(people: People, terms: Terms) -> Array:
    """[people, terms, regressors]. It is 0 for wording, and for someone who mentioned nothing."""
    values = np.zeros((len(people), terms.count, len(REGRESSORS)))
    for own, answers in zip(values, people, strict=True):
        if spoken := list(filter(has_mentions, answers)):
            own[:, [COLUMNS["spoke"], COLUMNS["spoke_spread"]]] = 1
            for name, by_feature in _emphasis(spoken, answers, terms.design).items():
                own[:, COLUMNS[name]] = by_feature[terms.feature]
            stated, leads = _directions(spoken, terms), _leads(spoken, terms)
            unstated = stated["direction_spread"] == 0
            for name, by_term in (stated | {k: v * unstated for k, v in leads.items()}).items():
                own[:, COLUMNS[name]] = by_term * (terms.signs == 0)
    return values


def _emphasis(
    spoken: Sequence[Choice], answers: Sequence[Choice], design: Design
) -> dict[str, Array]:
    """How much is made of each feature. A last entry, their mean, is for terms of several."""
    texts, mentions, place, in_statement, masked_out, strength, dismissals = np.zeros(
        (7, len(design.positions))
    )
    for choice in spoken:
        listed = Counter(_named(choice, design))  # in the order in which they first come up
        for rank, (feature, count) in enumerate(listed.items(), 1):
            texts[feature] += 1
            mentions[feature] += count
            in_statement[feature] += choice.is_statement
            place[feature] += 1 / rank if choice.mentions else 1 / len(listed)
        if not choice.mentions:
            masked_out += np.equal(choice.mask or 0, 0)
        for mention in choice.mentions or ():
            if mention.stance == "indifferent":
                dismissals[design.positions[mention.feature]] += 1
            else:
                strength[design.positions[mention.feature]] += _STRENGTHS[mention.strength]
    named = texts > 0
    for choice in answers:  # Comparing a feature's values shows that it matters, as naming it does.
        for name, pick in (choice.feature_choices or {}).items():
            named[design.positions[name]] |= pick != "tie"
    # Good and Turing's chance that one more reason would name nothing new, which starts low.
    coverage = (texts * (texts > 1)).sum() / (texts.sum() + 8)
    found = {
        "named": named,
        "repeats": np.log((mentions / texts.clip(min=1)).clip(min=1)),
        "place": place / len(spoken),
        "in_statement": in_statement > 0,
        "neglected": coverage * ~named,
        "masked_out": masked_out * ~named / len(spoken),
        "strength": strength / mentions.clip(min=1),
        "dismissed": dismissals / (dismissals + mentions).clip(min=1),
    }
    return {name: np.append(each, each.mean()) for name, each in found.items()}


def _named(choice: Choice, design: Design) -> list[int]:
    """The features that a reason calls relevant, once for each time that they come up."""
    said = [each.feature for each in choice.mentions or () if each.stance != "indifferent"]
    named = [design.positions[name] for name in said]
    if choice.mask is None:
        return named
    masked = [feature for feature, bit in enumerate(choice.mask) if bit]
    return [each for each in named if each in masked] + [n for n in masked if n not in named]


def _directions(spoken: Sequence[Choice], terms: Terms) -> dict[str, Array]:
    """Net votes over 1/2 more than all votes, so that saying it again adds less and less."""
    plain, strength, in_list, of_amount, votes = np.zeros((5, terms.count))
    for choice in spoken:
        for mention in choice.mentions or ():
            term, sign = terms.direction(mention)
            (plain if mention.amount is None else of_amount)[term] += sign
            strength[term] += sign * _STRENGTHS[mention.strength]
            in_list[term] += sign * (len(choice.mentions or ()) > 1)
            votes[term] += abs(sign)
    votes += 0.5
    return {
        "direction": plain / votes,
        "direction_strength": strength / votes,
        "direction_in_list": in_list / votes,
        "direction_of_amount": of_amount / votes,
        "direction_spread": abs(plain) / votes,
    }


def _leads(spoken: Sequence[Choice], terms: Terms) -> dict[str, Array]:
    """The directions in which the options that the reasons are about stand out from their tasks."""
    design, votes, end = terms.design, defaultdict(list), 0
    shown = terms.rows([option for choice in spoken for option in choice.options])
    for choice in spoken:
        start, end = end, end + len(choice.options)
        if choice.is_statement:
            continue
        rows = shown[start:end] - shown[start:end].sum(axis=0) / (end - start)
        if (pick := best_of(choice)) is not None:
            is_named = np.zeros(len(design.positions) + 1, bool)
            is_named[_named(choice, design)] = True
            lead = rows[pick] / (math.sqrt(rows[pick] @ rows[pick]) + 1e-9)
            named = lead * is_named[terms.feature]
            # A reason that names every difference only restates the pick, and has no vote.
            share = named @ named
            votes["lead_of_pick"].append((1 - share) / (math.sqrt(share) + 1e-9) * named)
            # "For its colour" explains the pick, where "cheaper, please" is one wish of many.
            if not any(_is_wish(mention, design) for mention in choice.mentions or ()):
                votes["lead_of_unnamed"].append(lead - named)
        elif choice.mentions and not (is_picked(choice) or choice.chosen):
            votes["lead_of_described"].append(softmax(_fit(choice, rows, terms)) @ rows)
    return {name: np.sum(own, 0) / (1 + np.abs(own).sum(0)) for name, own in votes.items()}


def _is_wish(mention: Mention, design: Design) -> bool:
    """Whether it asks for more or less of a feature, as against naming it or one of its values."""
    feature = design.domain.by_name[mention.feature]
    return feature.has_direction and mention.stance in ("more", "less")


def _fit(choice: Choice, rows: Array, terms: Terms) -> Array:
    """The log-odds that words without a pick were said of each option, up to a constant."""
    design, fit = terms.design, np.zeros(len(rows))
    for mention in choice.mentions or ():
        term, sign = terms.direction(mention)
        lead = sign * rows[:, term]
        fit += _FITS_LEAD * lead
        if mention.amount is None or mention.feature not in design.scaling:
            fit += _FITS_FURTHEST * (lead == lead.max())
        elif mention.stance != "indifferent":
            low, high = design.scaling[mention.feature]
            amount = design.domain.by_name[mention.feature].from_display(mention.amount)
            values = np.array([option[mention.feature] for option in choice.options], dtype=float)
            distance = abs(values - amount) / (high - low) / design.scale[term]
            fit += _FITS_AMOUNT * np.exp(-distance / _NEAR)
    return fit
