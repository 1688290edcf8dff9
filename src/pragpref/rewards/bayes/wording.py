"""What wording means, learned from the choices of other people who said the like.

A reason shifts the mean of its speaker's weights. Each sentence is scored, by its vector and its
words, for how much it wants something, and that goes to the columns that it is about. Each column
also has its own linear reading of the reason's mean vector.

With v the unit vector of sentence j, h its hashed word counts, and a_jk the softmax share in which
it is about column k, a reason of n sentences shifts column k by

    Σ_j a_jk (θ0 + θv·v_j + θh·h_j) / max(1, Σ_j a_jk) + θk·Σ_j v_j / √n
"""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from pydantic import FiniteFloat
from scipy.special import softmax

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.rewards.arrays import Array
from pragpref.rewards.design import Design
from pragpref.rewards.learner import ReasonVectors
from pragpref.rewards.people import People

if TYPE_CHECKING:
    from scipy.sparse import csr_array

BUCKETS = 16_384
# Attention is a softmax of similarities times this, beside a fixed one for "about none of them".
_SHARPNESS, _UNRELATED = 20.0, 0.15
# The length of a sentence's word counts, beside its unit vector.
_WORDS = 1.4
# A word, or one character of a script that puts no spaces between words.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


class Worded(Choice, defer_build=True):
    """An answer with how far its reason's wording shifts the mean of the person's weights."""

    shift: list[FiniteFloat]


class Sentences:
    """Some reasons, as a linear map from the parameters to their [reasons, columns] shifts."""

    def __init__(self, reasons: Sequence[str], vectors: ReasonVectors, columns: list[int]) -> None:
        sentences = [vectors.reasons[reason] for reason in reasons]
        counts = np.array(list(map(len, sentences)))
        self._vectors = np.array([each for own in sentences for each in own.values()], dtype=float)
        self._words = _word_counts([text for own in sentences for text in own])
        similarity = self._vectors @ vectors.columns[columns].T
        unrelated = np.full((len(similarity), 1), _UNRELATED)
        attention = softmax(_SHARPNESS * np.hstack([similarity, unrelated]), axis=1)[:, :-1]
        self._owner = np.repeat(np.arange(len(reasons)), counts)
        self._starts = counts.cumsum() - counts
        totals = np.add.reduceat(attention, self._starts)
        self._attention = attention / totals.clip(min=1)[self._owner]
        sums = np.add.reduceat(self._vectors, self._starts)
        self._pooled = sums / np.sqrt(counts)[:, None]
        self.size = parameter_count(self._vectors.shape[1], len(columns))

    def shifts(self, parameters: Array) -> Array:
        width = self._vectors.shape[1]
        base, shared, words, own = np.split(parameters, np.cumsum([1, width, BUCKETS]))
        wants = base + self._vectors @ shared + self._words @ words
        attended = np.add.reduceat(self._attention * wants[:, None], self._starts)
        return attended + self._pooled @ own.reshape(width, -1)

    def transposed(self, shifts: Array) -> Array:
        """The transpose of `shifts`, as a linear map."""
        wants = (self._attention * shifts[self._owner]).sum(axis=1)
        own = (self._pooled.T @ shifts).ravel()
        return np.r_[wants.sum(), wants @ self._vectors, wants @ self._words, own]


def parameter_count(width: int, columns: int) -> int:
    return 1 + width + BUCKETS + width * columns


@dataclass(frozen=True, eq=False)
class Wording:
    """The learned map. It holds no one's vectors, and words only as hashed counts' weights.

    Attributes:
        encoder: The name of the encoder whose vectors it reads.
        columns: The terms that it shifts.
        parameters: See `Sentences`.
        offset: The shift of an average reason, which the population's mean already has.
    """

    encoder: str
    columns: list[int]
    parameters: Array
    offset: Array

    def fits(self, design: Design) -> bool:
        """Whether the parts' sizes agree with each other and with the design."""
        width = (self.parameters.size - 1 - BUCKETS) // (1 + len(self.columns))
        return (
            set(self.columns) <= set(range(design.width))
            and self.offset.shape == (len(self.columns),)
            and self.parameters.shape == (parameter_count(width, len(self.columns)),)
        )

    def attach(self, choices: Sequence[Choice], vectors: ReasonVectors) -> list[Choice]:
        """The choices, each with its reason's shift if that has vectors and none yet.

        Raises:
            InputError: The vectors are another encoder's.
        """
        size = parameter_count(vectors.columns.shape[1], len(self.columns))
        if (vectors.encoder, size) != (self.encoder, len(self.parameters)):
            raise InputError(f"the model reads the encoder {self.encoder}, not {vectors.encoder}")
        reasons = list({c.reason or "": 0 for c in choices if vectors.reasons.get(c.reason or "")})
        if not reasons:
            return list(choices)
        shifts = Sentences(reasons, vectors, self.columns).shifts(self.parameters) - self.offset
        found = dict(zip(reasons, shifts, strict=True))
        return [
            worded(c, found[c.reason]) if c.reason in found and not isinstance(c, Worded) else c
            for c in choices
        ]


def worded(choice: Choice, shift: Array) -> Worded:
    """The answer with this shift, rounded to what is worth storing."""
    fields = vars(choice) | {"shift": shift.round(4).tolist()}
    return Worded.model_construct(**fields)


def mean_shifts(people: People, columns: int) -> Array:
    """[people, columns]: the mean over each person's reasons."""
    means = np.zeros((len(people), columns))
    for mean, answers in zip(means, people, strict=True):
        if shifts := [choice.shift for choice in answers if isinstance(choice, Worded)]:
            mean[:] = np.mean(shifts, axis=0)
    return means


def _word_counts(sentences: Sequence[str]) -> "csr_array":
    """[sentences, buckets]: which words and pairs of words each has, hashed, at a fixed length."""
    from scipy.sparse import csr_array  # Slow to import, and most models have no wording.

    rows = []
    for words in (_WORD.findall(text.casefold()) for text in sentences):
        grams = [*words, *map(" ".join, pairwise(words))]
        rows.append(sorted({zlib.crc32(gram.encode()) % BUCKETS for gram in grams}))
    sizes = np.array(list(map(len, rows)))
    values = np.repeat(_WORDS / np.sqrt(sizes.clip(min=1)), sizes)
    buckets = np.array([bucket for row in rows for bucket in row], dtype=np.intp)
    return csr_array((values, buckets, np.r_[0, sizes.cumsum()]), shape=(len(rows), BUCKETS))
