"""NLmaps as the parser reads it: with placeholders for names, and moved to a map that we have."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from pragpref.datasets.downloads import data_file
from pragpref.datasets.nlmaps import Row
from pragpref.maps.answers import same_answer
from pragpref.maps.language.terms import Term, keyval, normalised, parse_query, term
from pragpref.maps.language.tokens import query_of, tokens_of
from pragpref.maps.osm.executor import TooManyParts, execute, matching, selected
from pragpref.maps.osm.index import MapIndex
from pragpref.maps.osm.landmarks import ADMINISTRATIVE, ANY_KIND
from pragpref.maps.parser.model import Example, Model
from pragpref.maps.words.masking import Masked, comparable, masked
from pragpref.maps.words.spans import AREA, NAME, PLAIN, Span
from pragpref.maps.words.text import folded_words, squashed, words_in

MAP = "maps/liechtenstein.osm.pbf"
_AREAS = 12
_DRAWS = 3


@dataclass(frozen=True)
class Pair:
    english: str
    query: Term
    german: str = ""

    @property
    def names(self) -> dict[str, str]:
        """Each name in the query, and whether it is an AREA's or another place's."""
        holders = (each for each in self.query.walk() if each.head in ("area", "nwr"))
        return {
            name: AREA if holder.head == "area" else NAME
            for holder in holders
            for name in _names_in(holder)
        }

    def example(self) -> Example:
        """With a placeholder for each name that the English question spells as the query does."""
        question = with_placeholders(self.english, name_labels(self.english, self.names))
        return Example(question, question.abstracted(tokens_of(self.query)))


def pairs_of(rows: Iterable[Row]) -> list[Pair]:
    return [Pair(row.english, normalised(parse_query(row.query)), row.german) for row in rows]


def name_labels(text: str, names: Mapping[str, str]) -> list[str]:
    """For each word, the type of the name that it is part of, or PLAIN."""
    words = [word.folded for word in words_in(text)]
    labels = [PLAIN] * len(words)
    for name in sorted(names, key=len, reverse=True):
        for first, last in _occurrences(words, name):
            if set(labels[first:last]) == {PLAIN}:
                labels[first:last] = [names[name]] * (last - first)
    return labels


def with_placeholders(text: str, labels: Sequence[str]) -> Masked:
    spans: list[Span] = []
    for at, (word, label) in enumerate(zip(words_in(text), labels, strict=True)):
        if label != PLAIN and spans and spans[-1].type == label:
            spans[-1] = Span(label, spans[-1].first, at + 1, text=f"{spans[-1].text} {word.folded}")
        else:
            spans.append(Span(label, at, at + 1, text=word.folded))
    return masked(spans)


def exact_match(model: Model, questions: Sequence[Masked], pairs: Sequence[Pair]) -> float:
    """The share of parses that equal the gold query, but for case and punctuation in names."""
    parses = map(Masked.filled, questions, best_parses(model, questions))
    golds = (tokens_of(pair.query) for pair in pairs)
    return sum(map(list.__eq__, map(comparable, parses), map(comparable, golds))) / len(pairs)


def best_parses(model: Model, questions: Sequence[Masked]) -> list[tuple[str, ...]]:
    return [
        beam[0].tokens if beam else tuple(tokens_of(None))
        for beam in model.search(questions, 2, 1.0)
    ]


def answer_f1(answers: Sequence[Any], golds: Sequence[Any]) -> float:
    """Recall is right answers over all, and precision right answers over those that aren't None."""
    right = sum(map(same_answer, answers, golds))
    return 2 * right / (len(golds) + sum(answer is not None for answer in answers))


