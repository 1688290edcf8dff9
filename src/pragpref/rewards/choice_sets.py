"""People's choice sets and feature comparisons as padded arrays, in batches."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.rewards.arrays import Array, Flags, Indices
from pragpref.rewards.comparisons import MAX_PLACES, Comparisons
from pragpref.rewards.design import Design
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.people import People
from pragpref.rewards.terms import Terms

_BATCH_CELLS = 400_000
_PADDING_CELLS = 20_000
# A person who compares the same two values again mostly repeats themselves.
_MAX_REPEATS = 3
# A person costs the cube of their rows or of the terms, whichever are fewer.
MAX_SIZE = 2_500


class ChoiceSets(NamedTuple):
    """The choice sets of a batch of people.

    Attributes:
        rows: [people, sets, slots, terms]: the winner minus the alternative in each slot. If all
            are pairs, the loser has the only slot. Otherwise slot 0 is the winner's own.
        losers: [people, sets, slots]: which slots hold a loser.
        tied: [people, sets]: which are ties with a single other option.
        position: [people, sets]: where the winner was listed if it is an answer's pick, else -1.
    """

    rows: Array
    losers: Flags
    tied: Flags
    position: Indices


def batches(people: People, design: Design) -> Iterator[list[int]]:
    """The people's positions, in batches that are bounded in size and need little padding.

    Raises:
        InputError: There are over 2,500 terms, and someone has over 2,500 rows.
    """
    shapes = [_shape(answers, design) for answers in people]
    terms = len(design.terms)
    rows = max((count * (slots if slots > 2 else 1) for slots, count in shapes), default=0)
    if min(rows, terms) > MAX_SIZE:
        raise InputError(
            f"with over {MAX_SIZE:,} weights, bayes takes at most {MAX_SIZE:,} pairs or options "
            f"from one person, and someone has {rows:,}. Does each row name its person?"
        )
    batch: list[int] = []
    filled = 0
    for person in sorted(range(len(people)), key=shapes.__getitem__):
        slots, count = shapes[person]
        cells = (slots * count + min(terms, 100)) * terms
        padded = cells * len(batch)
        if batch and (
            slots != shapes[batch[0]][0]
            or padded + cells > _BATCH_CELLS
            or padded - filled > _PADDING_CELLS
        ):
            yield batch
            batch, filled = [], 0
        batch.append(person)
        filled += cells
    if batch:
        yield batch


def _shape(answers: Sequence[Choice], design: Design) -> tuple[int, int]:
    """The most alternatives in a task, and about how many sets there are."""
    slots, count = 2, 0
    for choice in answers:
        count += min(len(choice.ranking), MAX_PLACES) if choice.ranking else bool(choice.options)
        if len(choice.options) > slots:
            slots = len(choice.options)
    return slots + design.none, count


def gather(people: People, terms: Terms, comparison_weight: float | None = None) -> ChoiceSets:
    """The choice sets of one batch.

    Args:
        people: Each person's answers.
        terms: The weights that the rows are for.
        comparison_weight: The log-odds of a feature comparison per unit of weight. With None,
            feature comparisons and ties are left out, so that only outright picks remain.
    """
    design = terms.design
    found = Comparisons.of(people, design.none, ties=comparison_weight is not None)
    rows = found.differences(terms.rows(found.options))
    person, slot, tied, position = found.person, found.slot, found.tied, found.position
    if comparison_weight is not None:
        who, compared, level = feature_rows(people, design, terms.count)
        person, slot, tied = np.r_[person, who], np.r_[slot, 0 * who], np.r_[tied, level]
        position = np.r_[position, np.full(len(who), -1)]
        rows = np.vstack([rows, comparison_weight * terms.from_levels(compared)])

    order = np.argsort(person, kind="stable")
    person, slot = person[order], slot[order]
    counts = np.bincount(person[slot == 0], minlength=len(people))
    number = (slot == 0).cumsum() - 1 - (counts.cumsum() - counts)[person]
    slots = max(_shape(answers, design)[0] for answers in people)
    shape = (len(people), max(int(counts.max()), 1), slots if slots > 2 else 1)
    sets = ChoiceSets(
        np.zeros((*shape, terms.count)),
        np.zeros(shape, bool),
        np.zeros(shape[:2], bool),
        np.full(shape[:2], -1),
    )
    place = person, number, slot + (slots > 2)
    sets.rows[place], sets.losers[place] = rows[order], True
    sets.tied[person, number], sets.position[person, number] = tied[order], position[order]
    return sets


def feature_rows(people: People, encoding: Encoding, terms: int) -> tuple[Indices, Array, Flags]:
    """Feature comparisons, which give a weight's sign however small the gap between the values.

    Returns:
        For each comparison: its person, its row of `terms` numbers, and whether it is a tie.
    """
    outcomes: dict[tuple[int, int, int | None], Counter[int]] = defaultdict(Counter)
    for person, choices in enumerate(people):
        for choice in choices:
            if choice.feature_choices:
                for column, against, outcome in _feature_outcomes(choice, encoding):
                    outcomes[person, column, against][outcome] += 1
    found = []
    for key, counts in outcomes.items():
        lead = counts[1] - counts[-1]
        sign = 0 if counts[0] >= abs(lead) else np.sign(lead)
        found += [(*key, sign)] * min(abs(counts[0] - abs(lead)), _MAX_REPEATS)
    rows = np.zeros((len(found), terms))
    for row, (_, column, against, sign) in zip(rows, found, strict=True):
        row[column] = sign or 1
        if against is not None:
            row[against] = -row[column]
    persons = np.array([person for person, *_ in found], dtype=np.intp)
    return persons, rows, np.array([sign == 0 for *_, sign in found], dtype=bool)


def _feature_outcomes(choice: Choice, encoding: Encoding) -> Iterator[tuple[int, int | None, int]]:
    """A column, the one that it stood against (None for "less of it"), and 1, 0 or -1."""
    for name, pick in (choice.feature_choices or {}).items():
        values: list[Any] = [option[name] for option in choice.options]
        favourite = values[0 if pick == "tie" else pick]
        for other in dict.fromkeys(values):
            if other == favourite:
                continue
            outcome = 0 if pick == "tie" else 1 if favourite > other else -1
            if isinstance(other, str):
                low, high = (encoding.column_of[name, v] for v in sorted((other, favourite)))
                yield high, low, outcome
            else:
                yield encoding.column_of[name, None], None, outcome
