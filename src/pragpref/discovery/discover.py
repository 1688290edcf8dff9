"""From reasons alone to a schema, or to what a schema lacks."""

import logging
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, NamedTuple

from pragpref.core.errors import InputError
from pragpref.core.query import Query
from pragpref.core.schema import Feature, Schema, fold
from pragpref.discovery.clusters import any_of, synonym_groups
from pragpref.discovery.polarity import is_fault
from pragpref.discovery.reasons import Reasons, read_reasons
from pragpref.discovery.terms import Term, find_terms
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import SchemaSource, load_schema
from pragpref.files.tables.rows import Source
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.parser import Parser
from pragpref.parsing.registry import backend_settings
from pragpref.parsing.usage import Usage

logger = logging.getLogger(__name__)

DEFAULT_TOP = 15

_MOST_REASONS = 5_000
_MOST_WORDS = 12
_WORDS_IN_A_DESCRIPTION = 5
_QUOTES = 3
_AROUND_A_QUOTE = 50  # Characters.
# What heads learn from the votes alone, where no reason names anything.
_QUALITY = Feature(name="quality", type="number", description="how good it is", better="more")


class FoundFeature(NamedTuple):
    """A feature, how many reasons use its words, and a few of those uses."""

    feature: Feature
    reasons: int
    quotes: list[str]


@dataclass(frozen=True)
class Discovery:
    """What was found in some reasons.

    Attributes:
        schema: The features that were given or can be measured, and those that were found.
        found: The latter, most cited first.
        reasons: How many reasons were read.
        unexplained: How many of them name no feature of `schema`.
        usage: What an LLM was asked.
    """

    schema: Schema
    found: list[FoundFeature]
    reasons: int
    unexplained: int
    usage: Usage


def discover_schema(
    source: Source,
    schema: SchemaSource | None = None,
    *,
    reading: ReadOptions | None = None,
    top: int = DEFAULT_TOP,
    **settings: Any,
) -> Discovery:
    """Find the features that people's reasons cite.

    Args:
        source: Texts, or choices with reasons.
        schema: Features that are known already. Only what they leave out is looked for.
        reading: How to read the source, where the defaults don't fit.
        top: The most features to find.
        **settings: As for `Parser`. With an LLM backend, the LLM names the features.

    Returns:
        The schema, and the evidence for each new feature.

    Raises:
        InputError: The source can't be read, or its reasons name nothing.
        RunStopped: The encoder can't be loaded, or the LLM gives no answer.
    """
    known = None if schema is None else load_schema(schema)
    reasons = read_reasons(source, reading or ReadOptions())
    if known is None and reasons.own_features:
        known = Schema(name="texts", features=reasons.own_features)
    reasons = reasons.sample(_MOST_REASONS)
    checked, usage = backend_settings(settings), Usage()
    terms, noun = find_terms(reasons.texts, reasons.topics)
    cited = [False] * len(reasons.texts)
    if known:
        terms, cited = unknown_terms(terms, known), _name_features(reasons.texts, known)
    if isinstance(checked, LlmSettings) and reasons.texts:
        from pragpref.discovery.llm import proposed_features

        features = proposed_features(
            reasons.texts, terms, known.names if known else (), top, checked, usage
        )
    else:
        recurring = [term for term in terms if len(term.reasons) > 1]
        features = [feature_of(group, reasons) for group in grouped(recurring, reasons.texts)[:top]]
    new = {f.name: f for f in reversed(features) if not (known and known.find(f.name))}
    uses = {name: _uses(feature, reasons.texts) for name, feature in reversed(new.items())}
    ranked = sorted(filter(uses.get, uses), key=lambda name: -len(uses[name]))[:top]
    quoted: set[str] = set()
    found = [
        FoundFeature(new[name], len(uses[name]), _quotes(uses[name].values(), quoted))
        for name in ranked
    ]
    explained = {at for at, flag in enumerate(cited) if flag}.union(*map(uses.get, ranked))  # type: ignore[arg-type]
    return Discovery(
        _schema_with(found, known, reasons, given=schema is not None, noun=noun),
        found,
        len(cited),
        len(cited) - len(explained),
        usage,
    )


