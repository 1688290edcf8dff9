"""What a provider's batch API must do. Requests and replies have OpenAI's shapes for all."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple, Protocol

from openai.types.chat import ChatCompletion

from pragpref.parsing.llm.classify import classify
from pragpref.parsing.llm.settings import LlmSettings

# An upload of hundreds of megabytes needs longer than one reply does.
TRANSFER_SECONDS = 900


class BatchState(NamedTuple):
    """How far a batch is. `error` is set if the provider rejected it whole."""

    status: str
    done: int = 0
    ended: bool = False
    cancelled: bool = False
    error: dict[str, Any] | None = None

    @property
    def queue_was_full(self) -> bool:
        """Whether it was rejected because the account had too many tokens enqueued."""
        return (self.error or {}).get("code") == "token_limit_exceeded"


class Result(NamedTuple):
    """One request's reply, or else its error. A request that expired may have no result."""

    key: str
    completion: ChatCompletion | None = None
    error: object = None
    status: int | None = None


class BatchClient(Protocol):
    """One provider's batch API. Each call is made once, and raises the client library's own errors.

    Attributes:
        max_requests: The most that a batch holds.
        max_bytes: The most that its lines may add up to.
        finds_surely: Whether `find` can tell our batch from another of the same size.
    """

    max_requests: int
    max_bytes: int
    finds_surely: bool
    api_key: str

    def line(self, key: str, body: dict[str, Any]) -> bytes:
        """One request of a batch."""

    def prepare(self, lines: IO[bytes]) -> str:
        """Do what is free and precedes `create`, and return a marker to `find` the batch by."""

    def create(self, lines: IO[bytes], marker: str) -> str:
        """Submit the batch, and return its id."""

    def find(self, marker: str, requests: int) -> list[str]:
        """The batches that a `create` whose reply was lost may have made, the oldest first."""

    def state(self, batch: str) -> BatchState | None:
        """None if the provider shows no such batch to this key."""

    def results(self, batch: str) -> Iterator[Result]:
        """Those of a batch that has ended, in any order."""

    def cancel(self, batch: str) -> None: ...

    def delete(self, batch: str | None, marker: str) -> None:
        """Delete the requests and results that the provider keeps. What is gone is no error."""

    def close(self) -> None: ...


@contextmanager
def provider_errors(settings: LlmSettings) -> Iterator[None]:
    """Raise a client's errors as ours, with no key in them."""
    try:
        yield
    except Exception as error:
        raise classify(error, settings) from None
