"""The service's refusals. Each becomes a status and a sentence."""

from pragpref.core.errors import PragprefError


class Conflict(PragprefError):
    """A submission contradicts what is stored."""


class Unknown(PragprefError):
    """There is no such person, batch or panel."""


class TooSlow(PragprefError):
    """The parser gave no answer in the time that the caller allowed."""


class Unavailable(PragprefError):
    """The storage cannot be used. `retry_after` is in seconds, and None if waiting won't help."""

    def __init__(self, cause: str, retry_after: int | None = None) -> None:
        super().__init__(cause)
        self.retry_after = retry_after
