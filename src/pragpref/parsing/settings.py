"""Everything that configures a parser. The CLI's parser flags are made from these fields."""

import os
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

Backend = Literal["lexicon", "litellm", "openai", "stub", "learned"]
ReplyMode = Literal["json-schema", "tools", "json", "text"]


class ParserSettings(BaseSettings):
    """Parser settings. One that is not given is read from `PRAGPREF_<NAME>`."""

    model_config = SettingsConfigDict(
        env_prefix="PRAGPREF_", env_ignore_empty=True, frozen=True, allow_inf_nan=False
    )

    backend: Backend = Field("lexicon", description="What reads the texts.")
    model: str | None = Field(
        None, description="The LLM's name, or the folder of a trained `learned` parser."
    )
    base_url: str | None = Field(None, description="The LLM server, such as http://localhost/v1.")
    prompt: Path | None = Field(None, description="Your own Jinja prompt template.")
    script: Path | None = Field(None, description="Scripted replies for the stub backend.")
    reply_mode: ReplyMode = Field("json-schema", description="How the LLM is asked for JSON.")
    temperature: float | None = Field(
        None, ge=0, le=2, description="Sampling temperature. Without it, the provider's own."
    )
    max_tokens: int = Field(2048, ge=1, description="The longest reply, in tokens.")
    samples: int = Field(
        1, ge=1, le=25, description="Replies to vote over, for a confidence per feature."
    )
    reasks: int = Field(2, ge=0, le=10, description="Further tries after an invalid reply.")
    retries: int = Field(
        5, ge=0, le=20, description="Further tries after a timeout, a 429 or a server error."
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
    output_price: float | None = Field(
        None, ge=0, description="Dollars per million reply tokens, in place of the list price."
    )
    cache_dir: Path | None = Field(None, description="Where LLM answers are kept.")
    cache_only: bool = Field(
        False, description="Replay cached answers with no network or key; other texts fail."
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.backend in ("openai", "litellm") and not self.model:
            raise ValueError(f"the {self.backend} backend needs --model")
        if self.base_url and not self.base_url.startswith(("http://", "https://")):
            raise ValueError("--base-url must start with http:// or https://")
        return self

    @property
    def uses_llm(self) -> bool:
        return self.backend in ("openai", "litellm", "stub")

    @property
    def provider(self) -> str:
        """The prefix of a litellm model's name, as in `anthropic/claude-haiku-4-5`."""
        prefix, slash, _ = (self.model or "").partition("/")
        return prefix if slash and self.backend == "litellm" else "openai"

    @property
    def endpoint(self) -> str | None:
        """The server that was asked for, by flag or by the provider's own variable."""
        if self.backend == "stub":
            return None
        variables = (f"{self.provider.upper()}_{name}" for name in ("BASE_URL", "API_BASE"))
        url = self.base_url or next(filter(None, map(os.environ.get, variables)), None)
        return url and url.rstrip("/")
