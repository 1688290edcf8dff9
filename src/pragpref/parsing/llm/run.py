"""What the texts of one call to the parser share."""

from dataclasses import dataclass, field

from pragpref.core.errors import RunStopped


@dataclass
class Run:
    """A stop ends one run only, so a service's next call tries the provider again."""

    stopped: RunStopped | None = None
    # By cache key. A failure is never cached, yet a text that repeats must not be paid for again.
    failures: dict[str, str] = field(default_factory=dict)

    def check(self) -> None:
        if self.stopped:
            raise RunStopped(str(self.stopped))
