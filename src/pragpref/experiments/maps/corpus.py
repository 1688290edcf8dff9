"""NLmaps as the parser reads it: with placeholders for names, and moved to a map that we have."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import mean
from typing import Any

from pragpref.datasets.downloads import data_file
from pragpref.datasets.nlmaps import Row, version_1, version_2
from pragpref.maps.answers import same_answer
from pragpref.maps.language.terms import Term, keyval, normalised, parse_query, term
from pragpref.maps.language.tokens import query_of, tag_token, tokens_of
from pragpref.maps.osm.executor import TooManyParts, execute, matching, selected
from pragpref.maps.osm.index import MapIndex
from pragpref.maps.osm.landmarks import ADMINISTRATIVE, ANY_KIND
from pragpref.maps.parser.model import Example, Model
from pragpref.maps.words.masking import Masked, comparable, masked
from pragpref.maps.words.spans import AREA, NAME, PLAIN, Span
from pragpref.maps.words.text import folded_words, squashed, words_in

MAP = "maps/liechtenstein.osm.pbf"
BEAM = 2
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
        holders = _holders(self.query)
        return {n: AREA if h.head == "area" else NAME for h in holders for n in _names_in(h)}

    def labels(self, text: str) -> list[str]:
        """For each word, the type of the query's name that it is part of, or PLAIN."""
        words, names = [word.folded for word in words_in(text)], self.names
        labels = [PLAIN] * len(words)
        for name in sorted(names, key=len, reverse=True):
            for first, last in _occurrences(words, name):
                if set(labels[first:last]) == {PLAIN}:
                    labels[first:last] = [names[name]] * (last - first)
        return labels

    def example(self) -> Example:
        """With a placeholder for each name that the English question spells as the query does."""
        question = with_placeholders(self.english, self.labels(self.english))
        return Example(question, question.abstracted(tokens_of(self.query)))


def pairs_of(rows: Iterable[Row]) -> list[Pair]:
    return [Pair(row.english, normalised(parse_query(row.query)), row.german) for row in rows]


def split_pairs(split: str, sample: int | None) -> tuple[list[Pair], list[Pair]]:
    """Version 2's pairs to train on, and to score: its dev set, or else an eighth of the others."""
    train, dev = version_2("train"), version_2("dev")
    for rows in (train, dev):
        random.Random(0).shuffle(rows)
    if split == "validation":
        dev, train = train[: len(train) // 8], train[len(train) // 8 :]
    return pairs_of(train[:sample]), pairs_of(dev[:sample])


def with_placeholders(text: str, labels: Sequence[str]) -> Masked:
    spans: list[Span] = []
    for at, (word, label) in enumerate(zip(words_in(text), labels, strict=True)):
        if label != PLAIN and spans and spans[-1].type == label:
            spans[-1] = Span(label, spans[-1].first, at + 1, text=f"{spans[-1].text} {word.folded}")
        else:
            spans.append(Span(label, at, at + 1, text=word.folded))
    return masked(spans)


def exact_match(parses: Sequence[Sequence[str]], pairs: Sequence[Pair]) -> float:
    """The share of parses that equal the gold query, but for case and punctuation in names."""
    golds = (comparable(tokens_of(pair.query)) for pair in pairs)
    return mean(comparable(parse) == gold for parse, gold in zip(parses, golds, strict=True))


def filled_parses(model: Model, questions: Sequence[Masked]) -> list[list[str]]:
    """Each question's likeliest query, with its names put back."""
    return list(map(Masked.filled, questions, model.parses(questions, BEAM)))


def answer_f1(answers: Sequence[Any], golds: Sequence[Any]) -> float:
    """Recall is right answers over all, and precision right answers over those that aren't None."""
    right = sum(map(same_answer, answers, golds))
    return 2 * right / (len(golds) + sum(answer is not None for answer in answers))


class TargetMap:
    """A map to move pairs to, since those of Paris, Heidelberg and Edinburgh are not at hand."""

    def __init__(self, index: MapIndex | None = None) -> None:
        self._index = index or MapIndex(data_file(MAP))
        names = [tag_token(keyval("name", name)) for name in self._index.values("name")]
        self._spelt = dict(zip(comparable(names), names, strict=True))
        self._places, self._answer = cache(self._places_in), cache(self._answer_to)
        ids = matching([ADMINISTRATIVE, keyval("name", "*")], self._index)
        outlined = self._index.places(ids[self._index.dimensions[ids] == 2])
        areas = {each.tags["name"] for each in outlined}
        self._areas = sorted(areas, key=lambda name: (-len(self._places(name, ())), name))[:_AREAS]

    def moved(self, pairs: Iterable[Pair]) -> list[Pair]:
        """The pairs that have an answer under this map's names."""
        kept, rng = [], random.Random(0)
        for pair in pairs:
            draws = filter(None, (self._draw(pair, rng) for _ in range(_DRAWS)))
            if found := next((each for each in draws if self.gold(each) is not None), None):
                kept.append(found)
        return kept

    def bilingual(self, sample: int | None) -> list[Pair]:
        """Version 1's pairs, which have German too, moved to this map."""
        return self.moved(pairs_of(version_1()[:sample]))

    def gold(self, pair: Pair) -> Any:
        return self.answer(tokens_of(pair.query))

    def answer(self, tokens: Sequence[str]) -> Any:
        """None if the query finds nothing."""
        return self._answer(tuple(comparable(tokens)))

    def _answer_to(self, tokens: tuple[str, ...]) -> Any:
        if not (query := query_of(self._spelt.get(token, token) for token in tokens)):
            return None
        try:
            result = execute(query, self._index)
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
        for holder in dict.fromkeys(_holders(query)):
            old, *more = _names_in(holder)
            others = tuple(t for t in holder.terms if holder.head == "nwr" and not _names_in(t))
            choices = [area] if holder.head == "area" else self._places(area, others)
            if more or not choices:
                return None
            new = rng.choice(choices)
            renamed = [text and _renamed(text, old.removeprefix("City of "), new) for text in texts]
            if None in renamed:
                return None
            texts = [each or "" for each in renamed]
            name = keyval("name", new)
            terms = [name if _names_in(t) else t for t in holder.terms] if others else [name]
            query = query.replaced(holder, term(holder.head, *terms))
        return Pair(texts[0], query, texts[1])


def _holders(query: Term) -> list[Term]:
    """The areas and selections that have a name."""
    return [each for each in query.walk() if each.head in ("area", "nwr") and _names_in(each)]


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
