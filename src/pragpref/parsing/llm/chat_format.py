"""The body of a chat request, and the reading of its reply. instructor shapes and reads both."""

import logging
import re
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from instructor import Mode
from instructor.v2 import Provider, mode_registry

# Their aliases in `instructor.processing` import Anthropic's client too, which takes seconds.
from instructor.v2.core.errors import ResponseParsingError
from instructor.v2.core.response import handle_reask_kwargs, handle_response_model
from openai.types.chat import ChatCompletion
from pydantic import BaseModel

from pragpref.core.errors import explain
from pragpref.core.query import Query
from pragpref.parsing.llm.chat import BadReply, InvalidReply, Unsupported
from pragpref.parsing.llm.faults import redact
from pragpref.parsing.llm.prices import estimate_tokens
from pragpref.parsing.llm.prompt import Prompt
from pragpref.parsing.llm.settings import LlmSettings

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

Reply = TypeVar("Reply", bound=BaseModel)


class ChatFormat(Generic[Reply]):
    """Requests for replies of the type `reply`, in the dialect that the server turns out to take.

    `limit_names` are the names to try for the token limit, in order.
    """

    def __init__(
        self,
        prompt: Prompt,
        reply: type[Reply],
        settings: LlmSettings,
        limit_names: Sequence[str] = LIMIT_NAMES,
    ) -> None:
        self._prompt = prompt
        self._reply_type = reply
        self._settings = settings
        self._limit_names = list(limit_names)
        self._prepare(_MODES[settings.reply_mode])

    def request(self, query: Query, follow_ups: Sequence[dict[str, Any]] = ()) -> dict[str, Any]:
        """The body, without the model's name. `follow_ups` come from `InvalidReply`s."""
        body = self._bodies[bool(query.options)]
        messages = [*body["messages"], self._prompt.question(query), *follow_ups]
        return body | {"messages": messages, self._limit_names[0]: self._settings.max_tokens}

    def estimate(self, query: Query, follow_ups: Sequence[dict[str, Any]] = ()) -> int:
        """About how many tokens that body has."""
        varying = [self._prompt.question(query), *follow_ups]
        return self._fixed_tokens[bool(query.options)] + estimate_tokens(varying)

    def adapt(self, fault: Unsupported, sent: dict[str, Any]) -> bool:
        """Leave out what the server rejected in `sent`. False if there is nothing else to try."""
        if fault.part == "token limit":
            if self._limit_names[0] in sent and len(self._limit_names) > 1:
                del self._limit_names[0]
            return self._limit_names[0] not in sent
        if sent.get("response_format", {}).get("type") != "json_schema":
            return False
        if self._mode is Mode.JSON_SCHEMA:
            logger.warning("The server takes no JSON schema, so --reply-mode json is used.")
            self._prepare(Mode.JSON)
        return True

    def read(self, completion: ChatCompletion, text: str) -> Reply:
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
            return self._read(completion, self._reply, validation_context={"text": text})
        except (ValueError, ResponseParsingError) as error:
            problem = explain(error) if isinstance(error, ValueError) else "no JSON was given"
        reask = handle_reask_kwargs({"messages": []}, self._mode, completion, ValueError(problem))
        raise InvalidReply(redact(problem), reask["messages"])

    def _prepare(self, mode: Mode) -> None:
        # Done once: instructor's client would inspect the reply type again for each request.
        self._mode = mode
        self._read = mode_registry.get_handlers(Provider.OPENAI, mode).response_parser
        sampling = self._settings.model_dump(
            include={"temperature", "reasoning_effort"}, exclude_none=True
        )
        self._bodies = []
        for with_context in False, True:
            opening = self._prompt.opening(with_context)
            self._reply, body = handle_response_model(self._reply_type, mode, messages=opening)
            self._bodies.append(body | sampling)
        self._fixed_tokens = list(map(estimate_tokens, self._bodies))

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


def _unwrapped(content: str) -> str:
    """A reply without the reasoning and the Markdown fence that local models put around it."""
    if not content.lstrip().startswith("{") and "</think>" in content:
        content = content.partition("</think>")[2]  # A chat template may hold the opening tag.
    if not content.lstrip().startswith("{") and (fenced := _FENCED.search(content)):
        content = fenced[1]
    return content.strip()
