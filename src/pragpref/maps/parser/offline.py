"""Parsing with the encoder-decoder, and refusing what it could only get wrong."""

import math
from collections.abc import Sequence

from pragpref.maps.language.tokens import NO_QUERY, query_of, value_of
from pragpref.maps.parser.model import Hypothesis, Model
from pragpref.maps.parser.omissions import omission
from pragpref.maps.parser.reading import NOT_UNDERSTOOD, Reading, Unanswerable
from pragpref.maps.words.masking import Masked, is_placeholder, masked
from pragpref.maps.words.names import Names
from pragpref.maps.words.spans import WORD, Segmenter

_BEAM = 4
# What a parse loses in log-probability for each name, kind or amount that it leaves out or repeats.
_COVERAGE_PENALTY = 2.0
_LEAST_PROBABILITY = 0.02
# A parse that is this far behind the likeliest is too unlikely to be taken.
_SPREAD = -math.log(_LEAST_PROBABILITY)


class OfflineReader:
    def __init__(self, model: Model, names: Names) -> None:
        self.model, self._names = model, names

    def mask(self, question: str) -> Masked:
        return masked(Segmenter(question, self._names, self.model.words).spans())

    def read(self, questions: Sequence[str]) -> list[Reading | Unanswerable]:
        inputs = list(map(self.mask, questions))
        return list(map(_best_reading, inputs, self.model.search(inputs, _BEAM, _SPREAD)))

    def close(self) -> None:
        pass


def _best_reading(question: Masked, hypotheses: list[Hypothesis]) -> Reading | Unanswerable:
    if not hypotheses or hypotheses[0].tokens[0] == NO_QUERY:
        return Unanswerable(NOT_UNDERSTOOD)

    def merit(hypothesis: Hypothesis) -> float:
        used = [value_of(token) for token in hypothesis.tokens if is_placeholder(token)]
        missed = [
            name for name, span in question.spans.items() if name not in used and span.type != WORD
        ]
        return hypothesis.log_prob - _COVERAGE_PENALTY * (len(missed) + len(used) - len(set(used)))

    best = max(hypotheses, key=merit)
    if best.log_prob < math.log(_LEAST_PROBABILITY):
        return Unanswerable(NOT_UNDERSTOOD)
    return reading_of(question, best.tokens)


def reading_of(question: Masked, tokens: tuple[str, ...]) -> Reading | Unanswerable:
    """What one hypothesis comes to."""
    if tokens[0] == NO_QUERY:
        return Unanswerable(NOT_UNDERSTOOD)
    used = [value_of(token) for token in tokens if is_placeholder(token)]
    sought = [token for token in tokens if is_placeholder(token) and token.startswith("tag:")]
    if tokens[0] != "dist" and len(set(sought)) < len(sought):
        return Unanswerable(NOT_UNDERSTOOD)
    if cause := omission(question, tokens):
        return Unanswerable(cause)
    if _groups_a_compound(question, tokens) or not (query := query_of(question.filled(tokens))):
        return Unanswerable("Ask about these kinds of place one at a time.")
    ignored = (span.text for name, span in question.spans.items() if name not in used)
    return Reading(query, question, tokens, tuple(ignored))


def _groups_a_compound(question: Masked, tokens: tuple[str, ...]) -> bool:
    """`or` and `and` take single tags, but a church, say, is two."""
    is_inside = False
    for token in tokens:
        is_inside = token in ("or", "and") or (is_inside and token != ")")
        if is_inside and len(question.filled([token])) > 1:
            return True
    return False
