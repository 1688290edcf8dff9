"""What a question asks of its places, which may be several things: "are there any, and where?"

The network reads only a question's first part. The rest, and what is asked in so many words, are
taken from the cues.
"""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby

from pragpref.maps.language.tokens import END, NO_QUERY, QTYPES, class_of, is_valid
from pragpref.maps.words.cues import Cue, cues_in
from pragpref.maps.words.lexicon import KEY, KIND, QUALITY
from pragpref.maps.words.masking import Masked, is_placeholder
from pragpref.maps.words.spans import PLAIN, Span

TYPE_KEY = "type"  # Stands for whichever key tells the kinds of a place apart.
QUESTION_WORDS = {"how", "what", "whats", "which", "where", "wheres", "is", "are", "any", "does"}
QUESTION_WORDS |= {"wie", "wieviele", "welche", "wo", "gibt", "gibts"}

_AND = {"and", "und"}
_CONTINUING = _AND | {"if", "falls", "wenn"}
_ANY_ONE = re.compile(
    rf"\b((of|tell me|where is|where .*find) an? (\w+ )?@({KIND}|{QUALITY})\d$|me a location )"
)
# "Is the nearest café to the castle accessible?" doesn't ask for the nearest accessible café.
_HAS_QUALITY = re.compile(rf"(?:is|does) the (?:nearest|closest) .*@{KIND}.* (@{QUALITY}\d)$")
_PRONOUNS = {"it", "they", "sie", "er"}

Asked = tuple[str, ...]  # The tokens of one qtype.


def further_parts(question: Masked) -> tuple[int, tuple[Asked, ...]]:
    """How many words the first part has, and what the parts after it ask."""
    pieces = question.pieces
    is_question = bool(pieces) and pieces[0][0] in QUESTION_WORDS
    for at in range(_subject(question) + 1, len(pieces)):
        word, span = pieces[at]
        if word in _CONTINUING or (span.opens_clause and is_question):
            rest = pieces[at:]
            # "Do they have wifi?" asks for a detail, where "and wifi" would narrow the kind.
            types = {PLAIN, KEY, *([QUALITY] if _PRONOUNS & dict(rest).keys() else [])}
            if all(span.type in types for _, span in rest) and (asked := _conjuncts(rest)):
                return at, asked
    return len(pieces), ()


def with_what_is_asked(question: Masked, tokens: tuple[str, ...]) -> tuple[str, ...]:
    """A parse whose qtypes are those that the question's own words ask for."""
    if tokens[0] in ("dist", NO_QUERY):
        return tokens
    start = next(at for at, token in enumerate(tokens) if token in QTYPES)
    body, own = tokens[:start], tokens[start:-1]
    subject = _subject(question)
    words = [word for word, _ in question.pieces[: subject + 1]]
    cue = next((each for each in cues_in(words) if each.asks), None)
    parts: tuple[Asked, ...] = (own,)
    if len(listed := _conjuncts(question.pieces[:subject])) > 1:
        parts = listed
    elif cue and (
        tuple(question.filled(own)) in question.further
        or (set(cue.needs).isdisjoint(own) and not any(map(_is_key_placeholder, own)))
    ):
        parts = (_asked_by(cue),)
    # "What kind of restaurant is the Savoy?" is about no theatre of that name.
    if cue and cue.asks == f"key:{TYPE_KEY}" and class_of(body[-1]) == "tag":
        body += tuple({f"tag:{words[-1]}"} - set(body))
    if checked := _HAS_QUALITY.match(" ".join(question.words)):
        body = tuple(token for token in body if token != f"tag:{checked[1]}")
        parts = (("findkey", f"key:{checked[1]}"),)
    if _wants_one(question, subject) and "around" not in body:
        parts = tuple(_first_only(each) for each in parts)
    distinct = {tuple(question.filled(each)): each for each in (*parts, *question.further)}
    revised = (*body, *(token for each in distinct.values() for token in each), END)
    return revised if is_valid(revised) else tokens


def _subject(question: Masked) -> int:
    """The position of the first word that says what the question is about."""
    others = (at for at, (_, span) in enumerate(question.pieces) if span.type not in (PLAIN, KEY))
    return next(others, len(question.pieces))


def _conjuncts(pieces: Sequence[tuple[str, Span]]) -> tuple[Asked, ...]:
    """What each stretch between two "and"s or commas asks. In "how many rooms", it is the rooms."""
    numbers = accumulate(word in _AND or span.opens_clause for word, span in pieces)
    found: list[Asked] = []
    for _, group in groupby(zip(numbers, pieces, strict=True), lambda each: each[0]):
        words, spans = zip(*(piece for _, piece in group), strict=True)
        asked = [_asked_by(cue) for cue in cues_in(words) if cue.asks]
        head = "nodup" if {"which", "different"} & set(words) else "findkey"
        found += [(head, f"key:{span.key}") for span in spans if span.key] or asked[-1:]
    return tuple(found)


def _asked_by(cue: Cue) -> Asked:
    assert cue.asks
    if class_of(cue.asks) != "key":
        return (cue.asks,)
    return ("nodup" if cue.asks == f"key:{TYPE_KEY}" else "findkey", cue.asks)


def _is_key_placeholder(token: str) -> bool:
    return is_placeholder(token) and class_of(token) == "key"


def _wants_one(question: Masked, subject: int) -> bool:
    """As in "the address of a bakery" and "where is a bakery", where any one will do."""
    words = [word for word, _ in question.pieces[: subject + 1]]
    return bool(_ANY_ONE.search(" ".join(words)))


def _first_only(asked: Asked) -> Asked:
    is_list = asked[0] in ("latlong", "findkey") and class_of(asked[-1]) != "topx"
    return (*asked, "topx:1") if is_list else asked
