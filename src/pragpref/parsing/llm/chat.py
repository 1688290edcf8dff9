"""What sends one request to a chat model, and the ways in which a request fails."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Protocol

from pragpref.core.errors import RunStopped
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


class BadReply(RowFailed):
    """A reply was paid for and is of no use. `advice` is for when all replies are like it."""

    def __init__(self, cause: str, advice: str = "Try another --reply-mode or --model") -> None:
        super().__init__(cause)
        self.advice = advice

    def stop(self, rows: int) -> RunStopped:
        return RunStopped(
            f"{rows:,} texts in a row were paid for and got no answer, the last because {self}. "
            f"{self.advice}, or raise --max-failures if those texts are to blame."
        )


class InvalidReply(BadReply):
    """A reply that asking again may mend, with the messages that tell the model what was wrong."""

    def __init__(self, cause: str, follow_ups: Sequence[dict[str, Any]] = ()) -> None:
        super().__init__(cause)
        self.follow_ups = follow_ups

    def after(self, tries: int) -> BadReply:
        return BadReply(f"no valid reply in {tries} tries: {self}")


class ProviderFailed(RowFailed):
    """The provider rejected one request. Many of these in a row may mean that it rejects all."""


class TryAgain(ProviderFailed):
    """A fault that may pass. `answered` is false when no reply came, so the bill is unknown.

    `throttled` is true for a 429, after which the request has surely not been carried out.
    """

    def __init__(
        self,
        cause: str,
        *,
        retry_after: float = 0.0,
        answered: bool = True,
        throttled: bool = False,
    ) -> None:
        super().__init__(cause)
        self.throttled = throttled
        self.retry_after = retry_after
        self.answered = answered


class Unreachable(TryAgain):
    """No connection could be made."""

    def stop(self) -> RunStopped:
        return RunStopped(
            f"{self}. Check --base-url and that the server is up, then run the same command again."
        )


class Unsupported(RunStopped):
    """The server rejects a `part` of the request. The run stops if that has no other form."""

    def __init__(self, cause: str, part: Literal["token limit", "schema"] = "schema") -> None:
        super().__init__(cause)
        self.part = part
