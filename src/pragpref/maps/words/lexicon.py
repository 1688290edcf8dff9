"""Everyday words for kinds of place, their qualities, and what can be asked about them."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

from pragpref.maps.language.terms import Term, any_of, keyval
from pragpref.maps.words.text import Language, data_lines, folded_words

KIND, QUALITY, KEY = "KIND", "QUALITY", "KEY"
FILES = {KIND: "kinds.txt", QUALITY: "qualities.txt", KEY: "keys.txt"}

_GERMAN_ENDINGS = ("", "e", "en", "n", "er", "ern", "es", "s", "em", "nen")
_AFTER_CUISINE = {
    "en": ("food", "cuisine", "dishes", "options", "cooking", "meals"),
    "de": ("kuche", "essen", "gerichte", "speisen"),
}


class Entry(NamedTuple):
    """What a phrase means: `conditions` for a kind or a quality, and `keys` for what is asked."""

    type: str
    conditions: tuple[Term, ...] = ()
    keys: tuple[str, ...] = ()
    is_plural: bool = False
    words: int = 1


@cache
def phrases(language: Language) -> dict[str, Entry]:
    """By squashed phrase, in every form. A form as it is listed wins over another's inflection."""
    listed: dict[str, Entry] = {}
    inflected: dict[str, Entry] = {}
    for meaning, by_language in _rows():
        for phrase in by_language[language]:
            words = folded_words(phrase)
            entry = meaning._replace(words=len(words))
            listed["".join(words)] = entry
            forms = [] if phrase.endswith("!") else list(_inflections(words, language))
            inflected |= {form: entry._replace(is_plural=form[-1] == "s") for form in forms}
            if entry.type == QUALITY and entry.keys[0].startswith(("cuisine", "diet")):
                longer = product(["".join(words), *forms], _AFTER_CUISINE[language])
                inflected |= dict.fromkeys(map("".join, longer), entry)
    return inflected | listed


@cache
def labels() -> dict[tuple[Term, ...] | str, str]:
    """The English word for a kind's or a quality's conditions, and for a key."""
    found: dict[tuple[Term, ...] | str, str] = {}
    for entry, by_language in _rows():
        found.setdefault(entry.conditions or entry.keys[0], by_language["en"][0].rstrip("!"))
    return found


@cache
def other_keys(key: str) -> tuple[str, ...]:
    """The keys to try when no place has this one."""
    listed = (each.keys for each, _ in _rows() if each.type == KEY)
    return next((keys[1:] for keys in listed if keys[0] == key), ())


def qualities_of(tags: Mapping[str, str]) -> list[str]:
    """The English words for the yes-or-no qualities that a place has, such as "wifi"."""
    held = (keyval(key, value) for key, value in tags.items() if value in ("yes", "only", "wlan"))
    return list(dict.fromkeys(filter(None, map(_quality_words().get, held))))


@cache
def _quality_words() -> dict[Term, str]:
    rows = ((entry, words["en"][0]) for entry, words in reversed(_rows()) if entry.type == QUALITY)
    return {tag: word for entry, word in rows for tag in entry.conditions[0].walk()}


def plural(noun: str) -> str:
    """Of an English phrase, such as "place of worship"."""
    if split := re.search(" (of|to) ", noun):
        return plural(noun[: split.start()]) + noun[split.start() :]
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("s", "x", "ch", "sh")) else f"{noun}s"


@cache
def _rows() -> list[tuple[Entry, dict[str, list[str]]]]:
    rows = []
    for kind, file in FILES.items():
        for meaning, english, german in (line.split(" | ") for line in data_lines(file)):
            by_language = {"en": english.split(", "), "de": german.split(", ")}
            rows.append((_entry(kind, meaning), by_language))
    return rows


def _entry(kind: str, meaning: str) -> Entry:
    if kind == KEY:
        return Entry(kind, keys=tuple(meaning.split("/")))
    conditions = tuple(
        any_of(keyval(*tag.split("=")) for tag in re.split("/(?=[a-z])", group))
        for group in meaning.split()
    )
    return Entry(kind, conditions, (meaning.partition("=")[0],))


def _inflections(words: list[str], language: Language) -> Iterator[str]:
    if language == "de":
        *before, last = words
        stems = [last, *([f"{last[:-2]}en"] if last.endswith("um") else [])]
        adjectives = ([word.rstrip("r") + end for end in ("", "n", "r")] for word in before)
        yield from map("".join, product(*adjectives, stems, _GERMAN_ENDINGS))
        return
    swapped = [{"shop": "store", "store": "shop"}.get(word, word) for word in words]
    forms = [plural(" ".join(words)), " ".join(swapped), plural(" ".join(swapped))]
    yield from (form.replace(" ", "") for form in forms)
