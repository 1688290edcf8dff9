"""What a client library's error means for the run: try again, fail the row, or stop."""

import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

import openai

from pragpref.core.errors import RunStopped
from pragpref.parsing.llm.errors import (
    ProviderFailed,
    RowFailed,
    TryAgain,
    Unreachable,
    Unsupported,
)
from pragpref.parsing.llm.settings import LlmSettings

MAX_RETRY_AFTER_SECONDS = 900
_SHOWN_CHARACTERS = 300

_KEY_ADVICE = "Check the provider's key variable, such as OPENAI_API_KEY, and what it may access."
_MODEL_ADVICE = "Check --model, and that --base-url ends where the API starts, often in /v1."
_CREDIT_ADVICE = "Add credit to the account, then run the same command again."
_ADVICE_BY_STATUS = {
    401: _KEY_ADVICE,
    402: _CREDIT_ADVICE,
    403: _KEY_ADVICE,
    404: _MODEL_ADVICE,
    405: _MODEL_ADVICE,
}
# Providers disagree on the status of these errors (OpenAI's for no credit is 429), so words decide.
_ADVICE_BY_WORDS = {
    r"insufficient_quota|credit balance|billing_(error|hard_limit)": _CREDIT_ADVICE,
    r"(invalid|incorrect|missing)[^.]{0,30}api.?key|api.?key (not valid|client option)"
    r"|missing credentials": _KEY_ADVICE,
    r"model_not_found|(invalid|unknown) model|model\W+\S+\W+(not found|does not exist)"
    r"|provider not provided": _MODEL_ADVICE,
    r"reasoning.effort|output_config.effort": "Try another --reasoning-effort, or leave it out.",
    r"response_format|output_config|tool_choice|\btemperature\b|unsupported.?(param|value)": (
        "Try another --reply-mode, or leave out --temperature."
    ),
}
_ABOUT_THIS_TEXT = re.compile(
    r"context.?(length|window|size)|content.?(policy|filter)|flagged", re.I
)
_REJECTED = r"(unsupported|not supported|unrecognized|unknown|unexpected|not permitted|extra)"
_LIMIT = r"max_(completion_)?tokens"
_NO_SUCH_LIMIT = re.compile(rf"{_REJECTED}.{{0,60}}{_LIMIT}|{_LIMIT}.{{0,60}}{_REJECTED}", re.I)
_NO_JSON_SCHEMA = re.compile(r"json_schema|response_format\W+type", re.I)  # DeepSeek rejects one.
_NO_CACHE_MARK = re.compile(r"prompt_cache_(breakpoint|options)|cache_control")
_RETRY_DELAY = re.compile(r"retryDelay\W+(\d+(?:\.\d+)?)s")  # Gemini has no header for it.
_NO_CONNECTION = re.compile(
    r"Connect(Error|Timeout)|ClientConnector|UnsupportedProtocol|InvalidURL"
)
_SECRET_VARIABLE = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")


def classify(error: Exception, settings: LlmSettings, text: str = "") -> RowFailed | RunStopped:
    """What an error from a request means, with no key in its message."""
    if isinstance(error, RowFailed | RunStopped):
        return error
    chain = list(_causes(error))
    if any(_NO_CONNECTION.search(type(link).__name__) for link in chain):
        return Unreachable(redact(f"cannot connect to {settings.endpoint or 'the provider'}"))
    if any(isinstance(link, TimeoutError | openai.APITimeoutError) for link in chain):
        return TryAgain(f"timed out: no reply in {settings.timeout:g} s", status=None)
    status = getattr(error, "status_code", None)
    cause = _cause(status, _message(chain))
    if status == 403 and any("html" in _headers(e).get("content-type", "") for e in chain):
        return ProviderFailed(cause)  # A firewall took offence at this text.
    # litellm keeps only the message, so the error's code is in the client's error behind it.
    words = " ".join([str(error), *(str(getattr(link, "body", None) or "") for link in chain)])
    return _diagnose(status, cause, words, max(map(_retry_after, chain)), settings, text)


