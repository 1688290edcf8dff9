"""What can be counted in a text, with no training."""

import math
import re
from collections.abc import Callable

from pragpref.core.schema import Feature
from pragpref.parsing.lexicon.words import dictionary

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")

LENGTH = Feature(
    name="length",
    type="number",
    description="how long it is",
    more=("long", "lengthy", "verbose", "wordy"),
    less=("short", "brief", "concise", "succinct"),
)
SPELLING = Feature(
    name="spelling",
    type="number",
    description="how correctly it is spelled",
    unit="%",
    less=("misspelled", "misspelling", "typo"),
    better="more",
)
PROMPT_SIMILARITY = Feature(
    name="prompt_similarity",
    type="number",
)
# A schema's number with one of these names is measured, and never judged.
MEASURED = {feature.name: feature for feature in (LENGTH, SPELLING, PROMPT_SIMILARITY)}


def length(text: str) -> float:
    """The base 2 logarithm of the characters, since each counts for less in a long text."""
    return math.log2(max(len(text), 1))


def spelling(text: str) -> float:
    """The percentage of words that are in the dictionary. Those with a capital may be names."""
    words = [word.replace("’", "'") for word in _WORD.findall(text) if word.islower()]
    known = dictionary()
    return 100 * sum(word in known for word in words) / len(words) if words else 100.0


def _rate_of(pattern: str) -> Callable[[str, list[str]], float]:
    """Matches for each word. The square root keeps a few extreme texts from deciding a fit."""
    found = re.compile(pattern).findall
    return lambda text, words: math.sqrt(len(found(text)) / max(len(words), 1))


def _sentences(text: str) -> list[str]:
    return [each for each in _SENTENCE_END.split(text) if each.strip()] or [" "]


def _mean(values: list[float]) -> float:
    return sum(values) / len(values) if values else 0.0


# A sentence encoder keeps a text's subject and loses most of its style, so heads get these too.
# Stored heads have a coefficient for each, in this order: a change needs a new model format.
_STYLE: list[Callable[[str, list[str]], float]] = [
    lambda text, words: length(text),
    lambda text, words: math.sqrt(1 - spelling(text) / 100),
    lambda text, words: math.log1p(len({word.lower() for word in words})),
    lambda text, words: _mean([min(len(word), 20) for word in words]),
    lambda text, words: math.log(max(len(words), 1) / len(_sentences(text))),
    lambda text, words: _mean([each[0].islower() for each in _sentences(text)]),
    lambda text, words: float(text.rstrip()[-1:] in '.)"”。'),
    _rate_of(r"\b[A-Z]{2,}\b"),
    _rate_of(r"\b[A-Z]"),
    _rate_of(r"!"),
    _rate_of(r"\?"),
    _rate_of(r","),
    _rate_of(r"[.!?]{2,}"),
    _rate_of(r"[\"“”]"),
    _rate_of(r"\d+"),
    _rate_of(r"https?://"),
    _rate_of(r"(?m)^ {0,8}(?:[-*•#]+|\d{1,3}[.)]) "),
    _rate_of(r"(?i)\b(?:i|im|me|my)\b"),
    _rate_of(r"(?i)\b(?:you|your|u)\b"),
    _rate_of(r"(?i)\b(?:because|since|therefore|thus|however|although|while|which|also|example)\b"),
]
STYLE_COUNT = len(_STYLE)


def style(text: str) -> list[float]:
    """Measures of how a text is written. The first is its `length`."""
    words = _WORD.findall(text)
    return [measure(text, words) for measure in _STYLE]
