"""What configures the service. The flags of `pragpref serve` are made from these fields."""

from ipaddress import ip_address
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

MAX_BODY_BYTES = 2_000_000
MAX_BATCH_TEXTS = 1_000
MAX_BATCH_LINKS = 10_000
MAX_QUESTIONS = 500
MAX_SHOWN_OPTIONS = 8
MAX_SIMULATED_OPTIONS = 50


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class ServerSettings(BaseSettings):
    """Where a server listens, and its guards. What is not given is read from `PRAGPREF_<NAME>`."""

    model_config = SettingsConfigDict(
        title="Service", env_prefix="PRAGPREF_", env_ignore_empty=True, frozen=True
    )

    host: str = Field("127.0.0.1", description="The address to bind. Past loopback, set a token.")
    port: int = Field(8000, ge=0, le=65535, description="The port, or 0 for any free one.")
    token: str | None = Field(
        None,
        pattern=r"^[!-~]+$",
        repr=False,
        description="The operator's secret. PRAGPREF_TOKEN keeps it out of the process list.",
    )
    rate_limit: int = Field(
        60_000, ge=1, description="Requests a minute from one address, past which it gets 429."
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.token and not is_loopback(self.host):
            raise ValueError(
                f"host {self.host} is open to other machines, so it needs a token: "
                "set PRAGPREF_TOKEN or --token"
            )
        return self


class ServiceSettings(ServerSettings):
    """The settings of `pragpref serve`."""

    db: Path = Field(Path("pragpref.db"), description="The SQLite file that holds the answers.")
    options: Path | None = Field(
        None,
        description="A table of options to ask about, one a row, which the database remembers. "
        "Until one is given, options are made up.",
    )
    languages: Path | None = Field(
        None,
        description="A folder of files such as de.yaml, with words for the participant's page. "
        "The database remembers them.",
    )
    decimal: Literal["point", "comma"] | None = Field(
        None, description="The decimal mark in --options, which settles numbers such as 1,200."
    )
    option_units: Literal["data", "display"] | None = Field(
        None,
        description="Whether numbers in --options are on a feature's `range` or its "
        "`display_range`. Without it, their size decides.",
    )
