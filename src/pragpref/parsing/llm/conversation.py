"""Asking a chat model until its reply is valid. instructor shapes requests and reads replies."""

from typing import Any, Generic, TypeVar

from instructor import Mode
from instructor.core.exceptions import ResponseParsingError
from instructor.processing.response import (
    handle_reask_kwargs,
    handle_response_model,
)
from instructor.v2 import Provider, mode_registry
from openai.types.chat import ChatCompletion
from pydantic import BaseModel

from pragpref.core.errors import RunStopped, explain
from pragpref.core.query import Query
from pragpref.parsing.llm.chat import ChatModel, ProviderFailed, RowFailed
from pragpref.parsing.llm.faults import redact
from pragpref.parsing.llm.prompt import Prompt
from pragpref.parsing.llm.run import Run
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.llm.transport import Request, Transport
from pragpref.parsing.usage import Usage

_MODES = {
    "json-schema": Mode.JSON_SCHEMA,
    "tools": Mode.TOOLS,
    "json": Mode.JSON,
    "text": Mode.MD_JSON,
}
_SUSPICIOUS_FAILURES = 10
_HARMLESS = Query("No preference.")

Reply = TypeVar("Reply", bound=BaseModel)


class Conversation(Generic[Reply]):
    def __init__(
        self,
        model: ChatModel,
        prompt: Prompt,
        reply: type[Reply],
        settings: LlmSettings,
        usage: Usage,
    ) -> None:
        self.close = model.close
        self._transport = Transport(model, settings, usage)
        self._prompt = prompt
        self._settings = settings
        self._mode = _MODES[settings.reply_mode]
        self._failures_in_a_row = 0
        # Prepared once: instructor's client would inspect the reply type again for each request.
        self._read = mode_registry.get_handlers(Provider.OPENAI, self._mode).response_parser
        sampling = settings.model_dump(
            include={"temperature", "reasoning_effort"}, exclude_none=True
        )
        self._bodies = []
        for with_context in False, True:
            opening = prompt.opening(with_context)
            self._reply, body = handle_response_model(reply, self._mode, messages=opening)
            self._bodies.append(body | sampling)

    async def ask(self, query: Query, run: Run) -> Reply:
        """The validated reply. Raises RowFailed with the cause, or RunStopped."""
        body, text = self._first_body(query), query.text
        tries = self._settings.reasks + 1
        for _ in range(tries):
            completion = await self._send(Request(body, query, run))
            if not self._has_answer(completion):
                problem = "the reply was empty"
                continue
            try:
                return self._read(completion, self._reply, validation_context={"text": text})
            except (ValueError, ResponseParsingError) as error:
                problem = explain(error) if isinstance(error, ValueError) else "no JSON was given"
            body = handle_reask_kwargs(body, self._mode, completion, ValueError(problem))
        raise RowFailed(f"no valid reply in {tries} tries: {redact(problem)}")

    def _first_body(self, query: Query) -> dict[str, Any]:
        body = self._bodies[bool(query.options)]
        return body | {"messages": [*body["messages"], self._prompt.question(query)]}

    def _has_answer(self, completion: ChatCompletion) -> bool:
        """Whether the reply holds anything. Asking again would not mend a refusal or a cut."""
        choice = completion.choices[0] if completion.choices else None
        message = getattr(choice, "message", None)
        ending = getattr(choice, "finish_reason", None)
        # litellm files a refusal under the provider's own fields.
        extras = getattr(message, "provider_specific_fields", None) or {}
        refusal = getattr(message, "refusal", None) or extras.get("refusal")
        if refusal or ending == "content_filter":
            raise RowFailed(f"the model refused: {redact(str(refusal or 'content filter'))}")
        if ending == "length":
            raise RowFailed(
                f"the reply was truncated at {self._settings.max_tokens} tokens; raise --max-tokens"
            )
        return bool(getattr(message, "content", None) or getattr(message, "tool_calls", None))

    async def _send(self, request: Request) -> ChatCompletion:
        try:
            completion = await self._transport.send(request, self._settings.retries)
        except ProviderFailed:
            self._failures_in_a_row += 1
            if self._failures_in_a_row == _SUSPICIOUS_FAILURES:
                await self._check_provider(request.run)
            raise
        self._failures_in_a_row = 0
        return completion

    async def _check_provider(self, run: Run) -> None:
        """Tell a broken provider from a stretch of bad rows, which is all that a rerun has left."""
        probe = Request(self._first_body(_HARMLESS), _HARMLESS, run)
        try:
            await self._transport.send(probe, min(self._settings.retries, 2))
        except ProviderFailed as fault:
            run.stopped = RunStopped(
                f"the provider fails every request: {fault}. Check --model, --base-url, --timeout "
                "and --reply-mode, then run the same command again."
            )
            run.check()
        finally:
            self._failures_in_a_row = 0
