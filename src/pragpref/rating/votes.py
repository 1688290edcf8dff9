"""Choices among texts as arrays: each distinct text once, and each vote as pairs of them."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from pragpref.core.choice import Choice
from pragpref.core.schema import Schema
from pragpref.files.text_choices import texts_of
from pragpref.rewards.arrays import Array, Indices


class Corpus(NamedTuple):
    """The distinct texts of some choices. A text under two prompts counts as two.

    Attributes:
        of_choice: For each choice, the positions of its options in `texts`.
    """

    prompts: list[str]
    texts: list[str]
    of_choice: list[list[int]]

    @classmethod
    def of(cls, choices: Sequence[Choice]) -> Self:
        seen: dict[tuple[str, str], int] = {}
        positions = [
            [seen.setdefault((choice.prompt or "", text), len(seen)) for text in texts_of(choice)]
            for choice in choices
        ]
        return cls([prompt for prompt, _ in seen], [text for _, text in seen], positions)


class Votes(NamedTuple):
    """Each chosen text against each other option of its choice. Ties give none.

    Attributes:
        choices: The position of the choice that each pair comes from.
        winners, losers: Positions in the corpus.
        sides: The places of those two among the choice's options, [pairs, 2].
    """

    choices: Indices
    winners: Indices
    losers: Indices
    sides: Indices

    @classmethod
    def of(cls, choices: Sequence[Choice], corpus: Corpus) -> Self:
        rows = [
            (number, texts[choice.chosen], loser, choice.chosen, side)
            for number, (choice, texts) in enumerate(zip(choices, corpus.of_choice, strict=True))
            if isinstance(choice.chosen, int)
            for side, loser in enumerate(texts)
            if side != choice.chosen
        ]
        table = np.array(rows, dtype=np.intp).reshape(-1, 5)
        return cls(table[:, 0], table[:, 1], table[:, 2], table[:, 3:])


def comparisons(choices: Sequence[Choice], votes: Votes, schema: Schema) -> Array:
    """What each vote says of each feature, [pairs, features]: 1 if the winner has more of it, -1 if
    it has less, and 0 if that isn't said.

    A reason that cites a feature says that the winner is the better on it. Where the schema doesn't
    say which way is better, the mention's own direction does.
    """
    signs = np.zeros((len(votes.choices), len(schema.features)))
    for row, (number, sides) in enumerate(zip(votes.choices, votes.sides.tolist(), strict=True)):
        choice = choices[number]
        stances = {each.feature: each.stance for each in choice.mentions or ()}
        cited = choice.relevance(schema) or [0] * len(schema.features)
        for column, feature in enumerate(schema.features):
            preferred = (choice.feature_choices or {}).get(feature.name)
            lead = (
                cited[column]
                if preferred is None
                else (preferred == sides[0]) - (preferred == sides[1])
            )
            direction = feature.better or stances.get(feature.name)
            signs[row, column] = -lead if direction == "less" else lead
    return signs
