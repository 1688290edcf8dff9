"""Finding names in the map itself, despite case, accents, typos and words left out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from pragpref.maps.language.terms import Term, any_of, keyval
from pragpref.maps.osm.executor import common, matching
from pragpref.maps.osm.extract import KIND_KEYS
from pragpref.maps.osm.index import NO_IDS, Ids, MapIndex
from pragpref.maps.osm.landmarks import ADMINISTRATIVE, SETTLEMENTS
from pragpref.maps.words.lexicon import KIND, QUALITY, Entry, phrases
from pragpref.maps.words.text import folded_words, squashed

NAME_KEYS = (
    "name", "name:en", "name:de", "alt_name", "short_name", "official_name", "int_name",
    "loc_name", "brand",
)  # fmt: skip
ARTICLES = {"the", "der", "die", "das", "dem", "den", "des", "le", "la", "les", "l", "el", "il"}

_LINKS = ARTICLES | {"de", "du", "d", "of", "zum", "zur", "am", "im", "and", "und", "s", "ag"}
# People say "Hotel X" of a guest house, and "Restaurant Y" of a café.
_FAMILIES = [
    [keyval("tourism", each) for each in ("hotel", "guest_house", "hostel", "motel", "apartment")],
    [keyval("amenity", each) for each in ("restaurant", "cafe", "bar", "pub", "fast_food")],
]
_TELLING_LETTERS = 8


def allowed_typos(text: str) -> int:
    return sum(len(text) >= length for length in (5, 10, 15))


def closest(text: str, choices: Sequence[str]) -> list[str]:
    """The choices with the same first letter that are fewest typos away, if that is few enough."""
    found = process.extract(
        text, choices, scorer=OSA.distance, score_cutoff=allowed_typos(text), limit=20
    )
    digits = [each for each in text if each.isdigit()]
    found = [
        each
        for each in found
        if each[0][0] == text[0] and [letter for letter in each[0] if letter.isdigit()] == digits
    ]
    return [choice for choice, typos, _ in found if typos == found[0][1]]


def _is_kind(word: str) -> bool:
    return word in phrases("en") or word in phrases("de")


class Names:
    """The names of a map. Each is known by its squashed form.

    Attributes:
        areas: The names of settlements and of administrative areas.
        home: The names that stand for the whole extract: its country's and its main town's.
        entries: Kinds and cuisines that the map has, by their own tag values.
    """

    def __init__(self, index: MapIndex) -> None:
        self._index = index
        self._tags: dict[str, list[Term]] = defaultdict(list)
        self._words: dict[str, list[str]] = {}
        self._having: dict[str, set[str]] = defaultdict(set)
        for key in NAME_KEYS:
            for value in index.values(key):
                if name := "".join(words := folded_words(value)):
                    self._tags[name].append(keyval(key, value))
                    self._words[name] = words
                    for word in words:
                        self._having[word].add(name)
        self._all, self._all_words = list(self._tags), list(self._having)
        settlements = [keyval("place", each) for each in SETTLEMENTS]
        areas = matching([any_of([*settlements, ADMINISTRATIVE])], index)
        is_border = index.dimensions[areas] == 1  # A border's ways bear the names of rivers.
        self.home = self._home()
        self.areas = self._names_of(areas[~is_border]) | self.home

    def __contains__(self, name: str) -> bool:
        return name in self._tags or name in self.home

    def has_word(self, word: str) -> bool:
        return word in self._having

    @cached_property
    def entries(self) -> dict[str, Entry]:
        found = {}
        for key in ("cuisine", *reversed(KIND_KEYS)):
            for value in self._index.values(key):
                if ";" not in value and len(value) > 3:
                    entry = Entry(
                        QUALITY if key == "cuisine" else KIND, (keyval(key, value),), (key,)
                    )
                    found[f"{squashed(value)}s"] = entry._replace(is_plural=True)
                    found[squashed(value)] = entry
        return found

    def misspelt(self, name: str) -> list[str]:
        """The names that this may be a misspelling of."""
        return closest(name, self._all)

    def mended(self, word: str) -> list[str]:
        """The words of names that this may be a misspelling of."""
        return closest(word, self._all_words)

    def find(self, text: str, kind: Sequence[Term] = (), *, whole: bool = False) -> list[Term]:
        """The conditions that select the places so named, or none.

        Args:
            text: The name, as a person gave it.
            kind: What the place was said to be, as in "the Adler hotel".
            whole: Take no name of which the text is only a part.
        """
        family = next((each for each in _FAMILIES if len(kind) == 1 and kind[0] in each), None)
        for said in [list(kind), *([[any_of(family)]] if family else [])]:
            for names in self._tiers(folded_words(text), bool(kind), whole):
                if conditions := self._selecting(names, said):
                    return conditions
        return []

    def suggestions(self, text: str) -> list[str]:
        """A few names that are like one that was not found."""
        name = squashed(text)
        near = process.extract(name, self._all, scorer=OSA.normalized_similarity, score_cutoff=0.7)
        names = [*(each for each, *_ in near), *sorted(self._containing(folded_words(text)))]
        return list(dict.fromkeys(self._tags[each][0].strings[1] for each in names))[:3]

    def _tiers(self, words: list[str], has_kind: bool, whole: bool) -> Iterator[list[str]]:
        """Candidate names, from the surest reading to the loosest."""
        if not (name := "".join(words)):
            return
        yield [name]
        yield [name.removesuffix("s"), "".join(words[1:]) if words[0] in ARTICLES else ""]
        longer = [] if whole else sorted(self._containing(words))
        added = {each: {*self._words[each]} - {*words} - _LINKS - self.areas for each in longer}
        yield [each for each in longer if not added[each]]
        yield [each for each in longer if all(map(_is_kind, added[each]))]
        yield self.misspelt(name)
        if not whole and (has_kind or len(words) > 1 or len(name) >= _TELLING_LETTERS):
            is_area = name in self.areas  # Half of a town's places bear its name.
            yield [] if is_area else longer
            mended = [w if self.has_word(w) else [*self.mended(w), w][0] for w in words]
            yield [] if is_area else sorted(self._containing(mended))

    def _containing(self, words: list[str]) -> set[str]:
        telling = [self._having.get(word, set()) for word in words if word not in _LINKS]
        return set.intersection(*telling) if telling else set()

    def _selecting(self, names: list[str], kind: list[Term]) -> list[Term]:
        of_kind = matching(kind, self._index) if kind else None
        tags: list[Term] = []
        covered = NO_IDS
        for tag in (tag for name in names for tag in self._tags.get(name, ())):
            ids = self._index.tagged(*tag.strings)
            more = np.union1d(covered, ids if of_kind is None else common(ids, of_kind))
            if len(more) > len(covered):
                tags, covered = [*tags, tag], more
        return [any_of(tags), *kind] if tags else []

    def _names_of(self, ids: Ids) -> set[str]:
        places = self._index.places(ids)
        return {
            squashed(each.tags[key]) for each in places for key in NAME_KEYS if key in each.tags
        }

    def _home(self) -> set[str]:
        index = self._index
        home = self._names_of(index.tagged("place", "country"))
        largest = (self._index.tagged("place", each) for each in ("city", "town", "village"))
        towns = next((ids for ids in largest if len(ids)), NO_IDS)
        if len({place.tags.get("name") for place in index.places(towns)}) == 1:
            home |= self._names_of(towns)
        cities = Counter({c: len(index.tagged("addr:city", c)) for c in index.values("addr:city")})
        return home | {squashed(city) for city, n in cities.items() if n > 0.8 * cities.total()}
