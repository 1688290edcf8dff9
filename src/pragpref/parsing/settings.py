"""Everything that configures a parser. The CLI's parser flags are made from these fields."""

from pathlib import Path
from typing import Literal

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

Backend = Literal["lexicon", "litellm", "openai", "stub", "learned"]
ReplyMode = Literal["json-schema", "tools", "json"]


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
