"""Finding the schema's phrases, general English and amounts in a text, in one pass."""

from bisect import bisect
from dataclasses import dataclass, field
from functools import cache, lru_cache

from pragpref.core.schema import Schema
from pragpref.parsing.lexicon.amounts import read_amount, starts_amount
from pragpref.parsing.lexicon.english import ARTICLES, CUES, GENERIC, NEUTRAL, UNKNOWN, Cue
from pragpref.parsing.lexicon.features import (
    DESCRIBED,
    Meaning,
    Words,
    feature_infos,
    feature_phrases,
)
from pragpref.parsing.lexicon.measures import MULTIPLIERS, UNITS
from pragpref.parsing.lexicon.terms import Term
from pragpref.parsing.lexicon.words import TOKEN, Speller, graded, name_words, plain, stem, words_of

Entry = tuple[Cue, tuple[Meaning, ...]]

_NEUTRAL, _FEATURE, _AMOUNT = Cue("word", kind="neutral"), Cue("feature"), Cue("amount")
_REMEMBERED = 20_000
_LONGEST_WORD = 60
_COMPARING = ("more", "less", "extra")


@dataclass(slots=True)
class _Token:
    """A written word: its corrected spelling, its key in the trie, and what it means alone."""

    word: str
    key: str
    entry: Entry
    # The keys that could make it a longer phrase.
    follows: frozenset[str]
    may_be_amount: bool
    comparative: bool


# Keys are in lower case, so no phrase runs on into this one.
_BLANK = _Token("", "BLANK", (UNKNOWN, ()), frozenset(), False, False)


@dataclass(slots=True)
class _Node:
    """A trie of phrases by stem. Spellings that share stems share a node."""

    children: dict[str, "_Node"] = field(default_factory=dict)
    cues: dict[Words, Cue] = field(default_factory=dict)
    meanings: dict[Words, list[Meaning]] = field(default_factory=dict)


