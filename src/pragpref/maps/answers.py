"""An answer, as data and in words."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from pragpref.maps.language.terms import Term, half_and_body, number_in
from pragpref.maps.osm.executor import Part, Result, listed_values, tag_value
from pragpref.maps.osm.index import MapIndex, Place
from pragpref.maps.parser.reading import Reading
from pragpref.maps.statements import (
    in_words,
    key_in_words,
    kind_in_words,
    metres_in_words,
    value_in_words,
)
from pragpref.maps.words.lexicon import KIND, phrases, plural
from pragpref.maps.words.text import squashed

_SPOKEN = 10


@dataclass(frozen=True)
class Answer:
    """What the map says to one question.

    Attributes:
        text: The question.
        status: "failed" if it was not understood, or names an unknown or ambiguous place.
        answer: An integer for a count, a boolean for "is there", a list of strings for names or
            tag values, a list of [latitude, longitude] for places, and a number for a distance. A
            question that asks several things has a list of their answers.
        summary: The answer in words, or why there is none.
        query: The query that was run.
        understood: That query, as plain statements.
        ignored: Opinions such as "nice", and asides, which the query makes no use of.
        choices: For an ambiguous name, the questions that may have been meant.
    """

    text: str
    status: Literal["ok", "failed"]
    summary: str
    answer: Any = None
    query: str | None = None
    understood: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    choices: tuple[str, ...] = field(default=(), kw_only=True)
    reading: Reading | None = field(default=None, repr=False, compare=False)
    result: Result | None = field(default=None, repr=False, compare=False)

    def record(self) -> dict[str, Any]:
        """The answer as one row of output."""
        failed = self.status == "failed"
        return {
            "text": self.text,
            "status": self.status,
            "answer": self.answer,
            "summary": None if failed else self.summary,
            "query": self.query,
            "understood": list(self.understood),
            "ignored": list(self.ignored),
            "choices": list(self.choices),
            "error": self.summary if failed else None,
        }


def summary_of(result: Result, index: MapIndex) -> str:
    """A sentence for each part, but for those that another part's sentence covers."""
    asked = {(part.query, part.asked.head) for part in result.parts}

    def is_covered(part: Part) -> bool:
        if part.asked.head == "count" or not len(part.found.ids):
            return part.asked.head != "least" and (part.query, "least") in asked
        return part.asked.strings == ["name"] and (part.query, "latlong") in asked

    parts = (part for part in result.parts if not is_covered(part))
    has_several = len({query for query, _ in asked}) > 1
    return " ".join(dict.fromkeys(_sentence(part, index, has_several) for part in parts))


def place_name(place: Place) -> str:
    """Its name, or else what it is, with a warning if a visitor can't use it."""
    states = [each for each in ("disused", "abandoned") if place.tags.get(each) == "yes"]
    states += ["private"] * (place.tags.get("access") in ("private", "no"))
    name = place.tags.get("name") or f"Unnamed {kind_in_words(place)}"
    return f"{name} [{states[0]}]" if states else name


def _sentence(part: Part, index: MapIndex, is_one_of_several: bool) -> str:
    count, asked = len(part.found.ids), part.asked
    sought = in_words([each for each in part.query.walk() if each.head == "nwr"][-1].terms)
    if asked.head in ("least", "count") or not count:
        verdict = {"least": "Yes, the" if part.value else "No, the"}.get(asked.head, "The")
        # One river or street is mapped as many lines.
        is_cut = count > 1 and (index.dimensions[part.found.ids] == 1).mean() > 0.5
        sections = ", counting each mapped section" * bool(is_cut)
        return f"{verdict} map has {_counted(count, sought)}{_scope(part, index)}{sections}."
    heading = f"{sought[0].upper()}{sought[1:]}: " if is_one_of_several else ""
    if asked.head == "dist":
        return heading + _distance(part, index.places(part.found.ids)[0])
    if asked.head == "latlong" or asked.strings == ["name"]:
        return heading + _places(part, index)
    key = (asked.get("findkey") or asked).strings[0]
    if not part.value:
        whose = _counted(count, sought) + _scope(part, index)
        whose = place_name(index.places(part.found.ids)[0]) if count == 1 else f"its {whose}"
        return f"The map gives no {key_in_words(key)} for {whose}."
    values = [value_in_words(key, each) for each in part.value[:_SPOKEN]]
    if asked.head == "findkey":
        places = index.places(part.found.ids)
        owners = (place_name(each) for each in places if listed_values(each.tags, asked))
        values = [f"{value} ({name})" for value, name in zip(values, owners, strict=False)]
    label = key_in_words(key)
    sample = f", of {count:,} places" if asked.get("topx") and count > len(values) else ""
    return f"{label[0].upper()}{label[1:]}: {_listed(values, len(part.value))}{sample}."


