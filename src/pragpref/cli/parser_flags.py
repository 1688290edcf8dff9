"""The parser flags, the parser that they describe, and the summary of what it did."""

import logging
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import Field, SecretStr, create_model
from pydantic.fields import FieldInfo
from pydantic_settings import BaseSettings, SettingsConfigDict

from pragpref.cli.flags import FlagGroup
from pragpref.core.errors import counted
from pragpref.core.schema import Schema
from pragpref.feedback.log import FeedbackLog
from pragpref.parsing.parser import Parser
from pragpref.parsing.registry import installed_backends
from pragpref.parsing.usage import Usage

logger = logging.getLogger(__name__)

DEFAULT_LOG = Path("pragpref-feedback.jsonl")


class _LogSetting(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PRAGPREF_", env_ignore_empty=True)

    feedback_log: Path = Field(
        DEFAULT_LOG, description="The feedback log. Its corrections override the parser."
    )


class ParserFlags(FlagGroup):
    """The settings of every installed backend. The one that is chosen checks its own."""

    title = "Parser"

    def __init__(self, **given: Any) -> None:
        log = _LogSetting(**{key: given.pop(key) for key in given.keys() & {"feedback_log"}})
        self.settings = given
        self.feedback_log = log.feedback_log
        self._named_log = bool(log.model_fields_set)

    @classmethod
    def fields(cls) -> dict[str, FieldInfo]:
        backends = installed_backends()
        versions: dict[str, list[FieldInfo]] = {}
        # The backend with the most settings first, so that its order is that of the flags.
        for kind in sorted(backends.values(), key=lambda each: -len(each.Settings.model_fields)):
            for name, field in kind.Settings.model_fields.items():
                if not field.exclude and SecretStr not in _types(field):
                    versions.setdefault(name, []).append(field)
        merged: dict[str, Any] = {name: _merged(fields) for name, fields in versions.items()}
        names = f"What reads the texts: {', '.join(backends)}."
        merged["backend"] = (str, Field("lexicon", description=names))
        return create_model("Flags", **merged).model_fields | _LogSetting.model_fields

    def open(self, schema: Schema, *, corrected: bool = True) -> Parser:
        """The parser, with the log's corrections unless `corrected` is false."""
        if corrected and self._named_log and not self.feedback_log.exists():
            logger.warning("%s does not exist yet, so no corrections apply", self.feedback_log)
        corrections = FeedbackLog(self.feedback_log).corrections(schema) if corrected else None
        return Parser(schema, corrections=corrections, **self.settings)


def _types(field: FieldInfo) -> set[Any]:
    """The types that a field allows, besides None."""
    kind = field.annotation
    optional = type(None) in get_args(kind)
    return set(get_args(kind)) - {type(None)} if optional else {kind}


def _merged(fields: list[FieldInfo]) -> tuple[Any, Any]:
    """One flag for a setting that several backends have. What has no plain type passes as text."""
    kind, *others = {each for field in fields for each in _types(field)}
    plain = not others and (kind in (bool, int, float, Path) or get_origin(kind) is Literal)
    agreed = all(field.default == fields[0].default for field in fields)
    default = fields[0].default if agreed and not fields[0].is_required() else None
    meanings = dict.fromkeys(field.description for field in fields if field.description)
    return kind if plain else str, Field(default, description=" ".join(meanings))


def usage_line(parser: Parser) -> str:
    usage = parser.usage
    if usage.requests and not usage.rows:
        return f"{parser.settings.backend}: no row is written yet; so far {spending_line(usage)}"
    parts = [counted(usage.rows, "row"), f"{usage.failures:,} failed"]
    if parser.backend.metered:
        parts += [counted(usage.cache_hits, "cache hit"), spending_line(usage)]
    return f"{parser.settings.backend}: {', '.join(parts)}"


def spending_line(usage: Usage) -> str:
    cost = (
        "cost unknown (give --input-price and --output-price)"
        if usage.cost is None
        else f"cost ${usage.cost:,.{2 if usage.cost >= 1 else 4}f}"
    )
    cached = f" ({usage.cached_tokens:,} from the provider's cache)" if usage.cached_tokens else ""
    tokens = f"{usage.input_tokens:,} tokens in{cached} and {usage.output_tokens:,} out"
    return f"{counted(usage.requests, 'request')}, {tokens}, {cost}"
