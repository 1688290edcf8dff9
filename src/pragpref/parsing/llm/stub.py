"""A scripted stand-in for an LLM. It uses no network, and its parses say `"backend": "stub"`."""

from collections import Counter
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from pragpref.core.errors import InputError, RunStopped, explain
from pragpref.files.tables.rows import read_rows
from pragpref.parsing.llm.errors import TryAgain
from pragpref.parsing.llm.prompt import Question
from pragpref.parsing.llm.settings import StubSettings
from pragpref.parsing.llm.task import Task

if TYPE_CHECKING:
    from openai.types.chat import ChatCompletion


class Fault(BaseModel):
    fault: Literal["rate-limit", "server-error", "timeout", "refusal", "truncation", "wrong-key"]
    retry_after: float = Field(0, ge=0, le=60)


class ScriptLine(BaseModel):
    text: str
    replies: list[str | Fault] = Field(min_length=1)


class StubModel:
    """Gives a text's scripted replies in turn, the last one repeating, or else the task's own."""

    def __init__(self, task: Task[Any], settings: StubSettings) -> None:
        script = settings.script
        if not (script or task.stub_reply):
            raise InputError(f"the stub has no replies of its own for {task.name}: give a --script")
        self._unscripted = task.stub_reply or (lambda question: "{}")
        self._script: dict[str, list[str | Fault]] = {}
        self._turns: Counter[str] = Counter()
        for row in read_rows(script) if script else ():
            try:
                line = ScriptLine.model_validate(row.values)
            except ValidationError as error:
                raise InputError(explain(error), source=script, row=row.number) from None
            self._script[line.text] = line.replies

    def replies(self, question: Question) -> list[str | Fault]:
        return self._script.get(question.text) or [self._unscripted(question)]

    async def send(self, body: dict[str, Any], question: Question) -> "ChatCompletion":
        text, replies = question.text, self.replies(question)
        reply = replies[min(self._turns[text], len(replies) - 1)]
        if text in self._script:
            self._turns[text] += 1
        if isinstance(reply, str):
            call = {"name": "reply", "arguments": reply}
            calls = [{"id": "stub", "type": "function", "function": call}]
            return _completion(content=reply, tool_calls=calls if "tools" in body else None)
        if reply.fault == "refusal":
            return _completion(refusal="a scripted refusal")
        if reply.fault == "truncation":
            return _completion("length", content='{"mentions": [')
        cause = f"a scripted fault: {reply.fault}"
        if reply.fault == "wrong-key":
            raise RunStopped(cause)
        raise TryAgain(cause, None if reply.fault == "timeout" else 503, reply.retry_after)

    async def close(self) -> None:
        pass


def _completion(finish_reason: str = "stop", **message: Any) -> "ChatCompletion":
    # Imported late, so that a cached run never waits for openai's import.
    from openai.types.chat import ChatCompletion

    choice = {"finish_reason": finish_reason, "message": {"role": "assistant", **message}}
    return ChatCompletion.construct(choices=[choice])
