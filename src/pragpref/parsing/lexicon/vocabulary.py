"""Finding the schema's phrases, general English and amounts in a text, in one pass."""

from dataclasses import dataclass, field
from functools import lru_cache

from pragpref.core.schema import Schema
from pragpref.parsing.lexicon.amounts import read_amount, starts_amount
from pragpref.parsing.lexicon.english import ARTICLES, CUES, Cue
from pragpref.parsing.lexicon.measures import MULTIPLIERS, UNITS
from pragpref.parsing.lexicon.senses import Sense, Topic, Words, senses_of
from pragpref.parsing.lexicon.terms import Term
from pragpref.parsing.lexicon.words import (
    TOKEN,
    Speller,
    graded,
    name_words,
    plain,
    stem,
    words_of,
)

Meaning = tuple[Cue, tuple[Sense, ...]]

_REMEMBERED = 20_000
_LONGEST_WORD = 60
_WORD, _FEATURE, _AMOUNT = Cue("word"), Cue("feature"), Cue("amount")


@dataclass(slots=True)
class _Node:
    """A trie of phrases by stem. Spellings that share stems share a node."""

    children: dict[str, "_Node"] = field(default_factory=dict)
    cues: dict[Words, Cue] = field(default_factory=dict)
    senses: dict[Words, list[Sense]] = field(default_factory=dict)


class Vocabulary:
    def __init__(self, schema: Schema, topics: list[Topic]) -> None:
        senses = [(words, sense) for words, sense in senses_of(schema, topics) if words]
        cues = {words_of(phrase): cue for phrase, cue in CUES.items()}
        cues |= {name_words(group): Cue("group", kind=group) for group in schema.exclusive}
        cues.pop((), None)
        adjectives = [words[0] for words, cue in cues.items() if cue.role in ("scale", "judge")]
        adjectives += [words[0] for words, sense in senses if sense.direction or sense.value]
        self._ungraded = {
            form: word
            for word in dict.fromkeys(adjectives)
            if word.isalpha() and len(word) > 2 and word not in ARTICLES
            for form in graded(word)
            if form not in CUES
        }
        self._root = _Node()
        for words, cue in cues.items():
            self._node(words).cues[words] = cue
        for words, sense in senses:
            for spelling in _spellings(words):
                self._node(spelling).senses.setdefault(spelling, []).append(sense)
        known = [word for words in (*dict(senses), *cues) for word in words]
        known += [*UNITS, *MULTIPLIERS]
        self._keys = {*map(self._key, known), *self._root.children}
        self._speller = Speller(known)
        single = [words[0] for words, _ in senses if len(words) == 1]
        self._compounds = {word + ending: word for ending in ("s", "") for word in single}
        self._read_word = lru_cache(_REMEMBERED)(self._read_new_word)
        self._meaning = lru_cache(_REMEMBERED)(self._new_meaning)

    def scan(self, text: str) -> list[Term]:
        """The text's terms in order, without filler. The longest phrase wins."""
        tokens = list(TOKEN.finditer(text))
        read = [self._read_word(token[0][:_LONGEST_WORD]) for token in tokens]
        words, keys, numeric = zip(*read, strict=True) if read else ((), (), ())
        terms: list[Term] = []
        at = 0
        while at < len(words):
            word, amount = words[at], None
            end, (cue, senses) = self._longest(words, keys, at)
            if end > at + 1:
                if cue.role == "bound" and not _bounds_an_amount(cue, terms, words, end):
                    end, (cue, senses) = at + 1, self._meaning((word,))
            elif numeric[at]:
                amount, end = read_amount(words, at)
                if amount:
                    cue, senses = _AMOUNT, senses if end == at + 1 else ()
            if senses or cue.role != "filler":
                start, stop = tokens[at].start(), tokens[end - 1].end()
                after, several = words[at - 1] if at else "", end > at + 1
                terms.append(Term(cue.role, cue, start, stop, senses, amount, word, after, several))
            at = end
        return terms

    def _longest(self, words: Words, keys: Words, at: int) -> tuple[int, Meaning]:
        """Where the longest phrase that starts at a word ends, and what it means."""
        node, end = self._root.children.get(keys[at]), at + 1
        position = end
        while node and node.children and position < len(keys):
            if child := node.children.get(keys[position]):
                node = child
                if node.cues or node.senses:
                    end = position + 1
            elif words[position] not in ARTICLES or words[position - 1] in ARTICLES:
                break
            position += 1
        if end == at + 1 < len(words):
            # One of the schema's words may be written as two: "touch screens", "wi-fi".
            joined = self._compounds.get(words[at] + words[end])
            if joined and _can_join(words[at], words[end]):
                return end + 1, self._meaning((joined,))
        return end, self._meaning(words[at:end])

    def _new_meaning(self, words: Words) -> Meaning:
        """What a phrase means. Its exact spelling wins over others with the same stems."""
        node = self._root
        for word in words:
            node = node.children.get(self._key(word), node)
        exact = node.senses.get(words, [])
        senses = [sense for listed in node.senses.values() for sense in listed]
        if cue := node.cues.get(words):
            senses = exact
        elif node.cues and (not exact or words[0] in self._ungraded):
            cue = node.cues[min(node.cues, key=lambda spelling: len("".join(spelling)))]
            if senses and cue.role != "scale":
                cue = None
        # A word that names both a count and a duration is the count, until "long" says otherwise.
        senses = sorted(
            dict.fromkeys(senses),
            key=lambda sense: (sense.rank, sense.topic.dimension == "time", sense not in exact),
        )
        return cue or (_FEATURE if senses else _WORD), tuple(
            self._led(words, each) for each in senses
        )

    def _led(self, words: Words, sense: Sense) -> Sense:
        """A name that starts with an adjective, such as `longest_wait`, points that way."""
        cue = CUES.get(self._ungraded.get(words[0], words[0]), _WORD)
        leads = len(words) > 1 and cue.role == "scale" and cue.kind not in ("quantity", "limit")
        if leads and not sense.direction and sense.topic.feature.type == "number":
            return sense._replace(direction=cue.sign)
        return sense

    def _node(self, words: Words) -> _Node:
        node = self._root
        for key in map(self._key, words):
            if key not in node.children:
                node.children[key] = _Node()
            node = node.children[key]
        return node

    def _key(self, word: str) -> str:
        return stem(self._ungraded.get(word, word))

    def _read_new_word(self, token: str) -> tuple[str, str, bool]:
        """A token's corrected spelling, its key in the trie, and whether it may be an amount."""
        word = plain(token)
        if self._key(word) not in self._keys:
            word = self._speller.correct(word)
        return word, self._key(word), starts_amount(word)


def _spellings(words: Words) -> list[Words]:
    """A phrase without its inner articles, and two words as one too: "airconditioning"."""
    bare = (words[0], *(word for word in words[1:-1] if word not in ARTICLES), *words[1:][-1:])
    return [bare, ("".join(bare),)] if len(bare) == 2 and bare[1].isalpha() else [bare]


def _can_join(first: str, second: str) -> bool:
    return min(len(first), len(second)) > 1 and not (first in CUES and second in CUES)


def _bounds_an_amount(bound: Cue, before: list[Term], words: Words, end: int) -> bool:
    """Tell "3 rooms or more" from "cheap or more space"."""
    if bound.kind == "after":
        return any(term.amount for term in before[-2:])
    return any(read_amount(words, at)[0] for at in (end, end + 1))
