"""Tying a parse to one map: each name to the place that is meant, or else a clear message."""

from pragpref.maps.language.terms import HALVES, Term, any_of, keyval, normalised, term
from pragpref.maps.language.tokens import tag_in
from pragpref.maps.osm.executor import matching, metres_from, selected, tag_value
from pragpref.maps.osm.index import Ids, MapIndex
from pragpref.maps.osm.landmarks import (
    ADMINISTRATIVE,
    ANY_KIND,
    SETTLEMENTS,
    defining_tag,
    is_venue,
    most_prominent,
    separate_places,
)
from pragpref.maps.parser.model import HERE
from pragpref.maps.parser.reading import Reading, Unanswerable
from pragpref.maps.statements import in_words
from pragpref.maps.words.lexicon import other_keys
from pragpref.maps.words.names import NAME_KEYS, Names
from pragpref.maps.words.spans import WORD
from pragpref.maps.words.text import squashed

_TOWNS = any_of(keyval("place", each) for each in SETTLEMENTS[2:])
# How far "in X" reaches, in metres, when the map has no outline of X.
_REACHES = {"city": 5_000, "town": 2_000, "village": 1_000, "suburb": 700, "hamlet": 500}
_USUAL_REACH = 200
_STREET_REACH = 50
_CHOICES_SHOWN = 5
_VENUE_KEYS = ("phone", "website", "email", "fax", "opening_hours", "cuisine", "stars", "address")


