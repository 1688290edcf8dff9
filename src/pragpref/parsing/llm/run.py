"""What the texts of one call to the parser share."""

from dataclasses import dataclass, field

from pragpref.core.errors import RunStopped
from pragpref.parsing.llm.chat import BadReply


@dataclass
class Run:
    """A stop ends one run only, so a service's next call tries the provider again."""

    stopped: RunStopped | None = None
    # By cache key. A failure is never cached, yet a text that repeats must not be paid for again.
    failures: dict[str, str] = field(default_factory=dict)
    # Whether any text has had an answer, and how many were paid for in vain since the last one.
    answered: bool = False
    bad_replies: int = 0
    last_bad_reply: BadReply | None = None

    def stop(self, reason: RunStopped) -> RunStopped:
        """Let no further request leave. It returns `reason`, to raise."""
        self.stopped = self.stopped or reason
        return reason

    def check(self) -> None:
        if self.stopped:
            raise RunStopped(str(self.stopped))
