"""Splitting a text into sentences, and a sentence into clauses."""

import re

Span = tuple[int, int]

_NO_ABBREVIATION = r"(?<!\b(?:vs|sq|Mr|Dr|St)\.)(?<!\b\w\.\w\.)"
# The last pattern is a full stop whose space was forgotten.
_SENTENCE_BREAK = re.compile(
    rf"(?<=[.!?]){_NO_ABBREVIATION}\s|\n|(?<=[。！？])|(?<=[a-z]{{2}}[.!?])(?=[A-Z])"
)
_CLAUSE_BREAK = re.compile(
    r"[.!?;,:](?!\S)|[。！？；，、]|(?<!\S)(?=(?:and|but|plus|because|und|aber|pero|et|mais)\s)",
    re.IGNORECASE,
)
# Up to 400 characters, which end with a clause if they can, or else with a word.
_PIECE = re.compile(r"\S(?:.{0,399}\Z|.{100,398}[,;，；]|.{100,399}(?=\s)|.{399})", re.DOTALL)
_WORD = re.compile(r"\w")


def sentences(text: str) -> list[Span]:
    """Where each sentence starts and ends. There is at least one, and a very long one is cut."""
    whole = _between(_SENTENCE_BREAK, text, (0, len(text)))
    return [piece.span() for each in whole for piece in _PIECE.finditer(text, *each)] or whole


def clauses(text: str, sentence: Span) -> list[Span]:
    """The parts of a sentence between punctuation and conjunctions. There is at least one."""
    return _between(_CLAUSE_BREAK, text, sentence)


def _between(breaks: re.Pattern[str], text: str, whole: Span) -> list[Span]:
    """The stretches between breaks that hold a word, without the spaces around them."""
    edges = [
        whole[0],
        *(at for each in breaks.finditer(text, *whole) for at in each.span()),
        whole[1],
    ]
    spans = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if _WORD.search(part := text[start:end]):
            spans.append((end - len(part.lstrip()), start + len(part.rstrip())))
    return spans or [whole]