class Grounder:
    """Grounds one reading. The query that comes out runs as it stands."""

    def __init__(self, reading: Reading, index: MapIndex, names: Names) -> None:
        self._reading, self._index, self._names = reading, index, names

    def query(self) -> Term:
        """Raises Unanswerable if a name is unknown or ambiguous."""
        parsed = normalised(self._reading.query)
        if tag_in(HERE) in parsed.walk():
            raise Unanswerable("The map doesn't know where you are. Name a place to measure from.")
        if parsed.head == "query":
            return self._query(parsed, is_end=False)
        return term(
            "dist", *(self._query(t, is_end=True) if t.head == "query" else t for t in parsed.terms)
        )

    def _query(self, query: Term, *, is_end: bool) -> Term:
        half = query.terms[0] if query.terms[0].head in HALVES else None
        qtype = query["qtype"]
        if around := (half or query).get("around"):
            centre = term("center", *self._selection(around["center"], single=True))
            search = term("search", *self._selection(around["search"], single=False))
            body = [term("around", centre, search, *around.terms[2:])]
        else:
            wants_details = any(each.strings not in ([], ["name"]) for each in qtype.walk())
            single = is_end or (wants_details and bool(_names_in((half or query)["nwr"].terms)))
            holder = self._of_a_venue(half or query, qtype) if wants_details else half or query
            body = self._selection(holder, single=single, may_measure=True)
        sought = body[0].get("search") or term("search", *body)
        qtype = qtype.rewritten(lambda asked: self._with_a_key_in_use(asked, sought))
        return term("query", *([term(half.head, *body)] if half else body), qtype)

    def _selection(self, holder: Term, *, single: bool, may_measure: bool = False) -> list[Term]:
        """The `area` and `nwr`. With `may_measure`, an area with no outline becomes an `around`."""
        if not (nwr := holder.get("nwr")):
            return self._selection(term("center", term("nwr", *holder["area"].terms)), single=True)
        area = self._area(holder["area"].terms) if holder.get("area") else None
        conditions = self._resolved(nwr.terms, guess=single)
        if area and area.head != "area":
            street = self._addressed(area, conditions)
            if street or not may_measure or single:
                return self._selection(
                    term("center", term("nwr", *conditions, street)), single=single
                )
            return [
                term(
                    "around", area.terms[0], term("search", term("nwr", *conditions)), area.terms[1]
                )
            ]
        selection = term("center", area, term("nwr", *conditions))
        if single and not self._is_any(nwr.terms) and "and" not in (t.head for t in nwr.walk()):
            return self._one_place(selection)
        return (self._narrowed(selection) if _names_in(conditions) else selection).terms

    def _of_a_venue(self, holder: Term, qtype: Term) -> Term:
        """The Adler's phone number is that of Hotel Adler, though a bus stop is called Adler."""
        nwr, keys = holder["nwr"], {key for each in qtype.walk() for key in each.strings}
        names = _names_in(nwr.terms)
        if len(nwr.terms) > 1 or len(names) != 1 or keys.isdisjoint(_VENUE_KEYS):
            return holder
        if not (exact := self._names.find(names[0], whole=True)):
            return holder
        places = self._index.places(most_prominent(matching(exact, self._index), self._index))
        if squashed(names[0]) in self._names.areas or any(map(is_venue, places)):
            return holder
        found = self._names.find(names[0], [ANY_KIND])
        return holder.replaced(nwr, term("nwr", found[0])) if found else holder

    def _resolved(
        self, conditions: list[Term], *, whole: bool = False, guess: bool = False
    ) -> list[Term]:
        """With a name as the map spells it.

        A common word is taken for part of a name only with `guess`: "how many dragons" does not
        count the Dragon Inn.
        """
        names = [each for each in conditions if each.head == "keyval" and each.strings[0] == "name"]
        others = [
            term(
                each.head,
                *(self._resolved([member], whole=whole, guess=guess)[0] for member in each.terms),
            )
            if each.head == "and" and _names_in([each])
            else each
            for each in conditions
            if each not in names
        ]
        others = list(normalised(term("nwr", *map(_flattened, others))).terms)
        if not names or names[0].strings[1] == "*":
            return [*names, *others]
        text = " ".join(each.strings[1] for each in names)
        spans = self._reading.question.spans.values()
        is_common = any(s.type == WORD and s.text == text for s in spans)
        is_common &= squashed(text) not in self._names
        if (guess or not is_common) and (found := self._names.find(text, others, whole=whole)):
            return found
        if others and not is_common and (named := self._names.find(text, whole=True)):
            raise Unanswerable(f"This map has {in_words(named)}, but not as: {in_words(others)}.")
        alike = " or ".join(f"“{each}”" for each in self._names.suggestions(text))
        advice = f" Did you mean {alike}?" if alike else ""
        raise Unanswerable(f"“{text}” is neither a name on this map nor a kind of place.{advice}")

    def _area(self, conditions: list[Term]) -> Term | None:
        """An `area`; None for the whole map; or else `around`, with only a centre and a reach."""
        index, said = self._index, {squashed(name) for name in _names_in(conditions)}
        if said & self._names.home and not self._names.find(_names_in(conditions)[0], whole=True):
            return None
        conditions = self._resolved(conditions, whole=True, guess=True)
        is_home = any(squashed(name) in self._names.home for name in _names_in(conditions))
        town = next(
            (each for each in _TOWNS.terms if len(matching([*conditions, each], index))), None
        )
        for narrowing in filter(None, [ADMINISTRATIVE, town] if _names_in(conditions) else []):
            if (index.dimensions[matching([*conditions, narrowing], index)] == 2).any():
                return term("area", *conditions, narrowing)
        if is_home:
            return None
        conditions = [*conditions, town] if town else conditions
        ids = most_prominent(matching(conditions, index), index)
        if not len(ids):
            raise Unanswerable(f"This map has no {in_words(conditions)}.")
        if (index.dimensions[ids] == 2).all():
            return term("area", *conditions)
        tags = index.places(ids[:1])[0].tags
        if "boundary" in tags or tags.get("place") in SETTLEMENTS[:2]:
            raise Unanswerable(
                f"The boundary of {in_words(conditions)} is not all in this extract."
            )
        is_street = index.dimensions[ids[0]] == 1
        if _names_in(conditions) and not is_street and "place" not in tags:
            raise Unanswerable(f"{in_words(conditions)} is no area. Ask what is near it instead.")
        centre = term("center", term("nwr", *conditions))
        if not is_street and not self._is_any(conditions):
            centre = term("center", *self._one_place(centre))
        reach = _STREET_REACH if is_street else _REACHES.get(tags.get("place", ""), _USUAL_REACH)
        return term("around", centre, term("maxdist", Term(str(reach))))

    def _addressed(self, around: Term, conditions: list[Term]) -> Term | None:
        """The condition for "on X Street", if any of the places sought has that address."""
        streets = [keyval("addr:street", name) for name in _names_in([around])]
        is_used = streets and len(matching([*conditions, streets[0]], self._index))
        return streets[0] if is_used else None

    def _is_any(self, conditions: list[Term]) -> bool:
        spans = self._reading.question.spans.values()
        return any(s.is_any and set(s.conditions) <= set(conditions) for s in spans)

    def _narrowed(self, selection: Term) -> Term:
        """Without the namesakes of the places that are meant."""
        ids = selected(selection, self._index)
        meant = most_prominent(ids, self._index)
        if len(meant) == len(ids):
            return selection
        places, nwr = self._index.places(meant), selection["nwr"]
        names = {keyval("name", each.tags["name"]) for each in places if "name" in each.tags}
        for tags in (set(map(defining_tag, places)), names):
            if tags and None not in tags:
                extra = any_of(sorted(filter(None, tags), key=str))
                narrowed = selection.replaced(nwr, term("nwr", *nwr.terms, extra))
                if len(meant) <= len(selected(narrowed, self._index)) < len(ids):
                    return narrowed
        return selection

    def _one_place(self, selection: Term) -> list[Term]:
        selection = self._narrowed(selection)
        ids, wanted = selected(selection, self._index), in_words(selection["nwr"].terms)
        if not len(ids):
            inside = f" in {in_words(area.terms[:1])}" if (area := selection.get("area")) else ""
            raise Unanswerable(f"This map has no {wanted}{inside}.")
        groups = separate_places(most_prominent(ids, self._index), self._index, _CHOICES_SHOWN + 1)
        if len(groups) > 1:
            choices = "; ".join(map(self._told_apart, groups[:_CHOICES_SHOWN]))
            more = "; and more" * (len(groups) > _CHOICES_SHOWN)
            raise Unanswerable(
                f"Which {wanted}? It is ambiguous: {choices}{more}. "
                "Give its full name, its street or its town."
            )
        return selection.terms

    def _told_apart(self, group: Ids) -> str:
        place, towns = self._index.places(group[:1])[0], matching([_TOWNS], self._index)
        where = tag_value(place.tags, "address")
        if not where and len(towns):
            nearest = metres_from(group, towns, self._index).argmin(0, keepdims=True)
            where = f"near {self._index.places(towns[nearest])[0].tags.get('name', 'a village')}"
        return f"{place.tags.get('name', 'Unnamed')} ({where or f'{place.lat}, {place.lon}'})"

    def _with_a_key_in_use(self, asked: Term, sought: Term) -> Term:
        """A peak has `ele` where a tower has `height`."""
        if asked.head != "findkey" or not asked.strings or not other_keys(key := asked.strings[0]):
            return asked
        places = self._index.places(selected(sought, self._index))
        in_use = (k for k in (key, *other_keys(key)) if any(tag_value(p.tags, k) for p in places))
        return term("findkey", next(in_use, key), *asked.terms)


def _names_in(conditions: list[Term]) -> list[str]:
    tags = (each for condition in conditions for each in condition.walk() if each.head == "keyval")
    return [each.strings[1] for each in tags if each.strings[0] in NAME_KEYS]


def _flattened(condition: Term) -> Term:
    """A group's members are single tags, so of a name's several spellings the first stays."""
    if condition.head != "and":
        return condition
    return term("and", *(each.terms[0] if each.head == "or" else each for each in condition.terms))
