"""The one protocol that every backend follows, built in or not."""

import asyncio
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from pragpref.core.errors import InputError, PragprefError, RunStopped
from pragpref.core.parse import Mention, Parse
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.parsing.usage import Usage

if TYPE_CHECKING:
    from pragpref.parsing.encoder import Encoder


class BackendSettings(BaseSettings):
    """The settings that every backend has. Subclass it to add a backend's own.

    Each field is an argument of `Parser`, a flag, and the variable `PRAGPREF_<NAME>`. A `SecretStr`
    is never a flag and is never pickled, and neither is a field marked `exclude`.
    """

    model_config = SettingsConfigDict(
        env_prefix="PRAGPREF_", env_ignore_empty=True, frozen=True, allow_inf_nan=False
    )

    backend: str = Field("lexicon", description="What reads the texts.")
    context: bool = Field(
        True, description='Show the parser the options and the choice, to resolve "the other one".'
    )
    cache_dir: Path | None = Field(None, description="Where LLM answers are kept.")

    def portable(self) -> dict[str, Any]:
        """The values that rebuild these settings in another process, with no secret."""
        values = self.model_dump(exclude_unset=True) | {"backend": self.backend}
        return {name: each for name, each in values.items() if not isinstance(each, SecretStr)}

    def paths(self) -> dict[str, Path]:
        """The settings that name a file or folder to read, which Ray's workers get a copy of."""
        return {name: each for name, each in self if isinstance(each, Path) and name != "cache_dir"}

    def variables(self) -> dict[str, str | None]:
        """The environment variables that Ray's workers are to have as this process has them."""
        return {}


class Backend:
    """Reads queries about one schema. Subclass it, and write `read`; the rest is optional.

    Register the class under the entry point group `pragpref.backends`. Threads may share an
    instance. `--help` imports every backend's module, so import heavy libraries in `__init__`.

    Attributes:
        Settings: The class of `settings`.
        metered: Whether it makes requests that cost money, which it then counts in `usage`.
        batch_size: The most queries that `read` is given at once.
        reads_whole_quotes: Whether it understands every word that it quotes, for `find_gaps`.
        encoder: The sentence encoder behind `Parser.embed`, if the backend has one.
    """

    Settings: ClassVar[type[BackendSettings]] = BackendSettings
    metered: ClassVar[bool] = False
    batch_size: ClassVar[int] = 256
    reads_whole_quotes: ClassVar[bool] = True
    encoder: "Encoder | None" = None

    def __init__(self, schema: Schema, settings: Any) -> None:
        self.schema = schema
        self.settings = settings
        self.usage = Usage()

    def read(self, queries: Sequence[Query]) -> list[Parse]:
        """Parse a batch.

        Args:
            queries: Each has a text that is valid, within the limits and not blank.

        Returns:
            One parse per query, in order, made with `answer` or `failure`.

        Raises:
            RunStopped: No query can be parsed, as with a wrong key.
        """
        raise NotImplementedError

    def answer(
        self, mentions: Iterable[Mention], confidence: dict[str, float] | None = None
    ) -> Parse:
        """A parse with these mentions, or a failed one if they don't fit the schema."""
        try:
            checked = [mention.checked(self.schema) for mention in mentions]
        except ValueError as error:
            return self.failure(str(error))
        return Parse.of(checked, self.schema, self.settings.backend, confidence)

    def failure(self, cause: str) -> Parse:
        """The parse of one query that has no answer."""
        return Parse.failure(cause, self.settings.backend)

    def stream(self, items: Iterator[Query | Parse]) -> Generator[Parse, None, None]:
        """Parse lazily, in order and in bounded memory. A `Parse` passes through as it is."""
        while batch := list(islice(items, self.batch_size)):
            keys = [item.key if isinstance(item, Query) else None for item in batch]
            distinct = {k: q for k, q in zip(keys, batch, strict=True) if isinstance(q, Query)}
            parses = dict(zip(distinct, self._read_all(list(distinct.values())), strict=True))
            for key, item in zip(keys, batch, strict=True):
                yield item if isinstance(item, Parse) else parses[key]

    async def aread(self, items: Sequence[Query | Parse]) -> list[Parse]:
        """As `stream`, without holding up the event loop."""
        return await asyncio.to_thread(lambda: list(self.stream(iter(items))))

    def estimate(self, queries: Iterable[Query]) -> Usage:
        """The requests, tokens and cost that these would take. It makes no request."""
        return Usage()

    def notes(self) -> list[str]:
        """Warnings about what it has read so far, each given once."""
        return []

    def caveat(self, text: str) -> str | None:
        """Why its parse of this one text can't be relied on, if it knows of a cause."""
        return None

    def sample(self, queries: Sequence[Query]) -> list[Parse]:
        """Parses drawn at random, with each decision's probability as its `confidence`."""
        raise InputError(
            f"the {self.settings.backend} backend has no probabilities to draw from; "
            "--sample needs --backend learned"
        )

    def was_trained_on(self, text: str) -> bool:
        """Whether a score on this text would be in-sample."""
        return False

    def close(self) -> None:
        """Release its connections, for good."""

    def _read_all(self, queries: list[Query]) -> list[Parse]:
        name = self.settings.backend
        try:
            parses = list(self.read(queries)) if queries else []
        except PragprefError:
            raise
        except Exception as error:  # A plug-in can raise anything.
            raise RunStopped(f"the {name} backend failed: {error!r}") from error
        if len(parses) != len(queries) or not all(isinstance(each, Parse) for each in parses):
            raise RunStopped(f"the {name} backend must give one Parse for each query")
        return parses
