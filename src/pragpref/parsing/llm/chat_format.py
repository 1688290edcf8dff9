"""The body of a chat request, and the reading of its reply. instructor shapes and reads both."""

import logging
import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

from instructor import response_schema
from instructor.v2 import Mode, Provider, mode_registry
from openai.types.chat import ChatCompletion
from pydantic import BaseModel

from pragpref.core.errors import explain
from pragpref.parsing.llm.classify import redact
from pragpref.parsing.llm.errors import BadReply, InvalidReply, Unsupported
from pragpref.parsing.llm.prices import Size, cache_mark, estimate_tokens, listing
from pragpref.parsing.llm.prompt import Message, Question
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.llm.task import Task

logger = logging.getLogger(__name__)

_MODES = {
    "json-schema": Mode.JSON_SCHEMA,
    "tools": Mode.TOOLS,
    "json": Mode.JSON,
    "text": Mode.MD_JSON,
}
# OpenAI's reasoning models reject `max_tokens`. Some servers ignore the newer name in silence,
# which would lift the limit, so the name whose rejection can be seen goes first.
LIMIT_NAMES = ("max_tokens", "max_completion_tokens")
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)
# OpenAI's limits on a strict schema: on its enums' values in all, and on a long enum's characters.
_ENUM_VALUES, _LONG_ENUM, _LONG_ENUM_CHARACTERS = 1000, 250, 15_000


class ChatFormat:
    """A task's requests, in the form that the server turns out to take.

    `limit_names` are the names to try for the token limit, in order.
    """

    def __init__(
        self, task: Task[Any], settings: LlmSettings, limit_names: Sequence[str] = LIMIT_NAMES
    ) -> None:
        self._prompt, self._reply = task.prompt, response_schema(task.model)
        self._settings = settings
        self._limit_names = list(limit_names)
        self._mark = cache_mark(settings)
        self._sampling = settings.model_dump(
            include={"temperature", "reasoning_effort"}, exclude_none=True
        )
        if "temperature" in self._sampling and not self._takes("supports_sampling_params"):
            logger.warning("%s takes no --temperature, so it is left out.", settings.model)
            del self._sampling["temperature"]
        self._prepare(_MODES[settings.reply_mode])

    def request(self, question: Question, follow_ups: Sequence[Message] = ()) -> dict[str, Any]:
        """The body, without the model's name. `follow_ups` come from `InvalidReply`s."""
        body = self._bodies[bool(question.context)]
        messages = [*body["messages"], {"role": "user", "content": question.message}, *follow_ups]
        return body | {"messages": messages, self._limit_names[0]: self._settings.max_tokens}

    def size(self, question: Question, follow_ups: Sequence[Message] = ()) -> Size:
        own = f"{question.message}{follow_ups}"
        fixed = self._fixed_tokens[bool(question.context)]
        return Size(fixed + estimate_tokens(own), len(own.encode()))

    def adapt(self, error: Unsupported, sent: dict[str, Any]) -> bool:
        """Leave out what the server rejected in `sent`. False if there is nothing else to try."""
        if error.part == "token limit":
            if self._limit_names[0] in sent and len(self._limit_names) > 1:
                del self._limit_names[0]
            return self._limit_names[0] not in sent
        if error.part == "cache mark":
            self._mark = None
            self._prepare(self._mode)
            return isinstance(sent["messages"][0]["content"], list)
        if sent.get("response_format", {}).get("type") != "json_schema":
            return False
        if self._mode is Mode.JSON_SCHEMA:
            logger.warning("The server takes no JSON schema, so --reply-mode json is used.")
            self._prepare(Mode.JSON)
        return True

    def read(self, completion: ChatCompletion, text: str) -> BaseModel:
        """The validated reply about `text`.

        Raises:
            InvalidReply: Asking again may mend it.
            BadReply: It was refused or cut short, which asking again would not mend.
        """
        choice = completion.choices[0] if completion.choices else None
        message: Any = getattr(choice, "message", None)
        self._check_ending(message, getattr(choice, "finish_reason", None))
        if isinstance(content := getattr(message, "content", None), str):
            message.content = content = _unwrapped(content)
        if not (content or getattr(message, "tool_calls", None)):
            raise InvalidReply("the reply was empty")
        try:
            return self._handlers.response_parser(
                response=completion, response_model=self._reply, validation_context={"text": text}
            )
        except ValueError as error:
            problem = explain(error)
        reask = self._handlers.reask_handler({"messages": []}, completion, ValueError(problem))
        raise InvalidReply(redact(problem), reask["messages"])

    def _prepare(self, mode: Mode) -> None:
        # Done once: instructor's client would inspect the reply type again for each request.
        self._mode, self._handlers = mode, mode_registry.get_handlers(Provider.OPENAI, mode)
        self._bodies = []
        for has_context in False, True:
            opening = {"messages": self._prompt.opening(has_context)}
            _, body = self._handlers.request_handler(self._reply, opening)
            body = deepcopy(body)  # instructor may share its schemas between calls.
            _drop_oversized_enums(body)
            if "tools" in body and not self._takes("supports_forced_tool_use"):
                body["tool_choice"] = "auto"
            if self._mark:
                body |= self._mark.on_request
                for message in body["messages"][-1:]:
                    part = {"type": "text", "text": message["content"]}
                    message["content"] = [part | self._mark.on_message]
            self._bodies.append(body | self._sampling)
        self._fixed_tokens = list(map(estimate_tokens, self._bodies))

    def _takes(self, setting: str) -> bool:
        """Anthropic's newer models reject some settings, and one that is not listed is newer."""
        if self._settings.provider != "anthropic":
            return True
        listed = listing(str(self._settings.model))
        return listed.get(setting, bool(listed))

    def _check_ending(self, message: Any, ending: str | None) -> None:
        # litellm files a refusal under the provider's own fields.
        extras = getattr(message, "provider_specific_fields", None) or {}
        refusal = getattr(message, "refusal", None) or extras.get("refusal")
        if refusal or ending == "content_filter":
            cause = f"the model refused: {redact(str(refusal or 'content filter'))}"
            raise BadReply(cause, "Try another --model")
        if ending == "length":
            raise BadReply(
                f"the reply was truncated at {self._settings.max_tokens} tokens, reasoning "
                "included; raise --max-tokens, or lower --reasoning-effort",
                "Change one of those",
            )


def _drop_oversized_enums(body: dict[str, Any]) -> None:
    """Keep to a strict schema's limits. The reply's validation still checks the values."""
    room = _ENUM_VALUES
    for schema in sorted(_with_enums(body), key=lambda schema: len(schema["enum"])):
        count, names = len(schema["enum"]), "".join(map(str, schema["enum"]))
        too_long = count > _LONG_ENUM and len(names) > _LONG_ENUM_CHARACTERS
        if count > room or too_long or re.search(r'["\\\x00-\x1f]', names):
            del schema["enum"]
        else:
            room -= count


def _with_enums(part: object) -> Iterator[dict[str, Any]]:
    if isinstance(part, dict):
        if isinstance(part.get("enum"), list):
            yield part
        part = list(part.values())
    for inner in part if isinstance(part, list) else ():
        yield from _with_enums(inner)


def _unwrapped(content: str) -> str:
    """A reply without the reasoning and the Markdown fence that local models put around it."""
    if not content.lstrip().startswith("{") and "</think>" in content:
        content = content.partition("</think>")[2]  # A chat template may hold the opening tag.
    if not content.lstrip().startswith("{") and (fenced := _FENCED.search(content)):
        content = fenced[1]
    return content.strip()
