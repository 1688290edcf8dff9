"""Grouping terms that people use for the same thing."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, combinations

import numpy as np
from numpy.typing import NDArray

from pragpref.discovery.terms import Term
from pragpref.parsing.encoder import Vectors
from pragpref.rating.heads import vectors_of

_MOST_TERMS = 250
_USES_READ = 8
_WORDS_AROUND = 3
# Groups merge while the mean cosine distance between their terms is below this.
_MERGE_BELOW = 0.76
# The weight, in two terms' distance, of how often they are listed together.
_LISTED_APART = 0.35
_FEWEST_USES = 3  # Added to a term's uses, so that one list of rare terms counts for little.
_LONGEST_JOIN = 30  # Characters.
_JOIN = re.compile(r"(?i)\W*(?:[,/&]|\b(?:and|or)\b)\W*(?:\w+\W+){0,2}")


def synonym_groups(terms: list[Term], reasons: Sequence[str]) -> list[list[Term]]:
    """The commonest terms in groups, each with its commonest term first.

    A term's vector is the sum of two: its own, and that of the words around its uses. The first
    alone would join words that are merely alike, and the second words that merely occur together.
    Terms that people list side by side, as in "food and music", are kept further apart.
    """
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import pdist, squareform

    terms = terms[:_MOST_TERMS]
    if len(terms) < 2:
        return [[term] for term in terms]
    uses = [_uses(term, reasons) for term in terms]
    vectors = vectors_of(chain((term.text for term in terms), *uses))
    own = np.array([vectors[term.text] for term in terms])
    around = np.array([np.mean([vectors[use] for use in each], 0) for each in uses])
    distances = pdist(_centred(own) + _centred(around), "cosine")
    distances += _LISTED_APART * squareform(_listed_together(terms, reasons), checks=False)
    tree = linkage(distances, "average")
    labels = fcluster(tree, _MERGE_BELOW, "distance")
    label_of = {term.stems: label for term, label in zip(terms, labels, strict=True)}
    groups: dict[int, list[Term]] = {}
    for term in terms:
        # "Yard size" goes with "yard", whatever other sizes it resembles.
        groups.setdefault(label_of.get((term.head or "",), label_of[term.stems]), []).append(term)
    return list(groups.values())


def any_of(words: Iterable[str]) -> str:
    """A regular expression for these words or phrases, however a phrase's words are joined."""
    phrases = (r"\W+".join(map(re.escape, each.split())) for each in words)
    return rf"\b(?:{'|'.join(phrases)})\b"


def _uses(term: Term, reasons: Sequence[str]) -> list[str]:
    before, after = rf"(?:\b\w+\W+){{0,{_WORDS_AROUND}}}", rf"(?:[ ,]+\w+){{0,{_WORDS_AROUND}}}"
    pattern = re.compile(before + any_of(term.forms) + after, re.IGNORECASE)
    found = (pattern.search(reasons[at]) for at in sorted(term.reasons)[:_USES_READ])
    return [match[0] for match in found if match] or [term.text]


def _listed_together(terms: list[Term], reasons: Sequence[str]) -> NDArray[np.float64]:
    """For each two terms, the share of the rarer one's reasons that have both in one list.

    Only as many count as it has other reasons. A term that never stands without the other, as in
    "facts and evidence", is no feature of its own.
    """
    places: dict[int, list[tuple[int, int, int]]] = {}
    for number, term in enumerate(terms):
        pattern = re.compile(any_of(term.forms), re.IGNORECASE)
        for at in term.reasons:
            if use := pattern.search(reasons[at]):
                places.setdefault(at, []).append((*use.span(), number))
    counts = np.zeros((len(terms), len(terms)))
    for at, own in places.items():
        for (_, end, first), (start, _, second) in combinations(sorted(own), 2):
            if start - end <= _LONGEST_JOIN and _JOIN.fullmatch(reasons[at], end, start):
                counts[first, second] += 1
    sizes = [len(term.reasons) for term in terms]
    listed, rarer = counts + counts.T, np.minimum.outer(sizes, sizes)
    return np.minimum(listed, rarer - listed) / (rarer + _FEWEST_USES)


def _centred(vectors: Vectors) -> Vectors:
    """Unit vectors without what all the terms share, which is the subject of the survey."""
    vectors = vectors - vectors.mean(0)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
