"""A scripted stand-in for an LLM. It uses no network, and its parses say `"backend": "stub"`."""

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from pragpref.core.errors import InputError, RunStopped, explain
from pragpref.core.parse import Mention
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.files.tables.rows import read_rows
from pragpref.parsing.lexicon import Lexicon
from pragpref.parsing.llm.chat import TryAgain

if TYPE_CHECKING:
    from openai.types.chat import ChatCompletion


class Fault(BaseModel):
    fault: Literal["rate-limit", "server-error", "timeout", "refusal", "truncation", "wrong-key"]
    retry_after: float = Field(0, ge=0, le=60)


class ScriptLine(BaseModel):
    text: str
    replies: list[str | Fault] = Field(min_length=1)


class StubModel:
    """Gives a text's scripted replies in turn, the last one repeating, or else the lexicon's."""

    def __init__(self, schema: Schema, script: Path | None) -> None:
        self._lexicon = Lexicon(schema)
        self._script: dict[str, list[str | Fault]] = {}
        self._turns: Counter[str] = Counter()
        for row in read_rows(script) if script else ():
            try:
                line = ScriptLine.model_validate(row.values)
            except ValidationError as error:
                raise InputError(explain(error), source=script, row=row.number) from None
            self._script[line.text] = line.replies

    def replies(self, query: Query) -> list[str | Fault]:
        return self._script.get(query.text) or _reply_of(self._lexicon.read_query(query))

    def old_replies(self, text: str) -> list[str | Fault]:
        """What version 0.1 replied, which its cache keys hold."""
        return self._script.get(text) or _reply_of(self._lexicon.mentions(text))

    async def send(self, request: dict[str, Any], query: Query) -> "ChatCompletion":
        text, replies = query.text, self.replies(query)
        reply = replies[min(self._turns[text], len(replies) - 1)]
        if text in self._script:
            self._turns[text] += 1
        if isinstance(reply, str):
            call = {"name": "reply", "arguments": reply}
            calls = [{"id": "stub", "type": "function", "function": call}]
            return _completion(content=reply, tool_calls=calls if "tools" in request else None)
        if reply.fault == "refusal":
            return _completion(refusal="a scripted refusal")
        if reply.fault == "truncation":
            return _completion("length", content='{"mentions": [')
        cause = f"a scripted fault: {reply.fault}"
        if reply.fault == "wrong-key":
            raise RunStopped(cause)
        raise TryAgain(cause, retry_after=reply.retry_after, answered=reply.fault != "timeout")

    async def close(self) -> None:
        pass


def _reply_of(mentions: list[Mention]) -> list[str | Fault]:
    return [json.dumps({"mentions": [each.model_dump(exclude_none=True) for each in mentions]})]


def _completion(finish_reason: str = "stop", **message: Any) -> "ChatCompletion":
    # Imported late, so that a cached run never waits for openai's import.
    from openai.types.chat import ChatCompletion

    choice = {"finish_reason": finish_reason, "message": {"role": "assistant", **message}}
    return ChatCompletion.construct(choices=[choice])
