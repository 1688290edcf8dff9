"""The settings of the backends that ask a chat model."""

import os
import re
from pathlib import Path
from typing import Any, ClassVar, Literal, Self
from urllib.parse import parse_qsl, urlsplit

from pydantic import Field, model_validator

from pragpref.core.errors import InputError
from pragpref.parsing.backend import BackendSettings

ReplyMode = Literal["json-schema", "tools", "json", "text"]

# The providers whose credentials are in variables of another name, by the first word of theirs.
_OTHER_VARIABLES = {
    "BEDROCK": "AWS_",
    "SAGEMAKER": "AWS_",
    "VERTEX": "GOOGLE_",
    "GEMINI": "GOOGLE_",
    "HUGGINGFACE": "HF_",
}


class LlmSettings(BackendSettings):
    """What any chat model needs. One that is `free` needs no name and has no price."""

    free: ClassVar[bool] = False

    model: str | None = Field(None, description="The LLM's name.")
    base_url: str | None = Field(None, description="The LLM server, such as http://localhost/v1.")
    prompt: Path | None = Field(None, description="Your own Jinja prompt template.")
    reply_mode: ReplyMode = Field("json-schema", description="How the LLM is asked for JSON.")
    temperature: float | None = Field(
        None, ge=0, le=2, description="Sampling temperature. Without it, the provider's own."
    )
    max_tokens: int = Field(2048, ge=1, description="The longest reply, in tokens.")
    reasoning_effort: str | None = Field(
        None,
        pattern="^[a-z]+$",
        description="How long a reasoning model thinks, such as none, low or high.",
    )
    samples: int = Field(
        1, ge=1, le=25, description="Replies to vote over, for a confidence per feature."
    )
    reasks: int = Field(2, ge=0, le=10, description="Further tries after an invalid reply.")
    retries: int = Field(
        5, ge=0, le=20, description="Further tries after a timeout, a 429 or a server error."
    )
    max_failures: int = Field(
        20, ge=1, description="Stop when this many texts in a row are paid for and none succeeds."
    )
    timeout: float = Field(60, gt=0, description="Seconds to wait for one reply.")
    concurrency: int = Field(8, ge=1, le=512, description="Requests in flight at once.")
    requests_per_minute: float | None = Field(None, gt=0, description="A limit on requests.")
    tokens_per_minute: float | None = Field(None, gt=0, description="A limit on tokens.")
    max_cost: float | None = Field(
        None, ge=0, description="Spend at most this many dollars, retries included."
    )
    input_price: float | None = Field(
        None, ge=0, description="Dollars per million prompt tokens, in place of the list price."
    )
    cached_input_price: float | None = Field(
        None, ge=0, description="The same for prompt tokens that the provider has cached."
    )
    output_price: float | None = Field(
        None, ge=0, description="Dollars per million reply tokens, in place of the list price."
    )
    cache_only: bool = Field(
        False, description="Replay cached answers with no network or key; other texts fail."
    )
    old_answers: bool = Field(
        True, description="Reuse the answers that an earlier release's prompt got."
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.model or self.free):
            raise ValueError(f"the {self.backend} backend needs --model")
        if self.base_url and not self.base_url.startswith(("http://", "https://")):
            raise ValueError("--base-url must start with http:// or https://")
        return self

    @property
    def provider(self) -> str:
        """Whose variables name the key and the server."""
        return "openai"

    @property
    def endpoint(self) -> str | None:
        """The server that was asked for, by flag or by the provider's own variable."""
        url = self.base_url or next(filter(None, map(os.environ.get, self._servers())), None)
        return url and url.rstrip("/")

    def address(self) -> tuple[str | None, dict[str, str]]:
        """The endpoint and its query apart, since the clients add their paths to its very end."""
        url, _, query = (self.endpoint or "").partition("?")
        return url or None, dict(parse_qsl(query, keep_blank_values=True))

    @property
    def batch_api(self) -> tuple[str, str] | None:
        """Whose batch API serves the model, and the model's name there."""
        return None

    def variables(self) -> dict[str, str | None]:
        """The provider's own. One that names a server is None if unset, as it is in the keys."""
        word = re.split("[_-]", self.provider.upper())[0]
        starts = word, _OTHER_VARIABLES.get(word, word)
        own = {name: os.environ[name] for name in os.environ if name.startswith(starts)}
        return dict.fromkeys(self._servers()) | own

    def _servers(self) -> list[str]:
        """The variables that may name the provider's server."""
        if self.provider.startswith("ollama"):
            return ["OLLAMA_API_BASE"]
        name = self.provider.upper().removesuffix("_CHAT")
        return [f"{name}_BASE_URL", f"{name}_API_BASE"]

    def portable(self) -> dict[str, Any]:
        values, url = super().portable(), urlsplit(self.base_url or "")
        if url.username or url.password or url.query:
            if self.base_url != os.environ.get("PRAGPREF_BASE_URL"):
                raise InputError(
                    "--base-url may hold a key, so it cannot be sent to another process: "
                    "give it as PRAGPREF_BASE_URL instead"
                )
            del values["base_url"]
        return values


class OpenAISettings(LlmSettings):
    http_client: Any = Field(None, exclude=True, description="An `httpx.AsyncClient` to use.")

    @property
    def batch_api(self) -> tuple[str, str]:
        return "openai", str(self.model)


class LiteLLMSettings(LlmSettings):
    @property
    def provider(self) -> str:
        """The prefix of the model's name, as in `anthropic/MODEL`."""
        prefix, slash, _ = (self.model or "").partition("/")
        return prefix if slash else "openai"

    @property
    def batch_api(self) -> tuple[str, str] | None:
        name = str(self.model).removeprefix(f"{self.provider}/")
        if name == self.model and not (self.base_url or re.match(r"gpt-|o\d", name)):
            return None  # litellm takes other providers' models without a prefix too.
        return (self.provider, name) if self.provider in ("openai", "anthropic") else None


class StubSettings(LlmSettings):
    free = True

    script: Path | None = Field(None, description="Scripted replies for the stub backend.")

    @property
    def endpoint(self) -> None:
        return None

    def variables(self) -> dict[str, str | None]:
        return {}
