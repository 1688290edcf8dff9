"""The two kinds of backend, and the ways in which a request fails."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

from pragpref.core.parse import Parse

if TYPE_CHECKING:
    from openai.types.chat import ChatCompletion


class Reader(Protocol):
    """A backend that runs on this machine and costs nothing, so it needs no cache."""

    def read(self, texts: Sequence[str]) -> list[Parse]: ...


class ChatModel(Protocol):
    """A backend that makes exactly one request per `send`, and raises openai's errors."""

    async def send(self, request: dict[str, Any], text: str) -> "ChatCompletion": ...

    async def close(self) -> None: ...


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
