"""An answer, as data and in words."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pragpref.maps.language.terms import Term
from pragpref.maps.osm.executor import Part, Result, listed_values, tag_value
from pragpref.maps.osm.index import MapIndex, Place
from pragpref.maps.parser.reading import Reading
from pragpref.maps.statements import in_words, key_in_words, metres_in_words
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
        ignored: Names, kinds, amounts and unfamiliar words that the query makes no use of.
    """

    text: str
    status: Literal["ok", "failed"]
    summary: str
    answer: Any = None
    query: str | None = None
    understood: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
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
            "error": self.summary if failed else None,
        }


def summary_of(result: Result, index: MapIndex) -> str:
    return " ".join(_sentence(part, index) for part in result.parts)


def _sentence(part: Part, index: MapIndex) -> str:
    count, asked = len(part.found.ids), part.asked
    sought = in_words([each for each in part.query.walk() if each.head == "nwr"][-1].terms)
    if asked.head == "least":
        return f"{'Yes' if part.value else 'No'}, the map has {_counted(count, sought)}."
    if asked.head == "count" or not count:
        return f"The map has {_counted(count, sought)}."
    if asked.head == "dist":
        return _distance(part, index.places(part.found.ids)[0])
    if asked.head == "latlong" or asked.strings == ["name"]:
        return _places(part, index)
    key = key_in_words((asked.get("findkey") or asked).strings[0])
    if not part.value:
        return f"The map gives no {key} for: {sought}."
    values = part.value[:_SPOKEN]
    if asked.head == "findkey":
        places = index.places(part.found.ids)
        owned = (
            (_name(each), value) for each in places for value in listed_values(each.tags, asked)
        )
        values = [f"{value} ({name})" for (name, value), _ in zip(owned, values, strict=False)]
    return f"{key[0].upper()}{key[1:]}: {_listed(values, len(part.value))}."


def _counted(count: int, sought: str) -> str:
    """As in "2 Italian restaurants", or for a name or a bare tag, "2 matches for" it."""
    *qualities, kind = (phrases("en").get(squashed(each)) for each in sought.split(", "))
    is_noun = kind and kind.type == KIND and all(qualities) and "“" not in sought
    noun, rest = (sought.replace(", ", " "), "") if is_noun else ("match", f" for {sought}")
    return f"{f'{count:,}' if count else 'no'} {noun if count == 1 else plural(noun)}{rest}"


def _distance(part: Part, place: Place) -> str:
    assert part.found.metres is not None
    length = f"{part.value:g} miles" if Term("mi") in part.query.walk() else None
    is_verdict = isinstance(part.value, bool)
    length = metres_in_words(part.found.metres[0]) if is_verdict or not length else length
    verdict = ("Yes: " if part.value else "No: ") if is_verdict else ""
    return f"{verdict}{length} to {_name(place)}, in a straight line."


def _places(part: Part, index: MapIndex) -> str:
    ids, metres = part.found.ids, part.found.metres
    is_named = part.asked.head == "findkey"
    said = []
    for at, place in enumerate(index.places(ids if is_named else ids[:_SPOKEN])):
        if "name" in place.tags or not is_named:
            details = [] if metres is None else [f"{metres_in_words(metres[at])} away"]
            if len(part.value) <= 3 or not is_named:
                details += [
                    tag_value(place.tags, "address") or "",
                    f"at {place.lat:.5f}, {place.lon:.5f}",
                ]
            said.append(
                _name(place) + (f" ({'; '.join(filter(None, details))})" if details else "")
            )
    unnamed = len(ids) - len(said) if is_named else 0
    rest = f", and {unnamed:,} with no name" if unnamed else ""
    return f"{_listed(said[: min(len(part.value), _SPOKEN)], len(part.value))}{rest}."


def _name(place: Place) -> str:
    return place.tags.get("name", "Unnamed")


def _listed(first: list[str], total: int) -> str:
    return ", ".join(first) + (f" and {total - len(first):,} more" if total > len(first) else "")


def same_answer(answer: Any, gold: Any) -> bool:
    """Whether two answers agree: in type, and for lists in what they hold, in any order."""
    if isinstance(answer, list) and isinstance(gold, list):
        return sorted(map(repr, answer)) == sorted(map(repr, gold))
    return isinstance(answer, bool) == isinstance(gold, bool) and bool(answer == gold)
