"""What sends one request to a chat model, and the ways in which a request fails."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from pragpref.core.query import Query

if TYPE_CHECKING:
    from openai.types.chat import ChatCompletion


class ChatModel(Protocol):
    """A client that makes exactly one request per `send`, and raises openai's errors."""

    async def send(self, request: dict[str, Any], query: Query) -> "ChatCompletion": ...

    async def close(self) -> None: ...


@dataclass(frozen=True)
class Provider:
    """Where a backend's replies come from.

    Attributes:
        connect: Makes the client. It is called at the first cache miss, as its import is slow.
        variant: What decides a query's reply besides the request, for the cache key.
        old_variant: The same for a text, as version 0.1 had it.
        knows_words: Whether it can answer other prompts than the parser's.
    """

    connect: Callable[[], ChatModel]
    variant: Callable[[Query], str | None] = lambda query: None
    old_variant: Callable[[str], str | None] = lambda text: None
    knows_words: bool = True


class RowFailed(Exception):
    """One text has no answer. The run goes on."""


class ProviderFailed(RowFailed):
    """The provider rejected one request. Many of these in a row may mean that it rejects all."""


class TryAgain(ProviderFailed):
    """A fault that may pass. `answered` is false when no reply came, so the bill is unknown."""

    def __init__(self, cause: str, *, retry_after: float = 0.0, answered: bool = True) -> None:
        super().__init__(cause)
        self.retry_after = retry_after
        self.answered = answered


class Unreachable(TryAgain):
    """No connection could be made."""
