"""The parser flags, the parser that they describe, and the summary of what it did."""

import logging
from pathlib import Path

from pydantic import Field
from pydantic_settings import SettingsConfigDict

from pragpref.cli.console import counted
from pragpref.core.schema import Schema
from pragpref.feedback.log import FeedbackLog
from pragpref.parsing.llm.spending import Usage
from pragpref.parsing.parser import Parser
from pragpref.parsing.settings import ParserSettings

logger = logging.getLogger(__name__)


class ParserFlags(ParserSettings):
    model_config = SettingsConfigDict(title="Parser")

    feedback_log: Path = Field(
        Path("pragpref-feedback.jsonl"),
        description="The feedback log. Its corrections override the parser.",
    )

    def open(self, schema: Schema, *, corrected: bool = True) -> Parser:
        """The parser, with the log's corrections unless `corrected` is false."""
        if corrected and "feedback_log" in self.model_fields_set and not self.feedback_log.exists():
            logger.warning("%s does not exist yet, so no corrections apply", self.feedback_log)
        corrections = FeedbackLog(self.feedback_log).corrections(schema) if corrected else None
        return Parser(schema, corrections=corrections, **self.model_dump(exclude={"feedback_log"}))


def usage_line(usage: Usage, settings: ParserSettings) -> str:
    parts = [counted(usage.rows, "row"), f"{usage.failures:,} failed"]
    if settings.uses_llm:
        parts += [counted(usage.cache_hits, "cache hit"), spending_line(usage)]
    return f"{settings.backend}: {', '.join(parts)}"


def spending_line(usage: Usage) -> str:
    cost = (
        "cost unknown (give --input-price and --output-price)"
        if usage.cost is None
        else f"cost ${usage.cost:,.{2 if usage.cost >= 1 else 4}f}"
    )
    tokens = f"{usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"
    return f"{counted(usage.requests, 'request')}, {tokens}, {cost}"