class TargetMap:
    """A map to move pairs to, since those of Paris, Heidelberg and Edinburgh are not at hand."""

    def __init__(self, index: MapIndex | None = None) -> None:
        self._index = index or MapIndex(data_file(MAP))
        self._spelt = {squashed(name): name for name in self._index.values("name")}
        self._places, self._answer = cache(self._places_in), cache(self._answer_to)
        ids = matching([ADMINISTRATIVE, keyval("name", "*")], self._index)
        areas = {
            each.tags["name"] for each in self._index.places(ids[self._index.dimensions[ids] == 2])
        }
        self._areas = sorted(areas, key=lambda name: (-len(self._places(name, ())), name))[:_AREAS]

    def moved(self, pairs: Iterable[Pair], most: int | None = None) -> tuple[list[Pair], int]:
        """The pairs that have an answer under this map's names, and how many were tried."""
        kept, tried, rng = [], 0, random.Random(0)
        for pair in pairs:
            tried += 1
            draws = filter(None, (self._draw(pair, rng) for _ in range(_DRAWS)))
            if found := next((each for each in draws if self.gold(each) is not None), None):
                kept.append(found)
            if len(kept) == most:
                break
        return kept, tried

    def gold(self, pair: Pair) -> Any:
        return self.answer(tokens_of(pair.query))

    def answer(self, tokens: Sequence[str]) -> Any:
        """None if the query finds nothing."""
        return self._answer(tuple(comparable(tokens)))

    def _answer_to(self, tokens: tuple[str, ...]) -> Any:
        def respelt(each: Term) -> Term:
            is_name = each.head == "keyval" and each.strings[0] == "name"
            return (
                keyval("name", self._spelt.get(each.strings[1], each.strings[1]))
                if is_name
                else each
            )

        if not (query := query_of(tokens)):
            return None
        try:
            result = execute(query.rewritten(respelt), self._index)
        except TooManyParts:
            return None
        return None if result.is_empty else result.answer

    def _places_in(self, area: str, conditions: tuple[Term, ...]) -> list[str]:
        """The names in an area that belong to one venue each."""
        nwr = term("nwr", keyval("name", "*"), *conditions or [ANY_KIND])
        ids = selected(term("query", term("area", keyval("name", area)), nwr), self._index)
        names = {place.tags["name"] for place in self._index.places(ids)}
        return sorted(name for name in names if len(self._index.tagged("name", name)) == 1)

    def _draw(self, pair: Pair, rng: random.Random) -> Pair | None:
        area, query = rng.choice(self._areas), pair.query
        texts = [pair.english, pair.german]
        holders = [
            each for each in query.walk() if each.head in ("area", "nwr") and _names_in(each)
        ]
        for holder in dict.fromkeys(holders):
            old, *more = _names_in(holder)
            others = (
                () if holder.head == "area" else tuple(t for t in holder.terms if not _names_in(t))
            )
            choices = [area] if holder.head == "area" else self._places(area, others)
            if more or not choices:
                return None
            new = rng.choice(choices)
            renamed = [text and _renamed(text, old.removeprefix("City of "), new) for text in texts]
            if None in renamed:
                return None
            texts = [each or "" for each in renamed]
            kept = (keyval("name", new) if _names_in(each) else each for each in holder.terms)
            query = query.replaced(
                holder, term(holder.head, *(kept if others else [keyval("name", new)]))
            )
        return Pair(texts[0], query, texts[1])


def _names_in(holder: Term) -> list[str]:
    tags = (each.strings for each in holder.walk() if each.head == "keyval")
    return [value for key, value in tags if key == "name" and value != "*"]


def _occurrences(words: list[str], name: str) -> list[tuple[int, int]]:
    length, wanted = len(folded_words(name)), squashed(name)
    spans = ((at, at + n) for at in range(len(words)) for n in (length, length + 1, length - 1))
    return [(a, b) for a, b in spans if a < b <= len(words) and "".join(words[a:b]) == wanted]


def _renamed(text: str, old: str, new: str) -> str | None:
    words = words_in(text)
    for first, last in _occurrences([word.folded for word in words], old)[-1:]:
        return text[: words[first].start] + new + text[words[last - 1].end :]
    return None
