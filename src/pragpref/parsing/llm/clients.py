"""The clients. Each makes exactly one request per `send`, and raises openai's errors."""

import os
from typing import Any

from openai import AsyncOpenAI, DefaultAioHttpClient
from openai.types.chat import ChatCompletion
from pydantic import ValidationError
from pydantic_core import to_json

from pragpref.core.errors import RunStopped
from pragpref.parsing.llm.prices import import_litellm
from pragpref.parsing.llm.prompt import Question
from pragpref.parsing.llm.settings import LlmSettings


def client_options(settings: LlmSettings) -> dict[str, Any]:
    """The arguments of OpenAI's clients. Raises RunStopped with neither a key nor a server."""
    key, (url, query) = os.environ.get("OPENAI_API_KEY", "").strip(), settings.address()
    if not key and not url:
        raise RunStopped("set OPENAI_API_KEY, or give --base-url for a server of your own")
    return {"api_key": key or "none", "base_url": url, "default_query": query, "max_retries": 0}


class OpenAIModel:
    """Any OpenAI-compatible server."""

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


class LiteLLMModel:
    """Any provider that litellm knows."""

    def __init__(self, settings: LlmSettings) -> None:
        self._litellm = import_litellm()
        url, query = settings.address()
        self._fixed: dict[str, Any] = {
            "model": settings.model,
            "api_base": url if query else settings.base_url,
            "timeout": settings.timeout,
            "num_retries": 0,
            "max_retries": 0,
        }
        if settings.provider == "openai" and (settings.base_url or query):
            # A server of one's own often has no key, and a model name that litellm cannot place.
            options = client_options(settings)
            self._fixed |= {"custom_llm_provider": "openai", "api_key": options["api_key"]}
            self._fixed["client"] = AsyncOpenAI(**options) if query else None
        elif settings.provider.startswith("azure") and list(query) == ["api-version"]:
            self._fixed["api_version"] = query["api-version"]
        elif query:
            raise RunStopped(f"litellm cannot send a base URL's query to {settings.provider}")
        if settings.reasoning_effort and settings.provider == "openai":
            # litellm would refuse it for a model that it doesn't know, such as a gateway's alias.
            self._fixed["allowed_openai_params"] = ["reasoning_effort"]

    async def send(self, body: dict[str, Any], question: Question) -> ChatCompletion:
        return await self._litellm.acompletion(**self._fixed, **body)

    async def close(self) -> None:
        if client := self._fixed.get("client"):
            await client.close()
        await self._litellm.close_litellm_async_clients()
