"""Grouping terms that people use for the same thing."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from pragpref.discovery.terms import Term
from pragpref.parsing.encoder import Vectors
from pragpref.rating.heads import ENCODER

_MOST_TERMS = 250
_USES_READ = 8
_WORDS_AROUND = 3
# Groups merge while the mean cosine distance between their terms is below this.
_MERGE_BELOW = 0.72


def synonym_groups(terms: list[Term], reasons: Sequence[str]) -> list[list[Term]]:
    """The commonest terms in groups, each with its commonest term first.

    A term's vector is the sum of two: its own, and that of the words around its uses. The first
    alone would join words that are merely alike, and the second words that merely occur together.
    """
    from scipy.cluster.hierarchy import fcluster, linkage

    terms = terms[:_MOST_TERMS]
    if len(terms) < 2:
        return [[term] for term in terms]
    own = ENCODER.embed([term.text for term in terms])
    around = np.array([ENCODER.embed(_uses(term, reasons)).mean(0) for term in terms])
    tree = linkage(_centred(own) + _centred(around), "average", "cosine")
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


def _centred(vectors: Vectors) -> Vectors:
    """Unit vectors without what all the terms share, which is the subject of the survey."""
    vectors = vectors - vectors.mean(0)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
