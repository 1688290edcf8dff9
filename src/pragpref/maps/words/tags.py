"""Words for kinds and qualities that the word lists lack, taken from the map's own tags."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from pragpref.maps.language.terms import Term, any_of, keyval
from pragpref.maps.osm.executor import intersection, matching
from pragpref.maps.osm.extract import KIND_KEYS
from pragpref.maps.osm.index import MapIndex
from pragpref.maps.words.lexicon import KIND, QUALITY, Entry, plural
from pragpref.maps.words.text import squashed

# Keys whose value is a noun for the place. Of two with the same value, the earlier wins.
NOUN_KEYS = (
    *KIND_KEYS, "man_made", "natural", "sport", "aeroway", "aerialway", "emergency", "advertising",
    "artwork_type", "highway", "waterway", "landuse", "building",
)  # fmt: skip
# Keys whose value is somebody's own text, even when it looks like a code.
_FREE_TEXT = ("name", "addr", "source", "note", "fixme", "description", "disused", "abandoned")


class TagWords:
    """Only a value that is written as a code counts, so `shop=Elmwick` is no kind of shop."""

    def __init__(self, index: MapIndex) -> None:
        self._index = index

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """By squashed phrase: "hackerspace", "historic manors" or "skateboarding"."""
        exact: dict[str, Entry] = {}
        inflected: dict[str, Entry] = {}
        for key in ("cuisine", *reversed(NOUN_KEYS)):
            for value in self._index.values(key):
                if len(value) > 2 and value != "yes" and value.islower() and value.isidentifier():
                    tags = (keyval(key, value),)
                    entry = Entry(QUALITY if key == "cuisine" else KIND, tags, (key,))
                    for phrase in (value, f"{key} {value}"):
                        exact[squashed(phrase)] = entry._replace(is_plural=value[-1] == "s")
                        inflected[squashed(plural(phrase))] = entry._replace(is_plural=True)
                    if key == "sport":
                        inflected[f"{squashed(value)}ing"] = entry
        return inflected | exact

    def narrowing(self, words: Sequence[str], kind: Sequence[Term]) -> Term | None:
        """The condition that one of these words puts on a kind, if some place of that kind has it.

        Of car parks, "underground" is `parking=underground`. Of petrol stations, "diesel" is
        `fuel:diesel=yes`.
        """
        places = matching(list(kind), self._index)
        forms = dict.fromkeys(form for word in words for form in (word, word.removesuffix("s")))
        tags = dict.fromkeys(tag for form in forms for tag in self._by_word.get(form, ()))
        held = [tag for tag in tags if len(intersection(places, self._index.tagged(*tag.strings)))]
        return any_of(held) if held else None

    @cached_property
    def _by_word(self) -> dict[str, list[Term]]:
        found = defaultdict(list)
        for key, value in self._index.coded_tags():
            if not any(each in key for each in _FREE_TEXT) and value != "no":
                noun, tag = key.rpartition(":")[2], keyval(key, value)
                found[squashed(noun if value in ("yes", "only") else value)].append(tag)
                found[squashed(f"{noun} {value}")].append(tag)
        return found
