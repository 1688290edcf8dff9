"""Emoji, scores and marks that the lexicon can't read, and that may reverse a bare value."""

import re
import unicodedata
from collections.abc import Iterator

from pragpref.core.parse import Mention
from pragpref.parsing.lexicon.clauses import Clause
from pragpref.parsing.lexicon.terms import Term
from pragpref.parsing.lexicon.words import EMOTICON

_MAY_BE_SIGN = re.compile(r"[^A-Za-z ,.'$]")
_DOUBTING_MARKS = frozenset("-−?~×")


def may_be_guessed(mentions: list[Mention], text: str) -> bool:
    """A quick test, which is false only if `without_guesses` would change nothing."""
    return "more" in [each.stance for each in mentions] and bool(_MAY_BE_SIGN.search(text))


def without_guesses(mentions: list[Mention], clauses: list[Clause], text: str) -> list[Mention]:
    """The mentions, with `matters` for `more` where a bare value stands by such a sign."""
    guesses = {(term.info.feature.name, term.meaning.value) for term in _judged(clauses, text)}
    return [
        each.model_copy(update={"stance": "matters"})
        if each.stance == "more" and (each.feature, each.value) in guesses
        else each
        for each in mentions
    ]


def _judged(clauses: list[Clause], text: str) -> Iterator[Term]:
    for at, clause in enumerate(clauses):
        values = [] if clause.cues or clause.unknown else list(filter(_is_value, clause.targets))
        if not values:
            continue
        after = [each for each in clauses[at + 1 : at + 2] if not (each.targets or each.cues)]
        words = [term for each in (clause, *after) for term in each.terms if term.role == "word"]
        # A number judges only a value before it: "Sony 0/10", unlike "1. Sony 2. Nokia".
        scores = (term for term in words if values[0].end <= term.start < clause.terms[-1].end)
        if (
            any(_is_picture(term.word) for term in words)
            or any(term.word[:1].isdigit() for term in scores)
            or (at + 1 + len(after) == len(clauses) and _is_doubt(text[values[-1].end :]))
        ):
            yield from values


def _is_value(term: Term) -> bool:
    return term.role == "feature" and bool(term.meaning.value or term.info.boolean)


def _is_picture(token: str) -> bool:
    is_emoji = any(unicodedata.category(each) == "So" and each not in "®©°" for each in token)
    return is_emoji or bool(re.fullmatch(EMOTICON, token))


def _is_doubt(ending: str) -> bool:
    """Whether a text ends in marks alone, such as "???" or "-1"."""
    return not (_DOUBTING_MARKS.isdisjoint(ending) or any(map(str.isalpha, ending)))
