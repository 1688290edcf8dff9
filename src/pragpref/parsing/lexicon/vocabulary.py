"""Finding the schema's phrases, general English and amounts in a text, in one pass."""

from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import islice

from pragpref.core.schema import Schema
from pragpref.parsing.lexicon.amounts import read_amount, starts_amount
from pragpref.parsing.lexicon.english import (
    ARTICLES,
    CUES,
    GENERIC,
    NEUTRAL,
    UNKNOWN,
    Cue,
)
from pragpref.parsing.lexicon.features import (
    DESCRIBED,
    FeatureInfo,
    Meaning,
    Words,
    feature_phrases,
)
from pragpref.parsing.lexicon.measures import MULTIPLIERS, UNITS
from pragpref.parsing.lexicon.terms import Term
from pragpref.parsing.lexicon.tokens import LONGEST_WORD, REMEMBERED, Token, Tokenizer
from pragpref.parsing.lexicon.words import (
    Speller,
    graded,
    name_words,
    plain,
    stem,
    words_of,
)

Entry = tuple[Cue, tuple[Meaning, ...]]

_NEUTRAL, _FEATURE, _AMOUNT = Cue("word", kind="neutral"), Cue("feature"), Cue("amount")


@dataclass(slots=True)
class _Node:
    """A trie of phrases by stem. Spellings that share stems share a node."""

    children: dict[str, "_Node"] = field(default_factory=dict)
    cues: dict[Words, Cue] = field(default_factory=dict)
    meanings: dict[Words, list[Meaning]] = field(default_factory=dict)


class Vocabulary:
    """The phrases of a schema and of general English. `numbers` are the number features."""

    def __init__(self, schema: Schema, infos: list[FeatureInfo]) -> None:
        self.numbers = [info for info in infos if info.feature.type == "number"]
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
        self._comparatives = {
            "more",
            "less",
            "extra",
            *(f for f in self._ungraded if f.endswith("er")),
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
        self._compound_starts = {
            word[:n] for word in self._compounds for n in range(2, min(len(word), LONGEST_WORD + 1))
        }
        self._article_keys = frozenset(map(self._key, ARTICLES))
        self._tokenizer = Tokenizer(self._read_word)
        self._entry = lru_cache(REMEMBERED)(self._new_entry)

    def scan(self, text: str) -> list[Term]:
        """The text's terms in order, without filler. The longest phrase wins."""
        tokens, offsets = self._tokenizer.tokenize(text)
        if not tokens:
            return []
        words, keys = islice(zip(*tokens, strict=True), 2)
        keys += ("",)
        terms: list[Term] = []
        end, previous = 0, ""
        for at, token in enumerate(tokens):
            word, _, numeric, follows, cue, meanings, comparative, start, stop = token
            if at >= end:
                end, amount = at + 1, None
                # Most words start no longer phrase here, and skip the search for one.
                if follows is None or keys[end] in follows:
                    end, (cue, meanings) = self._longest(words, keys, at)
                if end > at + 1:
                    if cue.role == "bound" and not _bounds_an_amount(cue, terms, words, end):
                        end, (cue, meanings) = at + 1, self._entry((word,))
                elif numeric:
                    amount, end = read_amount(words, at)
                    if amount:
                        cue, meanings = _AMOUNT, meanings if end == at + 1 else ()
                if meanings or cue.role != "filler" or cue.kind == "rank":
                    several = end > at + 1
                    start += offsets[at]
                    stop = (tokens[end - 1].end if several else stop) + offsets[end - 1]
                    rest = (start, stop, meanings, amount, word, previous, several, comparative)
                    terms.append(Term(cue.role, cue, *rest))
            previous = word
        return terms

    def knows(self, word: str) -> bool:
        """Whether a word is in some phrase, or is a typo of one that is."""
        return self._tokenizer.read_word(word).key in self._keys

    def _longest(self, words: Words, keys: Words, at: int) -> tuple[int, Entry]:
        """Where the longest phrase that starts at a word ends, and what it means."""
        node, end = self._root.children.get(keys[at]), at + 1
        position = end
        while node and node.children and position < len(words):
            if child := node.children.get(keys[position]):
                node = child
                if node.cues or node.meanings:
                    end = position + 1
            elif words[position] not in ARTICLES or words[position - 1] in ARTICLES:
                break
            position += 1
        if end == at + 1 < len(words):
            # One of the schema's words may be written as two: "touch screens", "wi-fi".
            joined = self._compounds.get(words[at] + words[end])
            if joined and _can_join(words[at], words[end]):
                return end + 1, self._entry((joined,))
        return end, self._entry(words[at:end])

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
            dict.fromkeys(meanings),
            key=lambda meaning: (
                meaning.rank,
                meaning.info.dimension == "time",
                meaning.partial,
                meaning not in exact,
            ),
        )
        return cue or (_FEATURE if meanings else other), tuple(
            self._with_leading_adjective(words, each) for each in meanings
        )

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

    def _read_word(self, written: str) -> Token:
        word = plain(written)
        if self._key(word) not in self._keys:
            word = self._speller.correct(word)
        key = self._key(word)
        node = self._root.children.get(key)
        follows = self._article_keys.union(node.children) if node and node.children else frozenset()
        return Token(
            word,
            key,
            starts_amount(word),
            None if word in self._compound_starts else follows,
            *self._entry((word,)),
            word in self._comparatives,
        )


@cache
def _english() -> dict[Words, Cue]:
    return {words_of(phrase): cue for phrase, cue in CUES.items()}


def _spellings(words: Words) -> list[Words]:
    """A phrase without its inner articles, and two words as one too: "airconditioning"."""
    bare = (words[0], *(word for word in words[1:-1] if word not in ARTICLES), *words[1:][-1:])
    return [bare, ("".join(bare),)] if len(bare) == 2 and bare[1].isalpha() else [bare]


def _can_join(first: str, second: str) -> bool:
    return min(len(first), len(second)) > 1 and not (first in CUES and second in CUES)


def _bounds_an_amount(bound: Cue, before: list[Term], words: Words, end: int) -> bool:
    """Tell "3 rooms or more" from "cheap or more space"."""
    if bound.kind == "after":
        level = any(
            each.info.feature.ordered
            for term in before[-1:]
            for each in term.meanings
            if each.value
        )
        return level or any(term.amount for term in before[-2:])
    # "At least" never means "least", whatever follows it.
    return words[end - 2] == "at" or any(read_amount(words, at)[0] for at in (end, end + 1))
