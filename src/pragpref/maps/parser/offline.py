"""Parsing with the encoder-decoder, and refusing what it could only get wrong."""

import math
from collections.abc import Sequence
from dataclasses import replace

from pragpref.maps.language.tokens import NO_QUERY, query_of
from pragpref.maps.parser.accounting import left_out
from pragpref.maps.parser.generator import plain_words
from pragpref.maps.parser.model import Hypothesis, Model
from pragpref.maps.parser.parts import further_parts, with_what_is_asked
from pragpref.maps.parser.reading import NOT_UNDERSTOOD, Reading, Unanswerable
from pragpref.maps.words.masking import Masked, masked
from pragpref.maps.words.names import Names
from pragpref.maps.words.phrases import with_lists, with_modifiers
from pragpref.maps.words.spans import Segmenter

_BEAM = 4
_LEAST_LOG_PROBABILITY = math.log(0.02)


class OfflineReader:
    def __init__(self, model: Model, names: Names) -> None:
        self.model, self._names = model, names
        self._learnt = model.words.keys() - plain_words()

    def mask(self, question: str) -> Masked:
        """The question's first part, without the plain words that only the cues know."""
        spans = Segmenter(question, self._names, self.model.words).spans()
        whole = masked(with_lists(with_modifiers(spans, self._names.tags, self._learnt)))
        length, further = further_parts(whole)
        words = (
            word for word in whole.words[:length] if word[0] == "@" or word in self.model.words
        )
        return replace(whole, words=tuple(words), further=further)

    def read(self, questions: Sequence[str]) -> list[Reading | Unanswerable]:
        inputs = list(map(self.mask, questions))
        beams = self.model.search(inputs, _BEAM, -_LEAST_LOG_PROBABILITY)
        return list(map(_best_reading, inputs, beams))

    def close(self) -> None:
        pass


def _best_reading(question: Masked, hypotheses: list[Hypothesis]) -> Reading | Unanswerable:
    """The likeliest parse that accounts for every word, or else why the likeliest doesn't."""
    refusals = []
    for tokens, log_prob in hypotheses:
        if log_prob >= _LEAST_LOG_PROBABILITY:
            if isinstance(reading := reading_of(question, tokens), Reading):
                return reading
            refusals.append(reading)
            if tokens[0] == NO_QUERY:
                break
    return refusals[0] if refusals else Unanswerable(NOT_UNDERSTOOD)


def reading_of(question: Masked, tokens: tuple[str, ...]) -> Reading | Unanswerable:
    """What one hypothesis comes to."""
    if tokens[0] == NO_QUERY:
        return Unanswerable(NOT_UNDERSTOOD)
    tokens = with_what_is_asked(question, tokens)
    try:
        ignored = left_out(question, tokens)
    except Unanswerable as refusal:
        return refusal
    query = query_of(question.filled(tokens))
    assert query
    return Reading(query, question, tokens, ignored)
