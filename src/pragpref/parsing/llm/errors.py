"""The ways in which a request fails, and what the questions of one run know of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pragpref.core.errors import RunStopped

Part = Literal["token limit", "schema", "cache mark"]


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
    """An error that may pass. `status` is None when no reply came, so the bill is unknown."""

    def __init__(self, cause: str, status: int | None = 503, retry_after: float = 0.0) -> None:
        super().__init__(cause)
        self.status, self.retry_after = status, retry_after


class Unreachable(TryAgain):
    """No connection could be made."""

    def stop(self) -> RunStopped:
        return RunStopped(
            f"{self}. Check --base-url and that the server is up, then run the same command again."
        )


class Unsupported(RunStopped):
    """The server rejects a `part` of the request. The run stops if that has no other form."""

    def __init__(self, cause: str, part: Part) -> None:
        super().__init__(cause)
        self.part = part


@dataclass
class Run:
    """What the questions of one call share. A stop ends only it, so the next call tries again.

    Attributes:
        failures: By cache key. None is cached, yet a text that repeats must not be paid for again.
        answered: Whether any question has had an answer.
        bad_replies: Those that were paid for in vain since the last answer.
    """

    stopped: RunStopped | None = None
    failures: dict[str, str] = field(default_factory=dict)
    answered: bool = False
    bad_replies: list[BadReply] = field(default_factory=list)

    def stop(self, reason: RunStopped) -> RunStopped:
        """Let no further request leave. It returns `reason`, to raise."""
        self.stopped = self.stopped or reason
        return reason

    def check(self) -> None:
        if self.stopped:
            raise RunStopped(str(self.stopped))
