"""From characters to words: splitting, inflection and typos."""

import gzip
import json
import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files

from rapidfuzz import process
from rapidfuzz.distance import OSA
from Stemmer import Stemmer

# Chinese and Japanese have no spaces, so each of their characters is a token.
_LETTERS = r"(?:[^\W\d_\u3040-\u9fff]++[\u0300-\u036f]*+)++"
EMOTICON = r"(?:>?[:;=]['-]?[(/\\|\[@]+|</3|-_+-)(?![\w/$])"
TOKEN = re.compile(
    rf"""
    \b[A-Za-z](?:[/.][A-Za-z])+\b                   # "A/C" and "T.V" are "ac" and "tv"
    | {EMOTICON}
    | {_LETTERS}(?:['’‘`´]{_LETTERS})*
    | \d{{1,3}}(?:,\d{{3}}){{1,4}}(?:\.\d{{1,9}})? | \d{{1,15}}(?:\.\d{{1,9}}|,\d\d?(?!\d))?
    | (?<![\w.])\.\d{{1,9}}
    | (?<!\w)- | -(?!\w) | (?<=\d)-(?=\d)           # a hyphen inside a word is only a space
    | </?[a-z]+\d?\ ?/?> | \x1b\[[\d;]{{0,20}}m      # leftover markup is one unknown word
    | [^\s_-] | \n
    """,
    re.VERBOSE,
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_UNSPOKEN = re.compile(r"(?<=\w)['’‘`´]|(?<=[A-Za-z])[/.]|[\u0300-\u036f]")

_SHORTEST_TYPO = 4
_SHORTEST_DOUBLE_TYPO = 9
# Below this count in the dictionary's corpus, a word ("cheep") is likelier a slip than meant.
_RARE_COUNT = 250


def plain(token: str) -> str:
    """A token without its case, accents and apostrophes."""
    if token.isascii() and token.isalnum():
        return token.lower()
    bare = _UNSPOKEN.sub("", token)
    return _UNSPOKEN.sub("", unicodedata.normalize("NFKD", bare)).casefold()


def words_of(phrase: str) -> tuple[str, ...]:
    return tuple(map(plain, TOKEN.findall(phrase)))


def name_words(name: str) -> tuple[str, ...]:
    """The words in `screen_size`, `batteryLife` or `Price (USD)`."""
    return tuple(word for word in words_of(_CAMEL_HUMP.sub(" ", name)) if word.isalnum())


@lru_cache(maxsize=10_000)
def stem(word: str) -> str:
    # A stemmer is cheap to make, and cannot be shared between threads.
    return str(Stemmer("english", 0).stemWord(word)) if word.isalpha() else word


def graded(adjective: str) -> list[str]:
    """Every spelling that an adjective's comparative and superlative could have."""
    roots = [adjective.removesuffix("e"), adjective + adjective[-1], re.sub("e?y$", "i", adjective)]
    return [root + ending for root in roots for ending in ("er", "est")]


class Speller:
    """Corrects slips toward a set of words, and leaves real English words alone."""

    def __init__(self, words: Iterable[str]) -> None:
        self._by_initial: dict[str, list[str]] = {}
        for word in dict.fromkeys(words):
            if len(word) >= _SHORTEST_TYPO and word.isalpha():
                self._by_initial.setdefault(word[0], []).append(word)

    def correct(self, word: str) -> str:
        if len(word) < _SHORTEST_TYPO or not word.isalpha():
            return word
        nearest = process.extractOne(
            word,
            self._by_initial.get(word[0], ()),
            scorer=OSA.distance,
            score_cutoff=1 if len(word) < _SHORTEST_DOUBLE_TYPO else 2,
        )
        return nearest[0] if nearest and word not in dictionary() else word


@cache
def dictionary() -> frozenset[str]:
    """The common words of English."""
    # `SpellChecker()` would take twice as long, to index the same file for lookups of its own.
    packed = files("spellchecker").joinpath("resources", "en.json.gz").read_bytes()
    counts = json.loads(gzip.decompress(packed))
    return frozenset(word for word, count in counts.items() if count >= _RARE_COUNT)
