"""Any provider that litellm knows."""

import os
from typing import Any

from openai.types.chat import ChatCompletion

from pragpref.core.query import Query
from pragpref.parsing.llm.settings import LlmSettings

# Without these it loads any `.env`, and fetches prices, headers and tokenizers from the network.
os.environ.setdefault("LITELLM_OFFLINE_MODE", "True")
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
os.environ.setdefault("LITELLM_MODE", "PRODUCTION")

import litellm

litellm.suppress_debug_info = True  # It prints to standard output, where the data goes.


class LiteLLMModel:
    def __init__(self, settings: LlmSettings) -> None:
        self._fixed: dict[str, Any] = {
            "model": settings.model,
            "api_base": settings.base_url,
            "timeout": settings.timeout,
            "num_retries": 0,
            "max_retries": 0,
        }
        if settings.base_url and settings.provider == "openai":
            # A server of one's own often has no key, and a model name that litellm cannot place.
            self._fixed["custom_llm_provider"] = "openai"
            self._fixed["api_key"] = os.environ.get("OPENAI_API_KEY", "").strip() or "none"
        if settings.reasoning_effort and settings.provider == "openai":
            # litellm would refuse it for a model that it doesn't know, such as a gateway's alias.
            self._fixed["allowed_openai_params"] = ["reasoning_effort"]

    async def send(self, request: dict[str, Any], query: Query) -> ChatCompletion:
        return await litellm.acompletion(**self._fixed, **request)

    async def close(self) -> None:
        await litellm.close_litellm_async_clients()