def _schema_with(
    found: list[FoundFeature],
    known: Schema | None,
    reasons: Reasons,
    *,
    given: bool,
    noun: str | None,
) -> Schema:
    features = [each.feature for each in found]
    if known and given:
        return Schema(**known.model_dump() | {"features": [*known.features, *features]})
    if known:
        features = [*(features or [_QUALITY]), *known.features]
    if not features:
        cause = "no word recurs that could name a feature" if reasons.texts else "it has no reasons"
        raise InputError(cause, source=reasons.source)
    return Schema(
        name=f"{noun.removesuffix('s')}s" if noun else "options", features=tuple(features)
    )


def unknown_terms(terms: Sequence[Term], schema: Schema) -> list[Term]:
    """The terms that name neither a feature of the schema nor its options."""
    subject = {term.stems for term in find_terms([schema.name, *schema.exclusive])[0]}
    known = _name_features([term.text for term in terms], schema)
    return [
        term
        for term, flag in zip(terms, known, strict=True)
        if not flag and term.stems not in subject
    ]


def _name_features(texts: Sequence[str], schema: Schema) -> list[bool]:
    # The backend is used directly, since a parser would warn that most texts name nothing.
    parses = Parser(schema, "lexicon").backend.stream(map(Query, texts))
    return [bool(parse.mentions) for parse in parses]


def grouped(terms: list[Term], reasons: Sequence[str]) -> list[list[Term]]:
    """The terms in groups of synonyms, by how many reasons use each group."""
    if find_spec("onnxruntime"):
        groups = synonym_groups(terms, reasons)
    else:
        logger.warning("Synonyms are listed apart, since the extra `learned` is not installed.")
        groups = [[term] for term in terms]
    return sorted(groups, key=lambda group: -len({at for term in group for at in term.reasons}))


def feature_of(group: list[Term], reasons: Reasons) -> Feature:
    words = [term.text for term in group[:_MOST_WORDS]]
    name = next((word for word in words if " of the " not in word), words[0])
    description, better = ", ".join(words[:_WORDS_IN_A_DESCRIPTION]), None
    if reasons.own_features:  # A text's rating needs to know which way is up.
        queries = (
            Query(reasons.texts[at], (), reasons.chosen[at]) for at in sorted(group[0].reasons)
        )
        better = "less" if is_fault(group[0].forms, queries) else "more"
        description = (
            f"how {'much it has of' if better == 'less' else 'well it does on'}: {description}"
        )
    return Feature.model_validate(
        {
            "name": fold(name),
            "type": "number",
            "description": description,
            "synonyms": [
                form for term in group[:_MOST_WORDS] for form in _spellings(term) if form != name
            ],
            "better": better,
        }
    )


def _spellings(term: Term) -> list[str]:
    """Its commonest forms, since a stem also joins words that the parsers keep apart."""
    return [form for form, count in term.forms.most_common(3) if count > 1 or form == term.text]


def _uses(feature: Feature, reasons: Sequence[str]) -> dict[int, re.Match[str]]:
    pattern = re.compile(any_of([feature.label, *feature.synonyms]), re.IGNORECASE)
    return {at: use for at, reason in enumerate(reasons) if (use := pattern.search(reason))}


def _quotes(uses: Collection[re.Match[str]], quoted: set[str]) -> list[str]:
    """The words around a few uses, each of another word where there are that many.

    Reasons that are `quoted` already are a last resort. Those that this takes are added to them.
    """
    fresh = {use.string: use for use in uses if use.string not in quoted}
    by_word: dict[str, list[re.Match[str]]] = {}
    for use in fresh.values() or list(uses)[:1]:
        by_word.setdefault(use[0].lower(), []).append(use)
    commonest = sorted(by_word.values(), key=len, reverse=True)
    quotes = []
    for use in [*(own[0] for own in commonest), *commonest[0][1:]][:_QUOTES]:
        start, end = max(use.start() - _AROUND_A_QUOTE, 0), use.end() + _AROUND_A_QUOTE
        words = use.string[start:end].split()
        quoted.add(use.string)
        if start:
            words[0] = "…"
        if end < len(use.string):
            words[-1] = "…"
        quotes.append(" ".join(words))
    return quotes
