"""Tying a parse to one map: each name to the place that is meant, or else a clear message."""

import unicodedata
from collections.abc import Sequence

from pragpref.maps.language import terms
from pragpref.maps.language.terms import Term, any_of, keyval, term
from pragpref.maps.language.tokens import tag_in
from pragpref.maps.osm import landmarks
from pragpref.maps.osm.executor import execute, matching, selected, tag_value
from pragpref.maps.osm.extract import KIND_KEYS
from pragpref.maps.osm.index import ID_KEY, Ids, MapIndex, Place
from pragpref.maps.osm.landmarks import defining_tag, most_prominent, separate_places
from pragpref.maps.parser.accounting import ONE_AT_A_TIME
from pragpref.maps.parser.model import HERE
from pragpref.maps.parser.parts import TYPE_KEY
from pragpref.maps.parser.reading import Reading, Unanswerable
from pragpref.maps.statements import in_words, metres_in_words
from pragpref.maps.words.lexicon import other_keys
from pragpref.maps.words.names import NAME_KEYS, Names
from pragpref.maps.words.spans import PLAIN, WORD, Span
from pragpref.maps.words.text import squashed

# How far "in X" reaches, in metres, when the map has no outline of X.
_REACHES = {"city": 5_000, "town": 2_000, "village": 1_000, "suburb": 700, "hamlet": 500}
_TOWN_CENTRE = any_of(keyval("place", each) for each in ("city", "town", "village"))
_RESTAURANT = keyval("amenity", "restaurant")
_USUAL_REACH = 200
_STREET_REACH = 50
_CHOICES_SHOWN = 5
_MOST_LISTED = 100
_VENUE_KEYS = ("phone", "website", "email", "fax", "opening_hours", "cuisine", "stars", "address")


