"""The steps that turn a query into mentions."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from pragpref.core.parse import Mention, Stance
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.parsing.cleaning import clean
from pragpref.parsing.lexicon.attitudes import assign_attitudes
from pragpref.parsing.lexicon.binding import bind
from pragpref.parsing.lexicon.clauses import Clause, split
from pragpref.parsing.lexicon.directions import Directions
from pragpref.parsing.lexicon.language import LanguageDetector
from pragpref.parsing.lexicon.options import assign_options, mark_options, reverse_rejected
from pragpref.parsing.lexicon.priorities import rank_priorities, with_strength
from pragpref.parsing.lexicon.signs import may_be_guessed, without_guesses
from pragpref.parsing.lexicon.stances import mentions_of
from pragpref.parsing.lexicon.terms import Term
from pragpref.parsing.lexicon.tradeoffs import concede
from pragpref.parsing.lexicon.vocabulary import Vocabulary
from pragpref.parsing.lexicon.words import name_words, plain
from pragpref.parsing.references import may_refer, references

Span = tuple[int, int]
# With no options given, every letter may name one, so that giving them never adds a mention.
_ANY_OPTIONS: list[dict[str, float]] = [{}] * 9
# Scans are kept for so many characters of text, which is more than a batch of `learned` has.
_REMEMBERED_CHARACTERS = 200_000


class Reading(NamedTuple):
    """A query's mentions, whether it is in another language, and whether context could matter."""

    mentions: list[Mention]
    foreign: bool = False
    used_context: bool = False


class Lexicon:
    """Reads texts about one schema. Threads may share it.

    Args:
        schema: The features to look for, with any words that it gives for them.
    """

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._scans: dict[str, tuple[list[Term], bool]] = {}
        self._characters = 0

    def read_query(self, query: Query) -> list[Mention]:
        """Read what a speaker wants, in the light of the options and the choice where known.

        Args:
            query: The text and its context, which never adds a mention.

        Returns:
            A mention for each time that a feature comes up, in the text's order. In another
            language, none has a direction.
        """
        return self._read(query).mentions

    def read_queries(self, queries: Iterable[Query]) -> list[Reading]:
        """Read each query as `read_query` does. A text that needs no context is read only once."""
        known: dict[str, Reading] = {}
        readings = []
        for query in queries:
            reading = (None if query.labels else known.get(query.text)) or self._read(query)
            if not reading.used_context:
                known[query.text] = reading
            readings.append(reading)
        return readings

    def without_guesses(self, text: str, mentions: list[Mention]) -> list[Mention]:
        """Take `more` from a bare value that stands by an unread emoji or number: "Sony 🤮".

        Args:
            text: A cleaned text.
            mentions: Any parser's mentions of it.

        Returns:
            The same mentions, with `matters` for each such guess.
        """
        if not may_be_guessed(mentions, text):
            return mentions
        return without_guesses(mentions, split(self._bind(self._terms(text))), text)

    def with_ranks(self, text: str, mentions: list[Mention]) -> list[Mention]:
        """Give strengths to another parser's mentions, from words such as "mostly" and "then".

        Args:
            text: A cleaned text.
            mentions: Its mentions. Those with no place, or with a strength already, are kept.

        Returns:
            The same mentions, each as strong as the clause that holds its middle.
        """
        if not mentions or self.is_foreign(text):
            return mentions
        clauses = [each for each in split(self._bind(self._terms(text))) if each.terms]
        assign_attitudes(clauses)
        rank_priorities(clauses)
        return [with_strength(each, clauses) for each in mentions]

    def spans(self, text: str) -> tuple[list[Span], list[Span]]:
        """Where the text has words that name a feature, and words that could mean anything."""
        terms, _ = self._scan(text)
        naming = [(term.start, term.end) for term in terms if term.meanings]
        return naming, [(term.start, term.end) for term in terms if term.is_unknown]

    def is_foreign(self, text: str) -> bool:
        """Whether a text seems to be in a language other than English."""
        return self._scan(text)[1]

    def _read(self, query: Query) -> Reading:
        cleaned = clean(query.text)
        if cleaned.text == query.text:
            return self._read_clean(query)
        reading = self._read_clean(replace(query, text=cleaned.text))
        return reading._replace(mentions=cleaned.restore(reading.mentions))

    def _read_clean(self, query: Query) -> Reading:
        text = query.text
        terms, scan = self._terms(text), None if query.labels else self._scans.get(text)
        foreign = scan[1] if scan else self._detector.is_foreign(text, query.labels)
        if not any(term.meanings or term.role in ("amount", "group") for term in terms):
            return Reading([], foreign)
        if foreign:
            features = [term for term in self._bind(terms) if term.role == "feature"]
            clauses = [Clause({"stop"}, [term], [term]) for term in features]
            stance_of = partial(_named_only, plain(text))
            return Reading(mentions_of(clauses, text, self._schema, stance_of), foreign=True)
        if refers := bool(query.labels) or may_refer(text):
            named = query if query.options else Query(text, _ANY_OPTIONS, query.chosen)
            terms = mark_options(terms, references(named, self._schema.name), bool(query.options))
        clauses = split(self._bind(terms))
        if refers:
            assign_options(clauses)
        assign_attitudes(clauses)
        if refers:
            reverse_rejected(clauses)
        concede(clauses)
        rank_priorities(clauses)
        directions = Directions(query, clauses)
        mentions = mentions_of(clauses, text, self._schema, directions.stance)
        if may_be_guessed(mentions, text):
            mentions = without_guesses(mentions, clauses, text)
        return Reading(mentions, False, refers or directions.used_choice)

    def _scan(self, text: str) -> tuple[list[Term], bool]:
        """A text's terms and whether it is foreign, kept for a parser that will ask again."""
        if not (scan := self._scans.get(text)):
            if self._characters > _REMEMBERED_CHARACTERS:
                self._scans, self._characters = {}, 0
            self._characters += len(text)
            scan = self._scans[text] = self._vocabulary.scan(text), self._detector.is_foreign(text)
        return scan

    def _terms(self, text: str) -> list[Term]:
        """Terms that the caller may change. It keeps nothing, as most texts are read only once."""
        scan = self._scans.get(text)
        return [term.copy() for term in scan[0]] if scan else self._vocabulary.scan(text)

    def _bind(self, terms: list[Term]) -> list[Term]:
        return bind(terms, self._vocabulary.numbers)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._schema)

    @cached_property
    def _detector(self) -> LanguageDetector:
        names = [value for feature in self._schema.features for value in feature.values]
        names += [member for members in self._schema.exclusive.values() for member in members]
        words = {word for name in names for word in name_words(name)}
        return LanguageDetector(words, self._vocabulary.knows)


def _named_only(plain_text: str, term: Term, _clause: int) -> Stance | None:
    """In another language a feature is only named, and a word that needed correcting is not it."""
    return "matters" if term.word in plain_text else None
