"""Telling English from other languages, whose negations and complaints the lexicon can't see."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from pragpref.parsing.lexicon.english import CUES
from pragpref.parsing.lexicon.words import dictionary, plain


def _word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Reading a foreign text as English is the worse mistake, so one such word outweighs two.
_FOREIGN_SCORE = -2.1
# Names, typos and jargon are in no dictionary, so a word of English grammar outweighs two of them.
_GRAMMAR_SCORE = 4.3
# So many characters tell the language.
_SAMPLE = 1000
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
# Tags, entities and links are in no language.
_MARKUP = re.compile(r"</?[A-Za-z][^<>]*>|&[a-z]+;|https?://\S+|www\.\S+")
# Common words of other languages that are also in the English dictionary, or one slip from a cue.
_FOREIGN = _word_set(
    """der das dem den und ist nicht nichts kein keine keinen ohne mit aber sehr nie zu ein eine
    ich weil mehr lieber egal gut nein el los las del que muy sin pero nada nunca mas es una por
    porque mal malo le les des du est pas sans trop tres une je et ne jamais mais avec pour il di
    che senza troppo mai niente nao sem muito het een geen niet zonder nooit bez yok ikke inte
    ingen uten utan tidak bukan khong de en la moins menos meno menor minder"""
)
# English words that are as common in another language, and so show nothing.
_SHARED = _word_set(
    """a an am as also bad be but come die do even fast for go had hat he her i in is like me men
    mine no non of ok on or pain per plus so son super to top u um war was we will"""
)
# Words that hold an English sentence together, and that other languages don't borrow.
_GRAMMAR = _word_set(
    """the and it its this that these those they their there you your she with without from about
    have has were been would could should does did not dont doesnt didnt isnt wasnt cant very too
    but because which what when than only much"""
)
_ENGLISH = frozenset(word for phrase in CUES for word in phrase.split()) - _SHARED


class LanguageDetector:
    """Counts a text's English words against its others. The schema's own words count as neither.

    Args:
        names: Words that are the same in any language, such as a category's values.
        is_known: Whether the vocabulary knows a word, or takes it for a typo of one that it knows.
    """

    def __init__(self, names: set[str], is_known: Callable[[str], bool]) -> None:
        self._neutral = _SHARED | names
        self._is_known = is_known
        self._score = lru_cache(20_000)(self._score_chunk)

    def is_foreign(self, text: str, names: Sequence[str] = ()) -> bool:
        """Whether the text's foreign words outweigh its English ones, `names` aside."""
        sample = _MARKUP.sub(" ", text[:_SAMPLE])
        for name in filter(None, names):
            sample = re.sub(rf"\b{re.escape(name)}\b", " ", sample, flags=re.IGNORECASE)
        return sum(map(self._score, sample.split())) < 0

    def _score_chunk(self, chunk: str) -> float:
        return sum(map(self._score_word, _WORD.findall(chunk)))

    def _score_word(self, token: str) -> float:
        """Over 0 for an English word, under 0 for a foreign one, and 0 if it could be either."""
        word = plain(re.sub("['’]s$", "", token))
        if word in self._neutral or (len(word) < 2 and token.isascii()):
            return 0
        if word in _FOREIGN:
            return _FOREIGN_SCORE
        common = word in dictionary() or word.removesuffix("ly") in dictionary()
        if not token.replace("’", "").isascii():
            return 0 if common else _FOREIGN_SCORE  # "café", "naïve"
        if word in _GRAMMAR:
            return _GRAMMAR_SCORE
        if word in _ENGLISH or common:
            return 1
        return 0 if self._is_known(word) else _FOREIGN_SCORE
