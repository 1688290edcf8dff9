"""The `openai`, `litellm` and `stub` backends. Their settings decide which client is used."""

from pragpref.parsing.llm.backend import LlmBackend
from pragpref.parsing.llm.settings import LiteLLMSettings, OpenAISettings, StubSettings


class OpenAIBackend(LlmBackend):
    """Any OpenAI-compatible server."""

    Settings = OpenAISettings


class LiteLLMBackend(LlmBackend):
    """Any provider that litellm knows."""

    Settings = LiteLLMSettings


class StubBackend(LlmBackend):
    """A scripted stand-in for an LLM, which uses no network."""

    Settings = StubSettings
