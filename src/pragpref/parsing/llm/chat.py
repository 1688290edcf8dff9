"""The chat backends by name. Each is imported only when it is used, as that takes seconds."""

from typing import Any

from pragpref.core.schema import Schema
from pragpref.parsing.llm.base import ChatModel
from pragpref.parsing.llm.stub import StubModel
from pragpref.parsing.settings import ParserSettings


def chat_model(schema: Schema, settings: ParserSettings, http_client: Any = None) -> ChatModel:
    if settings.backend == "openai":
        from pragpref.parsing.llm.openai import OpenAIModel

        return OpenAIModel(settings, http_client)
    if settings.backend == "litellm":
        from pragpref.parsing.llm.litellm import LiteLLMModel

        return LiteLLMModel(settings)
    return StubModel(schema, settings.script)
