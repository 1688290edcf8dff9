"""The lexicon's two readings of a text: in context, and word by word."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from pragpref.core.parse import Mention, Parse, Stance
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.parsing.lexicon.attitudes import assign_attitudes
from pragpref.parsing.lexicon.binding import bind
from pragpref.parsing.lexicon.clauses import Clause, split
from pragpref.parsing.lexicon.directions import Directions
from pragpref.parsing.lexicon.features import feature_infos
from pragpref.parsing.lexicon.language import LanguageDetector
from pragpref.parsing.lexicon.options import (
    assign_options,
    mark_options,
    reverse_rejected,
)
from pragpref.parsing.lexicon.stances import literal_stance, mentions_of
from pragpref.parsing.lexicon.terms import Term
from pragpref.parsing.lexicon.tradeoffs import concede
from pragpref.parsing.lexicon.vocabulary import Vocabulary
from pragpref.parsing.lexicon.words import name_words, plain
from pragpref.parsing.references import english_starts, references

Span = tuple[int, int]
# With no options given, every letter may name one, so that giving them never adds a mention.
_ANY_OPTIONS: list[dict[str, float]] = [{}] * 9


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

    def read_query(self, query: Query) -> list[Mention]:
        """Read what a speaker wants, in the light of the options and the choice where known.

        Args:
            query: The text and its context, which never adds a mention.

        Returns:
            The mentions in the text's order. In another language, none has a direction.
        """
        return self._read_in_context(query).mentions

    def read_queries(self, queries: Iterable[Query]) -> list[Reading]:
        """Read each query as `read_query` does. A text that needs no context is read only once."""
        known: dict[str, Reading] = {}
        readings = []
        for query in queries:
            reading = known.get(query.text) or self._read_in_context(query)
            if not reading.used_context:
                known[query.text] = reading
            readings.append(reading)
        return readings

    def _read_in_context(self, query: Query) -> Reading:
        vocabulary, text = self._vocabulary, query.text
        terms, foreign = vocabulary.scan(text), self.is_foreign(text)
        for term in terms:
            if term.meanings or term.role in ("amount", "group"):
                break
        else:
            return Reading([], foreign)
        if foreign:
            features = [term for term in bind(terms, vocabulary.numbers) if term.role == "feature"]
            clauses = [Clause({"stop"}, [term], [term]) for term in features]
            stance_of = partial(_named_only, plain(text))
            return Reading(mentions_of(clauses, text, self._schema, stance_of), foreign=True)
        starts = english_starts(text)
        named = query if query.options or not starts else Query(text, _ANY_OPTIONS, query.chosen)
        found = references(named, starts) if starts else []
        clauses = split(bind(mark_options(terms, found) if found else terms, vocabulary.numbers))
        if found:
            assign_options(clauses)
        assign_attitudes(clauses)
        if found:
            reverse_rejected(clauses)
        concede(clauses)
        directions = Directions(query, clauses)
        mentions = mentions_of(clauses, text, self._schema, directions.stance)
        return Reading(mentions, used_context=bool(starts) or directions.used_choice)

    def mentions(self, text: str) -> list[Mention]:
        """Read a text word by word, with no context and no use of `Feature.better`.

        Trained parsers and the stub's cache keys take this as input, so it must never change.

        Args:
            text: The person's words.

        Returns:
            The mentions in the text's order.
        """
        vocabulary = self._literal_vocabulary
        clauses = split(bind(vocabulary.scan(text), vocabulary.numbers))
        assign_attitudes(clauses)
        concede(clauses)
        return mentions_of(clauses, text, self._schema, literal_stance)

    def read(self, texts: Sequence[str]) -> list[Parse]:
        """The `mentions` of each text, as a parse."""
        return [Parse.of(self.mentions(text), self._schema, "lexicon") for text in texts]

    def spans(self, text: str) -> tuple[list[Span], list[Span]]:
        """Where the text has words that name a feature, and words that could mean anything."""
        terms = self._vocabulary.scan(text)
        naming = [(term.start, term.end) for term in terms if term.meanings]
        return naming, [(term.start, term.end) for term in terms if term.is_unknown]

    def is_foreign(self, text: str) -> bool:
        """Whether a text seems to be in a language other than English."""
        return self._detector.is_foreign(text)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        infos = feature_infos(self._schema, in_context=True)
        return Vocabulary(self._schema, infos, in_context=True)

    @cached_property
    def _literal_vocabulary(self) -> Vocabulary:
        return Vocabulary(self._schema, feature_infos(self._schema))

    @cached_property
    def _detector(self) -> LanguageDetector:
        features = self._schema.features
        names = [value for feature in features for value in feature.values]
        names += [member for members in self._schema.exclusive.values() for member in members]
        words = {word for name in names for word in name_words(name)}
        return LanguageDetector(words, self._vocabulary.knows)


def _named_only(plain_text: str, term: Term, _clause: Clause) -> Stance | None:
    """In another language a feature is only named, and a word that needed correcting is not it."""
    return "matters" if term.word in plain_text else None
