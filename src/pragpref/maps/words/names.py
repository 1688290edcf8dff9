"""Finding names in the map itself, despite case, accents, typos and words left out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from pragpref.maps.language.terms import Term, any_of, keyval
from pragpref.maps.osm import landmarks
from pragpref.maps.osm.executor import intersection, matching
from pragpref.maps.osm.index import ID_KEY, NO_IDS, Ids, MapIndex
from pragpref.maps.words.lexicon import phrases
from pragpref.maps.words.qualifiers import COORDINATES, Qualifiers
from pragpref.maps.words.tags import TagWords
from pragpref.maps.words.text import folded_words, is_ordinary, squashed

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
_FANCIFULLY_NAMED = any_of([keyval("shop", "*"), *_FAMILIES[0], *_FAMILIES[1]])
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
        tags: The words of the map's own tags.
    """

    def __init__(self, index: MapIndex) -> None:
        self._index, self._qualifiers = index, Qualifiers(index)
        self.tags = TagWords(index)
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
        settlements = [keyval("place", each) for each in landmarks.SETTLEMENTS]
        areas = matching([any_of([*settlements, landmarks.ADMINISTRATIVE])], index)
        is_border = index.dimensions[areas] == 1  # A border's ways bear the names of rivers.
        self.home = self._home()
        self.areas = self._names_of(areas[~is_border]) | self.home

    def __contains__(self, name: str) -> bool:
        return name in self._tags or name in self.home

    def has_word(self, word: str) -> bool:
        return word in self._having

    def misspelt(self, words: list[str]) -> list[str]:
        """The names that these words may be a misspelling of. "St Mark's" is not "St Mary's"."""
        return [] if all(map(self._is_spelt_rightly, words)) else closest("".join(words), self._all)

    def _mended(self, word: str) -> str:
        """The word of a name that this is a misspelling of, or else itself."""
        return word if self._is_spelt_rightly(word) else [*closest(word, self._all_words), word][0]

    def find(
        self, text: str, kind: Sequence[Term] = (), *, whole: bool = False, chain: bool = False
    ) -> list[Term]:
        """The conditions that select the places so named, or none.

        Args:
            text: The name, as a person gave it.
            kind: What the place was said to be, as in "the Adler hotel".
            whole: Take no name of which the text is only a part.
            chain: The name may be a chain's, though no place has it as its brand.
        """
        if found := self.labelled(text) or self._branches(squashed(text), list(kind), chain):
            return found
        family = next((each for each in _FAMILIES if len(kind) == 1 and kind[0] in each), None)
        for said in [list(kind), *([[any_of(family)]] if family else [])]:
            for names in self._tiers(folded_words(text), bool(kind), whole):
                if conditions := self._selecting(names, said):
                    return conditions
        return []

    def label(self, number: int, noun: str) -> str:
        """A text that `find` takes for this object alone. `noun` is for one that has no name."""
        name = self._index.places(np.array([number]))[0].tags.get("name", "")
        namesakes = self._having_any(self._tags.get(squashed(name), []))
        return f"{name if len(namesakes) else noun} ({self._qualifiers.of(number, namesakes)})"

    def labelled(self, text: str) -> list[Term]:
        """The conditions that select the place with this label, or none."""
        if not (label := re.fullmatch(r"(.+)\(([^()]+)\)", text)):
            return []
        name = squashed(label[1])
        kind = phrases("en").get(name) or self.tags.entries.get(name)
        for conditions in (
            [any_of(self._tags[name])] if name in self._tags else [],
            list(kind.conditions) if kind and COORDINATES.fullmatch(label[2]) else [],
        ):
            namesakes = matching(conditions, self._index) if conditions else NO_IDS
            if places := self._index.places(self._qualifiers.place(namesakes, label[2])):
                return [*conditions, any_of(keyval(ID_KEY, each.ref) for each in places)]
        return []

    def called_a(self, noun: str) -> Ids:
        """The places whose names say that they are this, as "Elmwick Cathedral" does.

        Shops, inns and streets are left out, since they are named after anything.
        """
        words = folded_words(noun)
        forms = [words, [*words[:-1], words[-1].removesuffix("s")]]
        tags = [
            tag
            for form in forms
            for name in self._containing(form)
            if self._words[name][-len(form) :] == form
            or self._words[name][: len(form) + 1] == [*form, "of"]
            for tag in self._tags[name]
        ]
        ids = np.setdiff1d(self._having_any(tags), matching([_FANCIFULLY_NAMED], self._index))
        return ids[~np.fromiter(map(landmarks.is_namesake, self._index.places(ids)), bool)]

    def suggestions(self, text: str) -> list[str]:
        """A few names that are like one that was not found."""
        name = squashed(text)
        near = process.extract(name, self._all, scorer=OSA.normalized_similarity, score_cutoff=0.7)
        names = [*(each for each, *_ in near), *sorted(self._containing(folded_words(text)))]
        return list(dict.fromkeys(self._tags[each][0].strings[1] for each in names))[:3]

    def _branches(self, name: str, kind: list[Term], is_chain: bool) -> list[Term]:
        """A chain's places: those with its name or brand, and the like whose names begin so."""
        stems = {name, name.removesuffix("s")} - self.areas - {""}
        own = [tag for stem in sorted(stems) for tag in self._tags.get(stem, ())]
        if not is_chain and not any(tag.strings[0] == "brand" for tag in own):
            return []
        starting = (each for each in self._all if each.startswith(tuple(stems)))
        names = [each for each in starting if stems & set(accumulate(self._words[each]))]
        if stems.issuperset(names):
            return []
        if kind:
            return self._selecting(names, kind)
        known = own or [tag for each in names for tag in self._tags[each]]
        venues = filter(landmarks.is_venue, self._index.places(self._having_any(known)))
        counts = Counter(filter(None, map(landmarks.defining_tag, venues)))
        kinds = [tag for tag, count in counts.items() if own or count > 1]
        return self._selecting(names, [any_of(kinds)]) if kinds else []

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
        yield self.misspelt(words)
        if not whole and (has_kind or len(words) > 1 or len(name) >= _TELLING_LETTERS):
            is_area = name in self.areas  # Half of a town's places bear its name.
            yield [] if is_area else longer
            yield [] if is_area else sorted(self._containing(list(map(self._mended, words))))

    def _is_spelt_rightly(self, word: str) -> bool:
        return self.has_word(word) or is_ordinary(word, "en")

    def _containing(self, words: list[str]) -> set[str]:
        telling = [self._having.get(word, set()) for word in words if word not in _LINKS]
        return set.intersection(*telling) if telling else set()

    def _selecting(self, names: list[str], kind: list[Term]) -> list[Term]:
        of_kind = matching(kind, self._index) if kind else None
        tags: list[Term] = []
        covered = NO_IDS
        for tag in (tag for name in names for tag in self._tags.get(name, ())):
            ids = self._index.tagged(*tag.strings)
            more = np.union1d(covered, ids if of_kind is None else intersection(ids, of_kind))
            if len(more) > len(covered):
                tags, covered = [*tags, tag], more
        return [any_of(tags), *kind] if tags else []

    def _having_any(self, tags: list[Term]) -> Ids:
        return matching([any_of(tags)], self._index) if tags else NO_IDS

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
        cities: Counter[str] = Counter()
        for city in index.values("addr:city"):
            cities[squashed(city)] += len(index.tagged("addr:city", city))
        return home | {city for city, count in cities.items() if count > 0.8 * cities.total()}
