"""Cutting a question into spans: plain words, and the names, kinds and amounts among them."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from pragpref.maps.language.terms import Term, any_of, keyval
from pragpref.maps.words.amounts import bounded_amount_at, stars_at
from pragpref.maps.words.cues import cue_words, is_content_word
from pragpref.maps.words.lexicon import KEY, KIND, QUALITY, Entry, phrases, plural
from pragpref.maps.words.names import ARTICLES, Names, closest
from pragpref.maps.words.text import Language, is_ordinary, language_of, words_in

# A WORD is in the dictionary but not in the parser's vocabulary. An UNKNOWN is in neither.
PLAIN, NAME, AREA, WORD, UNKNOWN = "PLAIN", "NAME", "AREA", "WORD", "UNKNOWN"

_LONGEST_PHRASE = 5
_LONGEST_NAME = 14
# Here a kind's word means the map at large.
_IDIOMS = {
    f"{before}{place}"
    for before in ("in", "the", "this", "around", "our", "whole", "entire", "across", "my", "of")
    for place in ("town", "city", "village", "neighbourhood", "neighborhood", "district")
} | {"imdorf", "feelfree", "ishop", "weshop", "toshop", "canshop", "youshop", "wouldshop"}
# These add nothing after a kind: "pizza places", "barber shop".
_HEADS = {"shop", "store", "outlet", "office", "station", "place", "spot", "joint", "point", "site"}
_HEADS |= {"area", "location", "space", "branch", "facility", "agency"}
_HEADS |= {*map(plural, _HEADS), "filiale", "filialen"}
# But a museum shop is no museum, and a park office no park.
_BUSINESSES = ("shop", "store", "outlet", "office", "station")
_BUSINESS_KEYS = ("shop", "amenity", "craft", "office", "cuisine", "emergency")
_STREET = Entry(KIND, (keyval("highway", "*"),), ("highway",))
_INDEFINITE = {"a", "an", "any", "some", "einer", "einem", "eines", "einen", "eine", "ein"}
_CALLED = {"called", "named", "namens"}
_POINTING = {"of", "to", "for", "from", "near", "at", "von", "vom", "zum", "zur", "hat"}
_DEFINITE = ARTICLES | {"vom", "zum", "zur", "beim", "am", "im", "ins"}
_INTRODUCING = _POINTING | _DEFINITE | _CALLED | {"is", "ist", "s", "does"}
# With a capital or without, "the Public Library" may be any library.
_DESCRIBING = {"local", "public", "nearest", "closest", "the"}


@dataclass(frozen=True)
class Span:
    """Words `first` up to `last`, and what they mean.

    Attributes:
        is_any: Whether any such place will do, as in "a pub" and "pubs".
        text: The words, or for a plain word, its folded and corrected form.
        written: The words as the question has them, from its character `start`.
        opens_clause: Whether it follows a comma or the end of a sentence.
    """

    type: str
    first: int
    last: int
    conditions: tuple[Term, ...] = ()
    key: str | None = None
    number: int | None = None
    is_any: bool = False
    text: str = ""
    written: str = ""
    start: int = 0
    opens_clause: bool = False


def merged(
    spans: list[Span], merge: Callable[[list[Span]], Span | None], lengths: Iterable[int]
) -> list[Span]:
    """From left to right, a run of one of these lengths becomes the span that `merge` gives."""
    done: list[Span] = []
    for span in spans:
        done.append(span)
        for length in lengths:
            if len(done) >= length and (whole := merge(done[-length:])):
                done[-length:] = [whole]
                break
    return done


class Segmenter:
    """Cuts one question. `known` is the parser's vocabulary."""

    def __init__(self, question: str, names: Names, known: Collection[str]) -> None:
        self._question = unicodedata.normalize("NFC", question)
        self._names, self._known = names, known
        self._words = words_in(self._question)
        self._folded = [word.folded for word in self._words]
        self._language = language_of(self._folded)

    def spans(self) -> list[Span]:
        """The spans in order. A plain one is a single folded word."""
        candidates = [each for first in range(len(self._words)) for each in self._exact(first)]
        candidates += self._labels()
        covered = {at for _, span in candidates for at in range(span.first, span.last)}
        unknown = {at for at, word in enumerate(self._folded) if word not in self._known}
        candidates += self._inexact(unknown - covered)
        spans = merged(self._best_cover(candidates), self._unknown_run, [2])
        spans = merged(merged(spans, self._named_kind, [2, 3, 4]), self._title, [2])
        return [self._settled(self._located(each)) for each in spans]

    def _located(self, span: Span) -> Span:
        word, written = self._words[span.first], self._text(span.first, span.last)
        written = written if span.type == PLAIN else span.text or written
        return replace(
            span,
            text=span.text or written,
            written=written,
            start=word.start,
            opens_clause=word.follows_break,
        )

    def _text(self, first: int, last: int) -> str:
        return self._question[self._words[first].start : self._words[last - 1].end]

    def _entry(self, phrase: str) -> Entry | None:
        """In the question's language, or else in the other one or among the map's own tags."""
        entry = phrases(self._language).get(phrase)
        if entry or phrase in self._known:
            return entry
        other: Language = "en" if self._language == "de" else "de"
        entry = phrases(other).get(phrase)
        if entry and entry.type == QUALITY and is_ordinary(phrase, self._language):
            entry = None  # "China" is a cuisine only in German.
        if entry or phrase in self._names or phrase in cue_words():
            return entry  # A name outranks a tag's value, which may be a stray.
        return self._names.tags.entries.get(phrase)

    def _exact(self, first: int) -> Iterator[tuple[float, Span]]:
        """Scored spans that begin here. A longer one is worth more than its parts."""
        folded = self._folded
        is_in_a_code = first > 0 and self._words[first - 1].end == self._words[first].start  # "A5"
        if not is_in_a_code and (amount := bounded_amount_at(folded, first)):
            span = Span(amount.type, first, first + amount.length, number=amount.value)
            yield amount.length**2 + 0.3, span
        if rating := stars_at(folded[first:]):
            stars = any_of(keyval("stars", f"{n}{plus}") for n in rating[0] for plus in ("", "S"))
            yield rating[1] ** 2 + 0.4, Span(QUALITY, first, first + rating[1], (stars,), "stars")
        for last in range(first + 1, min(first + _LONGEST_NAME, len(folded)) + 1):
            phrase, length = "".join(folded[first:last]), last - first
            entry = self._entry(phrase) if length <= _LONGEST_PHRASE else None
            if self._is_surely_name(phrase, first, last):
                yield length**2 + 0.3, self._of_name(phrase, first, last)
            elif phrase in _IDIOMS and length == 2 and not self._continues(last):
                yield length**2, Span(PLAIN, first, last)
            elif entry and self._is_phrase(entry, first, last):
                span = self._of_entry(entry, first, last)
                yield length**2 + 0.2, span
                if self._has_head(span):
                    is_any = span.is_any or folded[last].endswith("s")
                    yield (length + 1) ** 2, replace(span, last=last + 1, is_any=is_any)
            elif self._is_plural_name(phrase, first, last) or (
                phrase in self._names and self._may_be_name(first, last)
            ):
                yield length**2 + 0.1, self._of_name(phrase, first, last)

    def _labels(self) -> Iterator[tuple[float, Span]]:
        """The choices that were offered for an ambiguous name, such as "Kumo (Mill Lane 8)"."""
        for brackets in re.finditer(r"\([^()]+\)", self._question):
            opening, last = (sum(w.start < at for w in self._words) for at in brackets.span())
            for first in range(max(opening - _LONGEST_NAME, 0), opening):
                text = self._question[self._words[first].start : brackets.end()]
                if found := self._names.labelled(text):
                    yield (last - first) ** 2 + 1, Span(NAME, first, last, tuple(found), text=text)

    def _is_surely_name(self, phrase: str, first: int, last: int) -> bool:
        """Whatever else the words mean, as with "in Bath" and "the Central Station"."""
        if phrase in self._names.areas and first and self._folded[first - 1] == "in":
            return phrase not in ARTICLES and f"in{phrase}" not in _IDIOMS
        has_capitals = all(word.is_capitalised for word in self._words[first:last])
        return (
            phrase in self._names and last - first > 1 and has_capitals and self._language == "en"
        )

    def _continues(self, last: int) -> bool:
        """Whether the word before this position goes on into a phrase, as in "the city hall"."""
        pair = self._folded[last - 1 : last + 1]
        return len(pair) == 2 and bool(self._entry("".join(pair)))

    def _is_plural_name(self, phrase: str, first: int, last: int) -> bool:
        """As in "how many Pennywhistles", which is no typo."""
        is_name = phrase.endswith("s") and phrase[:-1] in self._names and phrase not in self._names
        is_whole = is_name and not self._entry(phrase[:-1]) and self._folded[last - 1] != "s"
        return is_whole and not is_ordinary(self._text(last - 1, last), self._language)

    def _has_head(self, span: Span) -> bool:
        """Whether the next word adds nothing to this kind."""
        if span.last == len(self._words) or self._words[span.last].follows_break:
            return False
        head = self._folded[span.last]
        is_fitting = span.key in _BUSINESS_KEYS or not head.startswith(_BUSINESSES)
        return head in _HEADS and is_fitting and (span.type == KIND or span.key == "cuisine")

    def _is_phrase(self, entry: Entry, first: int, last: int) -> bool:
        """Whether the words belong together, unlike "in der", which only spells "Inder"."""
        words = self._words[first:last]
        if any(word.follows_break for word in words[1:]):
            return False
        if len(words) <= entry.words or len("".join(word.folded for word in words)) > 6:
            return True
        return any(word.folded not in self._known for word in words)

    def _may_be_name(self, first: int, last: int) -> bool:
        """Some shop is called "Best", "Open" or "The Station", so common words need capitals."""
        words, phrase = self._words[first:last], "".join(self._folded[first:last])
        entries = [self._entry(word.folded) for word in words]
        plain = [w for w in words if w.folded in self._known and not is_content_word(w.folded)]
        if len(plain) + sum(map(bool, entries)) < len(words):
            return not phrase.isdigit() and phrase not in self._known
        is_pointed_at = first > 0 and self._folded[first - 1] in _POINTING
        if [entry.type for entry in entries if entry] == [QUALITY, KIND]:
            return is_pointed_at and self._language == "en" and words[-1].is_capitalised
        if not plain:
            return True
        if self._question.islower():  # Capitals can't tell, so the word before must.
            return (
                is_pointed_at and len(words) > 1 and words[0].folded not in ARTICLES | _INDEFINITE
            )
        if self._language == "de" and words[0].folded in ARTICLES:
            return words[0].is_capitalised
        is_quoted = self._question[: words[0].start].endswith(tuple("\"'“„‘«"))
        telling = [word for word in plain if word.folded not in {*ARTICLES, "s"}] or words[-1:]
        return is_quoted or any(word.is_capitalised for word in telling)

    def _of_entry(self, entry: Entry, first: int, last: int) -> Span:
        # German endings mark case as well as number, so only the article tells.
        is_any = entry.is_plural and self._language == "en"
        is_any |= first > 0 and self._folded[first - 1] in _INDEFINITE
        return Span(entry.type, first, last, entry.conditions, entry.keys[0], is_any=is_any)

    def _of_name(self, name: str, first: int, last: int) -> Span:
        return Span(AREA if name in self._names.areas else NAME, first, last)

    def _inexact(self, unknown: set[int]) -> Iterator[tuple[float, Span]]:
        """Spans that explain an unknown word as a typo."""
        folded, windows = self._folded, dict[tuple[int, int], bool]()
        for at in sorted(unknown):
            is_typo = not is_ordinary(self._text(at, at + 1), self._language)
            may_be_name = self._words[at].is_capitalised or self._names.has_word(folded[at])
            if is_typo and not may_be_name:
                for word in closest(folded[at], list(self._known))[:1]:
                    yield 0.6, Span(PLAIN, at, at + 1, text=word)
            starts = range(max(at - _LONGEST_NAME, 0), at + 1)
            ends = range(at + 1, min(at + _LONGEST_NAME, len(folded)) + 1)
            for first, last in product(starts, ends):
                # A long name is tried only if the map's names have all its other words.
                others = [*folded[first:at], *folded[at + 1 : last]]
                is_short = at - first < 4 and last - first <= _LONGEST_PHRASE
                if (is_typo or others) and (is_short or all(map(self._names.has_word, others))):
                    windows.setdefault((first, last), is_typo)
        for (first, last), is_typo in windows.items():
            yield from self._misspelt(first, last, is_typo)

    def _misspelt(self, first: int, last: int, is_typo: bool) -> Iterator[tuple[float, Span]]:
        folded = self._folded[first:last]
        phrase, worth = "".join(folded), len(folded) ** 2
        if "in" in folded and folded[-1] in self._names.areas:
            return  # "Cars in Elmwick" is no misspelling of "Casino Elmwick".
        # A short word at either end would itself pass for the typo.
        ends = [word for word in (folded[0], folded[-1]) if word in self._known and len(word) < 4]
        if is_typo and len(folded) < 4 and not ends:
            for form in closest(phrase, _forms(self._language))[:1]:
                yield worth - 0.3, self._of_entry(phrases(self._language)[form], first, last)
        for name in self._names.misspelt(folded)[:1]:
            if not ends or (name.startswith(folded[0][:2]) and name.endswith(folded[-1][-2:])):
                yield worth - 0.35, self._of_name(name, first, last)

    def _best_cover(self, candidates: list[tuple[float, Span]]) -> list[Span]:
        best: list[tuple[float, list[Span]]] = [(0, [])]
        for last in range(1, len(self._words) + 1):
            ending = [each for each in candidates if each[1].last == last]
            if all(span.first < last - 1 for _, span in ending):
                ending.append((0, self._alone(last - 1)))
            covers = ((best[s.first][0] + worth, [*best[s.first][1], s]) for worth, s in ending)
            best.append(max(covers, key=lambda cover: cover[0]))
        return [part for span in best[-1][1] for part in self._plain_words(span) or [span]]

    def _plain_words(self, span: Span) -> list[Span]:
        positions = range(span.first, span.last) if span.type == PLAIN else ()
        return [Span(PLAIN, at, at + 1, text=span.text or self._folded[at]) for at in positions]

    def _alone(self, at: int) -> Span:
        word = self._words[at]
        if word.folded in self._known or word.folded in cue_words():
            return Span(PLAIN, at, at + 1)
        is_name = word.is_capitalised and self._language == "en"
        is_word = not is_name and is_ordinary(self._text(at, at + 1), self._language)
        return Span(WORD if is_word else UNKNOWN, at, at + 1)

    def _unknown_run(self, run: list[Span]) -> Span | None:
        """Unknown words that follow one another are one span."""
        left, right = run
        is_run = left.type == right.type and not self._words[right.first].follows_break
        return replace(left, last=right.last) if is_run and left.type in (WORD, UNKNOWN) else None

    def _named_kind(self, run: list[Span]) -> Span | None:
        """ "Hotel Adler", "the Adler hotel" and "a hotel called Adler" are one name each."""
        first, *between, last = (
            self._of_entry(_STREET, each.first, each.last) if each.key == "addr:street" else each
            for each in run
        )
        kind, name = (first, last) if first.type == KIND else (last, first)
        links = {each.text for each in between}
        is_called = kind is first and bool(links & _CALLED)
        if links == {"s"} and self._words[last.first].is_capitalised:  # "The Prince's Palace"
            between = []
        if (
            kind.type != KIND
            or name.type not in (NAME, AREA, WORD, UNKNOWN, *([PLAIN, KEY] if is_called else []))
            or name.conditions
            or (between and (kind is last or not links <= _CALLED | ARTICLES | {"of", "de", "zum"}))
            or (kind.is_any and name.type in (AREA, WORD) and not is_called)
            or any(word.follows_break for word in self._words[first.first + 1 : last.last])
        ):
            return None
        # "The district of Elmwick" is all of Elmwick, unlike its centre.
        is_centre = "centre" in self._folded[kind.first : kind.last]
        if (name.type, kind.key, links) == (AREA, "place", {"of"}) and not is_centre:
            return Span(AREA, first.first, last.last, text=self._text(name.first, name.last))
        text, is_chain = self._text(name.first, name.last), kind.is_any and not is_called
        found = self._names.find(text, kind.conditions, chain=is_chain)
        if not found and name.type != AREA:
            found = self._names.find(self._text(first.first, last.last))
        if found or is_called:
            conditions = found or [keyval("name", text), *kind.conditions]
            return Span(NAME, first.first, last.last, tuple(conditions))
        # "Hotel Zorblax" is one name that the map lacks.
        is_missing = name.type == UNKNOWN and kind is first and not kind.is_any
        return Span(UNKNOWN, first.first, last.last) if is_missing else None

    def _title(self, run: list[Span]) -> Span | None:
        """In English, "Times Square" is one name, and not any square that the map has."""
        before, span = run
        left, right = self._words[before.last - 1], self._words[span.first]
        has_capitals = left.is_capitalised and right.is_capitalised and not right.follows_break
        is_title = {before.type, span.type} == {UNKNOWN, PLAIN}
        if span.type == KIND and not span.is_any:
            is_label = before.type == PLAIN and before.text not in _DESCRIBING
            is_title = is_label or before.type in (NAME, UNKNOWN)
        is_one = is_title and has_capitals and self._language == "en"
        return Span(UNKNOWN, before.first, span.last) if is_one else None

    def _settled(self, span: Span) -> Span:
        """Part of a name is a name, and a common word is none just because a shop bears it."""
        word = self._words[span.first]
        before = self._folded[span.first - 1] if span.first else ""
        is_noun = span.type == WORD and word.is_capitalised and before in _DEFINITE
        if (span.type == UNKNOWN or is_noun) and self._names.find(span.text):
            return replace(span, type=NAME)
        is_small = span.type == NAME and span.text.islower() and not self._question.islower()
        is_common = is_small and span.last - span.first == 1 and before not in _INTRODUCING
        if not is_common or not is_ordinary(span.text, self._language):
            return span
        return replace(span, type=PLAIN if span.text in cue_words() else WORD)


@cache
def _forms(language: Language) -> list[str]:
    return list(phrases(language))
