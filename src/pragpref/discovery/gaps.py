"""What reasons often speak of that a schema lacks."""

from collections.abc import Iterable
from typing import NamedTuple

from pragpref.core.parse import Parse
from pragpref.discovery.discover import grouped, unknown_terms
from pragpref.discovery.terms import find_terms
from pragpref.parsing.parser import Parser


class Gap(NamedTuple):
    """A missing feature's commonest phrase, how many texts cite it, one of them, and its words."""

    phrase: str
    texts: int
    example: str
    words: tuple[str, ...]


def find_gaps(texts: Iterable[str], parser: Parser, top: int = 20) -> list[Gap]:
    """The features, or synonyms, that the parser's schema may lack, most cited first.

    Args:
        texts: People's reasons. Those that fail to parse are skipped.
        parser: What finds the mentions.
        top: The most gaps to give.

    Returns:
        Each gap, with its synonyms merged.

    Raises:
        RunStopped: The backend can parse nothing, or the encoder can't be loaded.
    """
    texts = list(texts)
    parsed = [(t, p) for t, p in zip(texts, parser.stream(texts), strict=True) if p.status == "ok"]
    # Another backend's quote can span words that it doesn't know.
    whole = parser.backend.reads_whole_quotes
    rest = [_without_quotes(text, parse) if whole else text for text, parse in parsed]
    terms = unknown_terms(find_terms(rest)[0], parser.schema)
    gaps = []
    for group in grouped([term for term in terms if len(term.reasons) > 1] or terms, rest)[:top]:
        users = {at for term in group for at in term.reasons}
        words = tuple(term.text for term in group)
        gaps.append(Gap(words[0], len(users), parsed[min(group[0].reasons)][0], words))
    return gaps


def _without_quotes(text: str, parse: Parse) -> str:
    for mention in parse.mentions:
        text = text.replace(mention.quote, ".") if mention.quote else text
    return text
