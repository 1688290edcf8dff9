"""Finding the schema's phrases, general English and amounts in a text, in one pass."""

from dataclasses import dataclass, field
from functools import lru_cache

from pragpref.core.schema import Schema
from pragpref.parsing.backends.lexicon.amounts import Amount, read_amount
from pragpref.parsing.backends.lexicon.english import ARTICLES, CUES, Cue, Role
from pragpref.parsing.backends.lexicon.measures import MULTIPLIERS, NUMBERS, UNITS
from pragpref.parsing.backends.lexicon.senses import Sense, Topic, Words, senses_of
from pragpref.parsing.backends.lexicon.words import (
    TOKEN,
    Speller,
    graded,
    name_words,
    plain,
    stem,
    words_of,
)

_REMEMBERED_WORDS = 20_000
_LONGEST_WORD = 40
_WORD, _FEATURE, _AMOUNT = Cue("word"), Cue("feature"), Cue("amount")
_AMOUNT_STARTS = {*NUMBERS, *"$€£¥₹", "an"}


@dataclass(slots=True)
class Term:
    """A stretch of the text. A feature's term grows to take in the words that modify it."""

    role: Role
    cue: Cue
    start: int
    end: int
    senses: tuple[Sense, ...] = ()
    amount: Amount | None = None
    # The word before it, which tells "the price" from "price".
    after: str = ""
    several_words: bool = False
    direction: int = 0
    middling: bool = False
    comparative: bool = False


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
        known = [word for words in (*dict(senses), *cues) for word in words]
        adjectives = [words[0] for words, cue in cues.items() if cue.role in ("scale", "judge")]
        adjectives += [words[0] for words, sense in senses if sense.direction or sense.value]
        self._ungraded = {
            form: word
            for word in adjectives
            if word.isalpha() and word not in ARTICLES
            for form in graded(word)
            if form not in CUES
        }
        self._root = _Node()
        for words, cue in cues.items():
            self._node(words).cues[words] = cue
        for words, sense in senses:
            words = (words[0], *(word for word in words[1:] if word not in ARTICLES))
            for spelling in {words, ("".join(words),) if len(words) == 2 else words}:
                self._node(spelling).senses.setdefault(spelling, []).append(sense)
        self._keys = set(map(self._key, known)) | set(self._root.children)
        self._speller = Speller(known + [*UNITS])
        self._compounds = _compounds(senses)
        self._read_word = lru_cache(_REMEMBERED_WORDS)(self._read_new_word)
        self._meaning = lru_cache(_REMEMBERED_WORDS)(self._new_meaning)

    def scan(self, text: str) -> list[Term]:
        """The text's terms in order, without filler. The longest phrase wins."""
        tokens = list(TOKEN.finditer(text))
        if not tokens:
            return []
        words, keys = zip(*[self._read_word(token[0][:_LONGEST_WORD]) for token in tokens], strict=True)
        terms = []
        at = 0
        while at < len(words):
            word, amount = words[at], None
            end, cue, senses = self._longest(words, keys, at)
            if end == at + 1 and (word in _AMOUNT_STARTS or word[-1:].isdigit()):
                amount, end = read_amount(words, at)
                if amount:
                    cue, senses = _AMOUNT, senses if end == at + 1 else ()
            if senses or cue.role != "filler":
                span = tokens[at].start(), tokens[end - 1].end()
                term = Term(cue.role, cue, *span, senses, amount, words[at - 1] if at else "")
                term.several_words = end > at + 1
                term.comparative = word in self._ungraded
                terms.append(term)
            at = end
        return terms

    def _longest(self, words: Words, keys: Words, at: int) -> tuple[int, Cue, tuple[Sense, ...]]:
        node, end, found = self._root, at + 1, None
        for position in range(at, len(keys)):
            child = node.children.get(keys[position])
            if child:
                node = child
                if node.cues or node.senses:
                    end, found = position + 1, node
            elif position == at or words[position] not in ARTICLES or words[position - 1] in ARTICLES:
                break
        if end == at + 1 < len(words) and (joined := self._compounds.get((words[at], keys[end]))):
            return end + 1, *self._meaning((joined,))
        return (end, *self._meaning(words[at:end])) if found else (end, _WORD, ())

    def _new_meaning(self, words: Words) -> tuple[Cue, tuple[Sense, ...]]:
        """What a known phrase means. Its exact spelling wins over others with the same stems."""
        node = self._root
        for word in words:
            node = node.children.get(self._key(word), node)
        exact = node.senses.get(words, [])
        inflected = [sense for senses in node.senses.values() for sense in senses]
        cue = node.cues.get(words)
        if cue:
            inflected = exact
        elif not exact or words[0] in self._ungraded:
            cue = next(iter(node.cues.values()), None)
            if inflected and cue and cue.role != "scale":
                cue = None
        senses = sorted(
            dict.fromkeys(inflected),
            key=lambda sense: (sense.rank, sense.topic.dimension == "time", sense not in exact),
        )
        return cue or _FEATURE, tuple(self._led(words, sense) for sense in senses)

    def _led(self, words: Words, sense: Sense) -> Sense:
        """A name that starts with an adjective, such as `longest_wait`, points that way."""
        cue = CUES.get(self._ungraded.get(words[0], words[0]), _WORD)
        leads = len(words) > 1 and cue.role == "scale" and cue.kind != "quantity"
        if leads and not sense.direction and sense.topic.feature.type == "number":
            return sense._replace(direction=cue.sign)
        return sense

    def _node(self, words: Words) -> _Node:
        node = self._root
        for word in words:
            node = node.children.setdefault(self._key(word), _Node())
        return node

    def _key(self, word: str) -> str:
        return stem(self._ungraded.get(word, word))

    def _read_new_word(self, token: str) -> tuple[str, str]:
        word = plain(token)
        if self._key(word) not in self._keys and word not in UNITS and word not in MULTIPLIERS:
            word = self._speller.correct(word)
        return word, self._key(word)


def _compounds(senses: list[tuple[Words, Sense]]) -> dict[tuple[str, str], str]:
    """Each way to write one of the schema's words as two: "touch screen", "wi-fi"."""
    single = {words[0] for words, _ in senses if len(words) == 1 and len(words[0]) <= _LONGEST_WORD}
    return {
        (word[:cut], stem(word[cut:])): word
        for word in sorted(single)
        for cut in range(2, len(word) - 1)
        if not (word[:cut] in CUES and word[cut:] in CUES)
    }