def classify_body(
    error: object, settings: LlmSettings, text: str = "", status: int | None = None
) -> RowFailed | RunStopped:
    """The same for an error that came as data: in a reply with status 200, or from a batch."""
    fields = error if isinstance(error, dict) else {"message": error}
    if str(code := fields.get("code")).isdecimal():
        status = int(str(code))
    cause = _cause(status or 500, str(fields.get("message")))
    return _diagnose(status or 500, cause, str(error), 0.0, settings, text)


def error_in(completion: object, settings: LlmSettings, text: str) -> RowFailed | RunStopped | None:
    """The error in a reply with status 200, which is how OpenRouter reports those of a model."""
    choices = getattr(completion, "choices", None)
    choice = choices[0] if isinstance(choices, list) and choices else None
    # litellm moves what it doesn't know among the provider's own fields.
    extras = getattr(choice, "provider_specific_fields", None) or {}
    error = getattr(completion, "error", None) or getattr(choice, "error", extras.get("error"))
    endings = getattr(choice, "finish_reason", None), extras.get("native_finish_reason")
    if error or "error" in endings:
        return classify_body(error or "the reply ended in an error", settings, text)
    return None


def _diagnose(
    status: int | None, cause: str, words: str, wait: float, settings: LlmSettings, text: str
) -> RowFailed | RunStopped:
    # An error may quote the text, and what the text says must not stop the run.
    words = words.replace(text, "") if " " in text else words
    if status != 429 and _ABOUT_THIS_TEXT.search(words):
        return ProviderFailed(cause)
    unusable = f"{settings.model} cannot be used: {cause}."
    if status in (400, 422) and _NO_CACHE_MARK.search(words):
        return Unsupported(f"{unusable} {_MODEL_ADVICE}", "cache mark")
    if status in (400, 422) and _NO_SUCH_LIMIT.search(words):
        return Unsupported(f"{unusable} Check --max-tokens and --model.", "token limit")
    if status in (400, 422) and _NO_JSON_SCHEMA.search(words):
        return Unsupported(f"{unusable} Try another --reply-mode.", "schema")
    if advice := _advice(status, words):
        return RunStopped(f"{unusable} {advice}")
    if status and status < 500 and status not in (408, 409, 425, 429):
        return ProviderFailed(cause)
    if delay := _RETRY_DELAY.search(words):
        wait = max(wait, float(delay[1]))
    if wait > MAX_RETRY_AFTER_SECONDS:
        return RunStopped(
            f"the provider asks us to wait {wait / 60:.0f} minutes: {cause}. "
            "Run the same command again after that."
        )
    cause += "; wait, or set --requests-per-minute" if status == 429 else "; try again later"
    return TryAgain(cause, status, wait)


def redact(message: str) -> str:
    """A provider's words on one short line, without the secrets that they may echo."""
    for name, value in os.environ.items():
        if _SECRET_VARIABLE.search(name):
            for secret in value.split():
                message = message.replace(secret, "***") if len(secret) >= 8 else message
    message = re.sub(r"(?<=://)[^/\s@]+(?=@)|(?<=key=)[^&\s]+|\bsk-[\w*.-]+", "***", message)
    return " ".join(message.split())[:_SHOWN_CHARACTERS].encode(errors="replace").decode()


def _cause(status: int | None, message: str) -> str:
    if not status:
        return f"the connection to the provider failed ({redact(message)})"
    what = "is limiting requests" if status == 429 else "rejected the request"
    detail = ": ".join(filter(None, [f"HTTP {status}", redact(message)]))
    return f"the provider {'had an internal error' if status >= 500 else what} ({detail})"


def _message(chain: list[BaseException]) -> str:
    """The provider's own sentence, without what the client libraries wrap it in."""
    for body in (getattr(link, "body", None) for link in reversed(chain)):
        error = body.get("error", body) if isinstance(body, dict) else None
        if isinstance(error, dict) and error.get("message"):
            return str(error["message"])
    return re.sub(r"Error code: \d+( - )?|<[^>]+>", " ", str(chain[0]))


def _advice(status: int | None, message: str) -> str | None:
    for words, advice in _ADVICE_BY_WORDS.items():
        if re.search(words, message, re.IGNORECASE):
            return advice
    return _ADVICE_BY_STATUS.get(status or 0)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _headers(error: BaseException) -> Mapping[str, str]:
    return getattr(getattr(error, "response", None), "headers", {})


def _retry_after(error: BaseException) -> float:
    headers = _headers(error)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return 0.0
