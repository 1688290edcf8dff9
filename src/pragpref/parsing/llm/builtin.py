"""The `openai`, `litellm` and `stub` backends."""

from pragpref.core.schema import Schema
from pragpref.parsing.llm.backend import LlmBackend
from pragpref.parsing.llm.chat import ChatModel, Provider
from pragpref.parsing.llm.providers.stub import StubModel
from pragpref.parsing.llm.settings import LiteLLMSettings, OpenAISettings, StubSettings


class OpenAIBackend(LlmBackend):
    """Any OpenAI-compatible server."""

    Settings = OpenAISettings

    def __init__(self, schema: Schema, settings: OpenAISettings) -> None:
        def connect() -> ChatModel:
            from pragpref.parsing.llm.providers.openai import OpenAIModel

            return OpenAIModel(settings)

        super().__init__(schema, settings, Provider(connect))


class LiteLLMBackend(LlmBackend):
    """Any provider that litellm knows."""

    Settings = LiteLLMSettings

    def __init__(self, schema: Schema, settings: LiteLLMSettings) -> None:
        def connect() -> ChatModel:
            from pragpref.parsing.llm.providers.litellm import LiteLLMModel

            return LiteLLMModel(settings)

        super().__init__(schema, settings, Provider(connect))


class StubBackend(LlmBackend):
    """A scripted stand-in for an LLM, which uses no network."""

    Settings = StubSettings

    def __init__(self, schema: Schema, settings: StubSettings) -> None:
        stub = StubModel(schema, settings.script)
        provider = Provider(
            connect=lambda: stub,
            variant=lambda query: repr(stub.replies(query)),
            old_variant=lambda text: repr(stub.old_replies(text)),
            knows_words=bool(settings.script),
        )
        super().__init__(schema, settings, provider)