def _scope(part: Part, index: MapIndex) -> str:
    """Where the query looked, as in " in the north of Elmwick"."""
    half, body = half_and_body([each for each in part.query.walk() if each.head == "query"][-1])
    around = body.get("around")
    area = (around["search"] if around else body).get("area")
    inside = in_words(area.terms[:1]).strip("“”") if area else ""
    if not around:
        return f" in the {half} of {inside or 'the map'}" if half else inside and f" in {inside}"
    centre = in_words(around["center"].terms[-1].terms)
    centres = set(map(place_name, index.places(part.found.centre[:_SPOKEN])))
    centre = centres.pop() if len(centres) == 1 else f"any {centre}"
    reach = f"within {metres_in_words(number_in(around['maxdist']))}"
    return f"{inside and f' in {inside}'} {reach}{f' {half}' if half else ''} of {centre}"


def _counted(count: int, sought: str) -> str:
    """As in "2 restaurants (Italian)", or for a name or a bare tag, "2 matches for" it."""
    entries = {each: phrases("en").get(squashed(each)) for each in sought.split(", ")}
    kinds = [each for each, entry in entries.items() if entry and entry.type == KIND]
    number = f"{count:,}" if count else "no"
    if not kinds and all(entries.values()):
        kinds = ["place"]
    if len(kinds) != 1 or "“" in sought:
        return f"{number} {'match' if count == 1 else 'matches'} for {sought}"
    noun = kinds[0] if count == 1 else plural(kinds[0])
    qualities = [each for each in entries if each not in kinds]
    return f"{number} {noun}" + (f" ({', '.join(qualities)})" if qualities else "")


def _distance(part: Part, place: Place) -> str:
    assert part.found.metres is not None
    length = f"{part.value:g} miles" if Term("mi") in part.query.walk() else None
    is_verdict = isinstance(part.value, bool)
    length = metres_in_words(part.found.metres[0]) if is_verdict or not length else length
    verdict = ("Yes: " if part.value else "No: ") if is_verdict else ""
    return f"{verdict}{length} to {place_name(place)}, in a straight line."


def _places(part: Part, index: MapIndex) -> str:
    """Nearest first, with or without a name. With no distances, those with names come first."""
    ids, metres = part.found.ids, part.found.metres
    is_located = part.asked.head == "latlong"
    if metres is None and not is_located:
        ids = ids[np.argsort(~np.isin(ids, index.tagged("name")), kind="stable")]
    said = []
    for at, place in enumerate(index.places(ids[:_SPOKEN])):
        details = [] if metres is None else [f"{metres_in_words(metres[at])} away"]
        if len(ids) <= 3 or (not details and (is_located or "name" not in place.tags)):
            details += [tag_value(place.tags, "address") or f"at {place.lat:.5f}, {place.lon:.5f}"]
        said.append(place_name(place) + (f" ({'; '.join(details)})" if details else ""))
    wanted = number_in(topx) if (topx := part.asked.get("topx")) else len(ids)
    if wanted < len(said):
        others = _listed(said[wanted:], len(ids) - wanted)
        return f"{', '.join(said[:wanted])}. The map also has {others}."
    return f"{_listed(said, len(ids))}."


def _listed(first: list[str], total: int) -> str:
    return ", ".join(first) + (f" and {total - len(first):,} more" if total > len(first) else "")


def same_answer(answer: Any, gold: Any) -> bool:
    """Whether two answers agree: in type, and for lists in what they hold, in any order."""
    if isinstance(answer, list) and isinstance(gold, list):
        return sorted(map(repr, answer)) == sorted(map(repr, gold))
    return isinstance(answer, bool) == isinstance(gold, bool) and bool(answer == gold)