class Grounder:
    """Grounds one reading. The query that comes out runs as it stands."""

    def __init__(self, text: str, reading: Reading, index: MapIndex, names: Names) -> None:
        self._text = unicodedata.normalize("NFC", text)
        self._reading, self._index, self._names = reading, index, names

    def query(self) -> Term:
        """Raises Unanswerable if a name is unknown or ambiguous."""
        parsed = terms.normalised(self._reading.query)
        if tag_in(HERE) in parsed.walk():
            raise Unanswerable("The map doesn't know where you are. Name a place to measure from.")
        if parsed.head == "query":
            return self._query(parsed, is_end=False)
        return term(
            "dist", *(self._query(t, is_end=True) if t.head == "query" else t for t in parsed.terms)
        )

    def _query(self, query: Term, *, is_end: bool) -> Term:
        (half, holder), qtype = terms.half_and_body(query), query["qtype"]
        if around := holder.get("around"):
            centre = term("center", *self._selection(around["center"], single=True))
            search = term("search", *self._selection(around["search"], single=False))
            body = [term("around", centre, search, *around.terms[2:])]
        else:
            wants_details = any(each.strings not in ([], ["name"]) for each in qtype.walk())
            single = is_end or (wants_details and bool(_names_in(holder["nwr"].terms)))
            holder = self._of_a_venue(holder, qtype) if wants_details else holder
            body = self._selection(holder, single=single, may_measure=True)
            body, qtype = self._as_yes_or_no(body, qtype) if single else (body, qtype)
        sought = body[0].get("search") or term("search", *body)
        qtype = qtype.rewritten(lambda asked: self._with_a_key_in_use(asked, sought))
        return term("query", *([term(half, *body)] if half else body), qtype)

    def _selection(self, holder: Term, *, single: bool, may_measure: bool = False) -> list[Term]:
        """The `area` and `nwr`. With `may_measure`, an area with no outline becomes an `around`."""
        if not (nwr := holder.get("nwr")):
            return self._selection(term("center", term("nwr", *holder["area"].terms)), single=True)
        area = self._area(holder["area"].terms) if holder.get("area") else None
        conditions = self._eating_places(self._resolved(nwr.terms, guess=single), area)
        if not _names_in(conditions) and not len(matching(conditions, self._index)):
            conditions = self._named_instead(conditions, single=single)
        if area and area.head != "area":
            centre, reach = area.terms
            around = term("around", centre, term("search", term("nwr", *conditions)), reach)
            found = execute(term("query", around, term("qtype", Term("count"))), self._index)
            nearby = self._index.places(found.parts[0].found.ids)
            narrowing = self._addressed(centre, conditions, nearby, single=single)
            if not narrowing and may_measure and not single:
                return [around]
            area, conditions = None, [*conditions, narrowing or _by_id(nearby, around)]
        selection = term("center", area, term("nwr", *conditions))
        if single and not self._is_any(nwr.terms) and "and" not in (t.head for t in nwr.walk()):
            return self._one_place(selection, nwr.terms)
        return (self._narrowed(selection) if _names_in(conditions) else selection).terms

    def _as_yes_or_no(self, body: list[Term], qtype: Term) -> tuple[list[Term], Term]:
        """A place is free if its `fee` is "no", so that value would misanswer "is it free?"."""
        *area, nwr = body
        for span in self._reading.question.spans.values():
            is_denial = span.key and span.conditions == (keyval(span.key, "no"),)
            is_asked = is_denial and qtype.terms == [term("findkey", span.key)]
            if is_asked and len(matching([*nwr.terms, keyval(str(span.key), "*")], self._index)):
                is_any = term("qtype", term("least", term("topx", Term("1"))))
                return [*area, term("nwr", *nwr.terms, *span.conditions)], is_any
        return body, qtype

    def _eating_places(self, conditions: list[Term], area: Term | None) -> list[Term]:
        """Cuisines are those of restaurants. But if none has one, a takeaway will do."""
        if conditions == [keyval("cuisine", "*")]:
            return [_RESTAURANT]
        nwr = term("nwr", *conditions)
        if _RESTAURANT not in conditions or all(t.strings[:1] != ["cuisine"] for t in nwr.walk()):
            return conditions
        inside = area if area and area.head == "area" else None
        wider = [each for each in conditions if each != _RESTAURANT]
        strict, loose = (
            len(selected(term("search", inside, term("nwr", *each)), self._index))
            for each in (conditions, wider)
        )
        return wider if loose and not strict else conditions

    def _named_instead(self, kind: list[Term], *, single: bool) -> list[Term]:
        """For a kind that no place is tagged as, the place whose name has the very words.

        Raises:
            Unanswerable: Some names end in the words, so there may be one all the same.
        """
        spans = self._spans_of(kind)
        noun = " ".join(each.text for each in spans)
        if not spans or not len(ids := self._names.called_a(noun)):
            return kind
        if squashed(noun) in self._names and (single or not self._is_any(kind)):
            return self._names.find(noun, whole=True)
        raise self._ambiguity(f"Nothing is marked as {in_words(kind)}, but by name", ids, kind)

    def _of_a_venue(self, holder: Term, qtype: Term) -> Term:
        """The Adler's phone number is that of Hotel Adler, though a bus stop is called Adler."""
        nwr, keys = holder["nwr"], {key for each in qtype.walk() for key in each.strings}
        names = _names_in(nwr.terms)
        if len(nwr.terms) > 1 or len(names) != 1 or keys.isdisjoint(_VENUE_KEYS):
            return holder
        if not (exact := self._names.find(names[0], whole=True)):
            return holder
        places = self._index.places(most_prominent(matching(exact, self._index), self._index))
        if squashed(names[0]) in self._names.areas or any(map(landmarks.is_venue, places)):
            return holder
        found = self._names.find(names[0], [landmarks.ANY_KIND])
        return holder.replaced(nwr, term("nwr", found[0])) if found else holder

    def _resolved(
        self, conditions: list[Term], *, whole: bool = False, guess: bool = False
    ) -> list[Term]:
        """With a name as the map spells it.

        A common word is taken for part of a name only with `guess`: "how many dragons" does not
        count the Dragon Inn.
        """
        names = [each for each in conditions if each.head == "keyval" and each.strings[0] == "name"]
        others = [self._resolved_group(each) for each in conditions if each not in names]
        if not names or names[0].strings[1] == "*":
            return [*names, *others]
        text = " ".join(each.strings[1] for each in names)
        spans = self._reading.question.spans.values()
        is_common = any(s.type == WORD and s.text == text for s in spans)
        is_common &= squashed(text) not in self._names
        # What is counted or listed may be a chain, but what is located is one place.
        chain = not guess and not whole and Term("latlong") not in self._reading.query.walk()
        found = self._names.find(text, others, whole=whole, chain=chain)
        if found and (guess or not is_common):
            return found
        if others and not is_common and (named := self._names.find(text, whole=True)):
            raise Unanswerable(f"This map has {in_words(named)}, but not as: {in_words(others)}.")
        alike = " or ".join(f"“{each}”" for each in self._names.suggestions(text))
        advice = f" Did you mean {alike}?" if alike else ""
        raise Unanswerable(f"“{text}” is neither a name on this map nor a kind of place.{advice}")

    def _resolved_group(self, group: Term) -> Term:
        """The members of an `and` are single tags, so a name of several spellings can't be one."""
        if group.head != "and" or not _names_in([group]):
            return group
        members = [self._resolved([each]) for each in group.terms]
        if any(len(each) > 1 or each[0].head != "keyval" for each in members):
            raise Unanswerable(ONE_AT_A_TIME)
        return term("and", *(each[0] for each in members))

    def _area(self, conditions: list[Term]) -> Term | None:
        """An `area`; None for the whole map; or else `around`, with only a centre and a reach."""
        index, said = self._index, {squashed(name) for name in _names_in(conditions)}
        if said & self._names.home and not self._names.find(_names_in(conditions)[0], whole=True):
            return None
        parsed, conditions = conditions, self._resolved(conditions, whole=True, guess=True)
        is_home = any(squashed(name) in self._names.home for name in _names_in(conditions))
        towns = (t for t in landmarks.TOWNS.terms if len(matching([*conditions, t], index)))
        town = next(towns, None)
        outlined = [landmarks.ADMINISTRATIVE, town] if _names_in(conditions) else []
        for narrowing in filter(None, outlined):
            if (index.dimensions[matching([*conditions, narrowing], index)] == 2).any():
                return term("area", *conditions, narrowing)
        if is_home and _TOWN_CENTRE not in parsed:
            return None
        conditions = [*conditions, town] if town else conditions
        ids, name = most_prominent(matching(conditions, index), index), in_words(conditions)
        if not len(ids):
            raise Unanswerable(f"This map has no {name}.")
        if (index.dimensions[ids] == 2).all():
            return term("area", *conditions)
        tags = index.places(ids[:1])[0].tags
        if "boundary" in tags or tags.get("place") in landmarks.SETTLEMENTS[:2]:
            raise Unanswerable(f"The boundary of {name} is not all in this extract.")
        is_street = (index.dimensions[ids] == 1).any()
        is_chosen = any(ID_KEY in each.strings for each in term("nwr", *conditions).walk())
        if _names_in(conditions) and not (is_street or is_chosen or "place" in tags):
            raise Unanswerable(f"{name} is no area. Ask what is near it instead.")
        centre = term("center", term("nwr", *conditions))
        if not is_street and not self._is_any(conditions):
            centre = term("center", *self._one_place(centre, parsed))
        reach = _STREET_REACH if is_street else _REACHES.get(tags.get("place", ""), _USUAL_REACH)
        if not is_street and _TOWN_CENTRE in parsed:
            reach = min(reach, terms.NAMED_DISTANCES["WALKING_DIST"])
        return term("around", centre, term("maxdist", Term(str(reach))))

    def _addressed(
        self, street: Term, conditions: list[Term], nearby: list[Place], *, single: bool
    ) -> Term | None:
        """The condition for "on X Street", unless it would miss a place that has no address."""
        tags = [keyval("addr:street", name) for name in _names_in([street])]
        is_used = tags and len(matching([*conditions, tags[0]], self._index))
        is_complete = single or all("addr:street" in place.tags for place in nearby)
        return tags[0] if is_used and is_complete else None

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

    def _one_place(self, selection: Term, parsed: list[Term]) -> list[Term]:
        selection = self._narrowed(selection)
        ids, wanted = selected(selection, self._index), in_words(selection["nwr"].terms)
        if not len(ids):
            inside = f" in {in_words(area.terms[:1])}" if (area := selection.get("area")) else ""
            raise Unanswerable(f"This map has no {wanted}{inside}.")
        ids = most_prominent(ids, self._index)
        if len(separate_places(ids, self._index, 2)) > 1:
            raise self._ambiguity(f"Which {wanted}? It is ambiguous", ids, parsed)
        return selection.terms

    def _ambiguity(self, opening: str, ids: Ids, parsed: list[Term]) -> Unanswerable:
        """Offers these places for the words that were parsed as those conditions."""
        groups = separate_places(ids, self._index, _CHOICES_SHOWN + 1)
        noun = in_words(parsed[-1:])
        labels = [self._names.label(int(group[0]), noun) for group in groups[:_CHOICES_SHOWN]]
        more = "; and more, so add its street or its town" * (len(groups) > _CHOICES_SHOWN)
        choices = [self._reworded(parsed, each) for each in labels]
        return Unanswerable(f"{opening}: {'; '.join(labels)}{more}.", choices)

    def _spans_of(self, parsed: Sequence[Term]) -> list[Span]:
        """The spans that these conditions come from. An LLM's reading has none."""
        spans = (span for _, span in self._reading.question.pieces if span.type != PLAIN)
        return [s for s in spans if set(s.conditions or [keyval("name", s.text)]) <= set(parsed)]

    def _reworded(self, parsed: list[Term], name: str) -> str:
        """The question with this name in place of the words that were parsed as the conditions."""
        text = self._text
        if spans := self._spans_of(parsed):
            # In "the nearest pub to the pub", the place that is meant comes last.
            spans = list({each.conditions or each.text: each for each in spans}.values())
            start, end = spans[0].start, spans[-1].start + len(spans[-1].written)
        else:
            said = [*_names_in(parsed), in_words(parsed)][0].lower()
            start = text.lower().rfind(said)
            start, end = (start, start + len(said)) if start >= 0 else (0, len(text))
        before = text[:start].removesuffix("the ") if name.startswith("The ") else text[:start]
        return before + name + text[end:]

    def _with_a_key_in_use(self, asked: Term, sought: Term) -> Term:
        """A peak has `ele` where a tower has `height`, and each kind has its own key for types."""
        if asked.head != "findkey" or not asked.strings:
            return asked
        key = asked.strings[0]
        keys = _type_keys(sought["nwr"]) if key == TYPE_KEY else [key, *other_keys(key)]
        if keys == [key]:
            return asked
        places = self._index.places(selected(sought, self._index))
        in_use = (k for k in keys if any(tag_value(place.tags, k) for place in places))
        return term("findkey", next(in_use, key), *asked.terms)