class Vocabulary:
    """The phrases of a schema and of general English. `numbers` are the number features."""

    def __init__(self, schema: Schema) -> None:
        infos = feature_infos(schema)
        self.numbers = [info for info in infos if info.numeric]
        meanings = [(words, meaning) for words, meaning in feature_phrases(schema, infos) if words]
        cues = dict(_english())
        cues |= {name_words(group): Cue("group", kind=group) for group in schema.exclusive}
        cues.pop((), None)
        adjectives = [words[0] for words, cue in cues.items() if cue.role in ("scale", "judge")]
        adjectives += [
            words[0]
            for words, meaning in meanings
            if meaning.direction or meaning.value or meaning.rank == DESCRIBED
        ]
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
        for words, meaning in meanings:
            for spelling in _spellings(words):
                self._node(spelling).meanings.setdefault(spelling, []).append(meaning)
        known = [word for words in (*dict(meanings), *cues) for word in words]
        known += [*UNITS, *MULTIPLIERS]
        self._keys = {*map(self._key, known), *self._root.children}
        about = [schema.name, schema.description, *(each.description for each in schema.features)]
        neutral = [word for text in filter(None, about) for word in name_words(text)]
        self._neutral = set(map(stem, (*neutral, *GENERIC, *NEUTRAL, *UNITS)))
        self._speller = Speller(known)
        single = [words[0] for words, _ in meanings if len(words) == 1]
        self._compounds = {word + ending: word for ending in ("s", "") for word in single}
        self._sorted_compounds = sorted(self._compounds)
        self._entry = lru_cache(_REMEMBERED)(self._new_entry)
        self._token = lru_cache(_REMEMBERED)(self._new_token)
        self._chunk = lru_cache(_REMEMBERED)(self._new_chunk)

    def scan(self, text: str) -> list[Term]:
        """The text's terms in order, without filler. The longest phrase wins."""
        tokens, starts, ends, offset = [], [], [], 0
        # Only a token of markup can hold a space.
        for chunk in (text,) if "<" in text else text.split(" "):
            size = len(chunk)
            read = self._chunk if size <= _LONGEST_WORD else self._new_chunk
            for token, start, end in read(chunk):
                tokens.append(token)
                starts.append(offset + start)
                ends.append(offset + end)
            offset += size + 1
        # Two blanks after the last word let every test look past either end of the text.
        tokens += _BLANK, _BLANK
        words = [token.word for token in tokens]
        terms: list[Term] = []
        end = 0
        while (token := tokens[end]) is not _BLANK:
            at, end, amount = end, end + 1, None
            cue, meanings = token.entry
            # Most words start no longer phrase here, and skip the search for one.
            if tokens[end].key in token.follows and (phrase := self._phrase(tokens, at)):
                stop, entry = phrase
                if entry[0].role != "bound" or _bounds_an_amount(entry[0], terms, words, stop):
                    end, (cue, meanings) = stop, entry
            elif token.may_be_amount:
                amount, end = read_amount(words, at)
                if amount:
                    cue, meanings = _AMOUNT, meanings if end == at + 1 else ()
            if meanings or cue.role != "filler" or cue.kind == "rank":
                start, stop = starts[at], ends[end - 1]
                term = Term(cue.role, cue, start, stop, token.word, words[at - 1], end > at + 1)
                term.comparative, term.amount = token.comparative, amount
                if meanings:
                    term.set_meanings(meanings)
                terms.append(term)
        return terms

    def knows(self, word: str) -> bool:
        """Whether a word is in some phrase, or is a typo of one that is."""
        return self._token(word).key in self._keys

    def _phrase(self, tokens: list[_Token], at: int) -> tuple[int, Entry] | None:
        """Where the longest phrase of several words that starts here ends, and what it means."""
        node, end, position = self._root.children.get(tokens[at].key), 0, at + 1
        while node and node.children:
            if child := node.children.get(tokens[position].key):
                node = child
                if node.cues or node.meanings:
                    end = position + 1
            elif tokens[position].word not in ARTICLES or tokens[position - 1].word in ARTICLES:
                break
            position += 1
        if end:
            return end, self._entry(tuple([token.word for token in tokens[at:end]]))
        # One of the schema's words may be written as two: "touch screens", "wi-fi".
        first, second = tokens[at].word, tokens[at + 1].word
        joined = self._compounds.get(first + second)
        return (at + 2, self._entry((joined,))) if joined and _can_join(first, second) else None

    def _new_entry(self, words: Words) -> Entry:
        """What a phrase means. Its exact spelling wins over others with the same stems."""
        node = self._root
        for word in words:
            node = node.children.get(self._key(word), node)
        other = _NEUTRAL if stem(words[0]) in self._neutral else UNKNOWN
        if node is self._root:
            return other, ()
        exact = node.meanings.get(words, [])
        meanings = [meaning for listed in node.meanings.values() for meaning in listed]
        if cue := node.cues.get(words):
            meanings = exact
        elif node.cues and (not exact or words[0] in self._ungraded):
            cue = node.cues[min(node.cues, key=lambda spelling: len("".join(spelling)))]
            if meanings and cue.role != "scale":
                cue = None
        # A word that names both a count and a duration is the count, until "long" says otherwise.
        meanings = sorted(
            meanings, key=lambda m: (m.rank, m.info.dimension == "time", m.partial, m not in exact)
        )
        # Of those that differ only in how sure they are, the surest is enough.
        distinct: dict[object, Meaning] = {}
        for each in (self._with_leading_adjective(words, meaning) for meaning in meanings):
            distinct.setdefault((each.info, each.direction, each.value), each)
        return cue or (_FEATURE if meanings else other), tuple(distinct.values())

    def _with_leading_adjective(self, words: Words, meaning: Meaning) -> Meaning:
        """A name that starts with an adjective, such as `longest_wait`, points that way."""
        cue = CUES.get(self._ungraded.get(words[0], words[0]), UNKNOWN)
        leads = len(words) > 1 and cue.role == "scale" and cue.kind not in ("quantity", "limit")
        if leads and not meaning.direction and meaning.info.graded:
            return meaning._replace(direction=cue.sign)
        return meaning

    def _node(self, words: Words) -> _Node:
        node = self._root
        for key in map(self._key, words):
            if key not in node.children:
                node.children[key] = _Node()
            node = node.children[key]
        return node

    def _key(self, word: str) -> str:
        return stem(self._ungraded.get(word, word))

    def _new_chunk(self, chunk: str) -> list[tuple[_Token, int, int]]:
        """The tokens between two spaces, each with its start and end there."""
        return [(self._token(m[0][:_LONGEST_WORD]), *m.span()) for m in TOKEN.finditer(chunk)]

    def _new_token(self, written: str) -> _Token:
        word = plain(written)
        if self._key(word) not in self._keys:
            word = self._speller.correct(word)
        key = self._key(word)
        node = self._root.children.get(key)
        follows = [*node.children, *map(self._key, ARTICLES)] if node and node.children else []
        if len(word) > 1:
            low, high = (bisect(self._sorted_compounds, word + c) for c in ("", "\U0010ffff"))
            follows += [self._key(each[len(word) :]) for each in self._sorted_compounds[low:high]]
        compares = word in _COMPARING or (word.endswith("er") and word in self._ungraded)
        entry = self._entry((word,))
        return _Token(word, key, entry, frozenset(follows), starts_amount(word), compares)


@cache
def _english() -> dict[Words, Cue]:
    return {words_of(phrase): cue for phrase, cue in CUES.items()}


def _spellings(words: Words) -> list[Words]:
    """A phrase without its inner articles, and two words as one too: "airconditioning"."""
    bare = (words[0], *(word for word in words[1:-1] if word not in ARTICLES), *words[1:][-1:])
    return [bare, ("".join(bare),)] if len(bare) == 2 and bare[1].isalpha() else [bare]


def _can_join(first: str, second: str) -> bool:
    return min(len(first), len(second)) > 1 and not (first in CUES and second in CUES)


def _bounds_an_amount(bound: Cue, before: list[Term], words: list[str], end: int) -> bool:
    """Tell "3 rooms or more" from "cheap or more space"."""
    if bound.kind == "after":
        level = any(m.value and m.info.graded for term in before[-1:] for m in term.meanings)
        return level or any(term.amount for term in before[-2:])
    # "At least" never means "least", whatever follows it.
    return words[end - 2] == "at" or any(read_amount(words, at)[0] for at in (end, end + 1))
