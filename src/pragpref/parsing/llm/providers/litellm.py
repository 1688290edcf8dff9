"""Any provider that litellm knows."""

from typing import Any

from openai import AsyncOpenAI
from openai.types.chat import ChatCompletion

from pragpref.core.errors import RunStopped
from pragpref.parsing.llm.prices import import_litellm
from pragpref.parsing.llm.prompt import Question
from pragpref.parsing.llm.providers.openai import client_options
from pragpref.parsing.llm.settings import LlmSettings

litellm = import_litellm()


class LiteLLMModel:
    def __init__(self, settings: LlmSettings) -> None:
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
        return await litellm.acompletion(**self._fixed, **body)

    async def close(self) -> None:
        if client := self._fixed.get("client"):
            await client.close()
        await litellm.close_litellm_async_clients()
