"""Having an LLM add descriptions and synonyms to a schema, once, for the offline parsers."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from pragpref.core.schema import Feature, Schema, fold
from pragpref.files.resources import PROMPTS
from pragpref.files.schemas import SchemaSource, load_schema
from pragpref.parsing.llm.call import Llm, llm_settings
from pragpref.parsing.llm.errors import RowFailed
from pragpref.parsing.llm.prompt import Prompt
from pragpref.parsing.llm.task import Task
from pragpref.parsing.usage import Usage

_MOST_WORDS = 12
_LONGEST_PHRASE = 60


class ValueWords(BaseModel):
    value: str
    synonyms: list[str]


class FeatureWords(BaseModel):
    """The words that people use for one feature."""

    description: str
    synonyms: list[str]
    more: list[str] = []
    less: list[str] = []
    values: list[ValueWords] = []


@dataclass(frozen=True)
class Enrichment:
    """The richer schema, and by name the cause for each feature that was left as it was."""

    schema: Schema
    failures: dict[str, str]
    usage: Usage
    backend: str


def enrich_schema(schema: SchemaSource, **settings: Any) -> Enrichment:
    """Ask an LLM about each feature. What the schema already says is kept, and only added to.

    Args:
        schema: The schema to add to.
        **settings: As for `Parser`, with a `backend` that asks an LLM.

    Returns:
        The richer schema, the features that failed, and the usage.

    Raises:
        InputError: The backend asks no LLM, or a setting is bad.
        RunStopped: The provider can answer nothing.
    """
    original, checked = load_schema(schema), llm_settings(settings)
    prompt = Prompt(checked.prompt or PROMPTS / "enrich.j2", schema=original)
    with closing(Llm(Task("enrich", prompt, FeatureWords), checked)) as llm:
        replies = dict(zip(original.names, llm.ask(original.names), strict=True))
    failures = {name: str(reply) for name, reply in replies.items() if isinstance(reply, RowFailed)}
    taken = {fold(word) for feature in original.features for word in _words_of(feature)}
    features = [
        _with_words(feature, reply, taken) if isinstance(reply, FeatureWords) else feature
        for feature, reply in zip(original.features, replies.values(), strict=True)
    ]
    llm.usage.rows, llm.usage.failures = len(features), len(failures)
    richer = Schema(**original.model_dump() | {"features": features})
    return Enrichment(richer, failures, llm.usage, checked.backend)


def _words_of(feature: Feature) -> list[str]:
    words = [feature.name, *feature.values, *feature.synonyms, *feature.more, *feature.less]
    return words + [word for group in feature.value_synonyms.values() for word in group]


def _with_words(feature: Feature, reply: FeatureWords, taken: set[str]) -> Feature:
    def extended(known: Iterable[str], offered: list[str]) -> list[str]:
        """A word that meant two things would make the parser claim both, so the first use wins."""
        words = list(known)
        for word in offered[:_MOST_WORDS]:
            if 0 < len(word.strip()) <= _LONGEST_PHRASE and fold(word) not in taken:
                taken.add(fold(word))
                words.append(word)
        return words

    added: dict[str, Any] = {"description": feature.description or reply.description or None}
    if feature.type == "category":
        added["value_synonyms"] = by_value = dict[str, Any](feature.value_synonyms)
        for each in reply.values:
            if value := feature.find_value(each.value):
                by_value[value] = extended(by_value.get(value, ()), each.synonyms)
    else:
        added["more"] = extended(feature.more, reply.more)
        added["less"] = extended(feature.less, reply.less)
    added["synonyms"] = extended(feature.synonyms, reply.synonyms)
    return Feature(**feature.model_dump() | added)
