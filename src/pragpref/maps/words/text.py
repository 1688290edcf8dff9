"""Cutting a text into words that compare equal despite case, accents and spelling variants."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from spellchecker import SpellChecker

from pragpref.files.resources import DATA

Language = Literal["en", "de"]

_WORD = re.compile(r"[0-9]+(?:[.,][0-9]+)*|[^\W0-9_]+|&|(?<=[0-9])\+")
_LETTERS = str.maketrans({"ø": "o", "æ": "a", "œ": "o", "ł": "l", "đ": "d", "ı": "i", "&": "and"})
_LETTERS[ord("+")] = "plus"
_VARIANTS = {"saint": "st", "sankt": "st", "hbf": "hauptbahnhof", "rd": "road", "ave": "avenue"}
_VARIANTS |= {"center": "centre", "centers": "centres", "theater": "theatre"}
_VARIANTS |= {"theaters": "theatres"}
_MARKERS = {
    "en": "how many what which where is are there the of to near nearest closest any i a me "
    "does do can with within from for list show phone number and",
    "de": "wie viele wieviele welche welcher welches wo ist sind gibt gibts es der das dem den des "
    "ein eine einen einem einer von vom zum zur im ich mir hat haben nahe nachste nachsten "
    "nachster nachstes wann bitte und mit fur alle anzahl bei beim um umkreis zeige liste",
}


class Word(NamedTuple):
    """`follows_break` is true at the start, and after a comma or the end of a sentence."""

    folded: str
    start: int
    end: int
    is_capitalised: bool
    follows_break: bool


@lru_cache(maxsize=100_000)
def fold(word: str) -> str:
    """Lower case with no accents, so that Café is cafe, and both Bäcker and Baecker are backer."""
    letters = unicodedata.normalize("NFKD", word.casefold().translate(_LETTERS))
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    plain = re.sub(r"str$", "strasse", re.sub(r"(?<=[aou])e(?=\w\w)", "", plain))
    return _VARIANTS.get(plain, plain)


def folded_words(text: str) -> list[str]:
    return [fold(word) for word in _WORD.findall(unicodedata.normalize("NFC", text))]


def squashed(text: str) -> str:
    """Folded and without spaces, since people write both "post box" and "postbox"."""
    return "".join(folded_words(text))


def words_in(text: str) -> list[Word]:
    """The words of a text in Unicode's composed form. Capitals count only in mixed case."""
    words: list[Word] = []
    end = 0
    for match in _WORD.finditer(text):
        gap = text[end : match.start()]
        opens = not words or bool(re.search(r"[.?!:]", gap))
        is_capitalised = match[0][0].isupper() and not opens and match[0] != "I"
        breaks = opens or bool(re.search(r"[,;]", gap))
        words.append(Word(fold(match[0]), *match.span(), is_capitalised, breaks))
        end = match.end()
    if text.isupper() or (text.istitle() and len(words) > 4):
        return [word._replace(is_capitalised=False) for word in words]
    return words


def data_lines(name: str) -> list[str]:
    """The lines of one of the packaged lists in `data/maps`, without comments."""
    lines = (DATA / "maps" / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def language_of(words: list[str]) -> Language:
    english, german = (len(set(words).intersection(each.split())) for each in _MARKERS.values())
    return "de" if german > english else "en"


def is_ordinary(word: str, language: Language) -> bool:
    """Whether a dictionary has the word as it was typed, so it is no typo, and hardly a name."""
    return word.lower() in _dictionary(language)


@cache
def _dictionary(language: Language) -> SpellChecker:
    return SpellChecker(language)
