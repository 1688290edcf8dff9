"""Any OpenAI-compatible server."""

import os
from typing import Any

from openai import AsyncOpenAI, DefaultAioHttpClient
from openai.types.chat import ChatCompletion
from pydantic_core import to_json

from pragpref.core.errors import RunStopped
from pragpref.core.query import Query
from pragpref.parsing.llm.settings import LlmSettings, OpenAISettings


def api_key(settings: LlmSettings) -> str:
    """The key, or a stand-in for a server of one's own. Raises RunStopped if it has neither."""
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    if not key and not settings.endpoint:
        raise RunStopped("set OPENAI_API_KEY, or give --base-url for a server of your own")
    return key or "none"


class OpenAIModel:
    def __init__(self, settings: OpenAISettings) -> None:
        self._client = AsyncOpenAI(
            api_key=api_key(settings),
            base_url=settings.endpoint,
            timeout=settings.timeout,
            max_retries=0,
            http_client=settings.http_client or DefaultAioHttpClient(),
        )
        self._fixed = {"model": settings.model}

    async def send(self, request: dict[str, Any], query: Query) -> ChatCompletion:
        # `chat.completions.create` would spend more time on re-checking the request than on I/O.
        body = to_json(self._fixed | request)
        return await self._client.post("/chat/completions", content=body, cast_to=ChatCompletion)

    async def close(self) -> None:
        await self._client.close()
