"""Parsing with an LLM, through the cache, retries, rate limits and spending cap of `parse`."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, field_validator

from pragpref.files.resources import PROMPTS
from pragpref.maps.language.terms import parse_query
from pragpref.maps.language.tokens import tokens_of
from pragpref.maps.parser.reading import NOT_UNDERSTOOD, Reading, Unanswerable
from pragpref.maps.words.masking import Masked
from pragpref.parsing.llm.call import Llm, llm_settings
from pragpref.parsing.llm.errors import RowFailed
from pragpref.parsing.llm.migration import old_map_keys
from pragpref.parsing.llm.prompt import Prompt
from pragpref.parsing.llm.task import Task


class QueryReply(BaseModel):
    """The question's query, or null if it has none."""

    query: str | None

    @field_validator("query")
    @classmethod
    def _check(cls, query: str | None) -> str | None:
        return str(parse_query(query)) if query else None


class LlmReader:
    """`settings` are those of `pragpref.Parser`, with a backend that asks an LLM."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        checked = llm_settings(settings)
        prompt = Prompt(checked.prompt or PROMPTS / "maps.j2")
        self._llm = Llm(Task("maps", prompt, QueryReply, old_keys=old_map_keys(checked)), checked)
        self.usage, self.close = self._llm.usage, self._llm.close

    def read(self, questions: Sequence[str]) -> list[Reading | Unanswerable]:
        distinct = list(dict.fromkeys(questions))
        readings = dict(zip(distinct, map(_reading, self._llm.ask(distinct)), strict=True))
        return [readings[question] for question in questions]


def _reading(reply: QueryReply | RowFailed) -> Reading | Unanswerable:
    if isinstance(reply, RowFailed):
        return Unanswerable(f"The LLM gave no query: {reply}")
    if not reply.query:
        return Unanswerable(NOT_UNDERSTOOD)
    query = parse_query(reply.query)
    return Reading(query, Masked((), {}), tuple(tokens_of(query)))