def _by_id(places: list[Place], around: Term) -> Term:
    """The condition that selects what an `around` found, for where a query can't hold one."""
    where, wanted = (in_words(around[each]["nwr"].terms) for each in ("center", "search"))
    if not places:
        reach = metres_in_words(terms.number_in(around["maxdist"]))
        raise Unanswerable(f"This map has no {wanted} within {reach} of {where}.")
    if len(places) > _MOST_LISTED:
        raise Unanswerable(f"{where} has no boundary on this map. Ask what is near it instead.")
    return any_of(keyval(ID_KEY, place.ref) for place in places)


def _type_keys(nwr: Term) -> list[str]:
    """The keys that may tell the types of a kind apart, as `shelter_type` does for shelters."""
    keys = ["cuisine"] * (not any(each.strings[1:] == ["*"] for each in nwr.walk()))
    for key, value in (each.strings for each in nwr.walk() if each.head == "keyval"):
        noun = value.rpartition("_")[2]
        keys += [key] if value == "*" else [f"{noun}_type", f"{noun}:type", value]
    return [*keys, *KIND_KEYS] if _names_in(nwr.terms) else keys


def _names_in(conditions: list[Term]) -> list[str]:
    tags = (each for condition in conditions for each in condition.walk() if each.head == "keyval")
    return [each.strings[1] for each in tags if each.strings[0] in NAME_KEYS]
