"""Any OpenAI-compatible server."""

import os
from typing import Any

from openai import AsyncOpenAI, DefaultAioHttpClient
from openai.types.chat import ChatCompletion
from pydantic import ValidationError
from pydantic_core import to_json

from pragpref.core.errors import RunStopped
from pragpref.parsing.llm.prompt import Question
from pragpref.parsing.llm.settings import LlmSettings


def client_options(settings: LlmSettings) -> dict[str, Any]:
    """The arguments of OpenAI's clients. Raises RunStopped with neither a key nor a server."""
    key, (url, query) = os.environ.get("OPENAI_API_KEY", "").strip(), settings.address()
    if not key and not url:
        raise RunStopped("set OPENAI_API_KEY, or give --base-url for a server of your own")
    return {"api_key": key or "none", "base_url": url, "default_query": query, "max_retries": 0}


class OpenAIModel:
    def __init__(self, settings: LlmSettings) -> None:
        self._client = AsyncOpenAI(
            **client_options(settings),
            timeout=settings.timeout,
            http_client=getattr(settings, "http_client", None) or DefaultAioHttpClient(),
        )
        self._fixed = {"model": settings.model}
        self._url = f"{self._client.base_url}chat/completions"

    async def send(self, body: dict[str, Any], question: Question) -> ChatCompletion:
        # `chat.completions.create` would spend more time on re-checking the request than on I/O.
        reply = await self._client.post(
            self._url, content=to_json(self._fixed | body), cast_to=object
        )
        try:
            return ChatCompletion.model_validate(reply)
        except ValidationError:  # The client's own way takes a server's odd fields, but is slow.
            return ChatCompletion.construct(**reply if isinstance(reply, dict) else {})

    async def close(self) -> None:
        await self._client.close()
