"""The service's refusals. Each becomes a status and a sentence."""

from pragpref.core.errors import PragprefError


class Refusal(PragprefError):
    """`code` names the cause for the participant's page, which words it in their language."""

    def __init__(self, cause: str, code: str | None = None) -> None:
        super().__init__(cause)
        self.code = code


class Conflict(Refusal):
    """A submission contradicts what is stored."""


class NoEntry(Refusal):
    """A participant's link opens nothing."""


class BadLink(Refusal):
    """A panel's link came without the participant's id."""


class Unknown(Refusal):
    """There is no such person, batch or panel."""


class TooSlow(Refusal):
    """The parser gave no answer in the time that the caller allowed."""


class Unavailable(Refusal):
    """The storage cannot be used. `retry_after` is in seconds, and None if waiting won't help."""

    def __init__(self, cause: str, retry_after: int | None = None) -> None:
        super().__init__(cause)
        self.retry_after = retry_after
