"""The service's refusals. Each becomes a status and a sentence."""

from pragpref.core.errors import PragprefError


class Refusal(PragprefError):
    """`code` names the cause for the participant's page, which words it in their language.

    `retry_after` is in seconds, and None if waiting won't help.
    """

    status = 422

    def __init__(
        self, cause: str, code: str | None = None, status: int = 0, retry_after: int | None = None
    ) -> None:
        super().__init__(cause)
        self.code, self.status, self.retry_after = code, status or self.status, retry_after


class Unknown(Refusal):
    status = 404  # There is no such person, batch or panel.


class Conflict(Refusal):
    status = 409  # A submission contradicts what is stored.


class Unavailable(Refusal):
    status = 503  # The storage cannot be used.
