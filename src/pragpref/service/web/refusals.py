"""Errors as replies: a status, and a sentence that says what is wrong."""

import errno
import logging
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from pragpref.core.errors import InputError, RunStopped
from pragpref.service.errors import BadLink, Conflict, NoEntry, TooSlow, Unavailable, Unknown
from pragpref.service.web.bodies import JsonRoute

logger = logging.getLogger(__name__)

_STATUSES = {
    InputError: 422,
    BadLink: 422,
    NoEntry: 401,
    Conflict: 409,
    Unknown: 404,
    RunStopped: 502,
    Unavailable: 503,
    TooSlow: 504,
}
# By pydantic's type of error. The others keep its own words.
_WORDING = {
    "missing": "is missing",
    "extra_forbidden": "is not a field of this request",
    "greater_than": "must be more than {gt:,.15g}",
    "greater_than_equal": "must be at least {ge:,.15g}",
    "less_than_equal": "must be at most {le:,.15g}",
    "int_parsing": "must be a whole number",
    "int_from_float": "must be a whole number",
    "string_too_short": "must not be blank",
    "string_too_long": "must have at most {max_length:,} characters",
    "too_long": "must have at most {max_length:,} items",
    "value_error": "{error}",
}
_FULL_DISK_SECONDS = 60
_SHOWN_PROBLEMS = 5
_SHOWN_CHARACTERS = 1_000


def refuse_clearly(app: FastAPI) -> None:
    """Answer each of the library's errors, and a body that can't be read, with its cause."""
    app.router.route_class = JsonRoute
    for kind in (RequestValidationError, OSError, *_STATUSES):
        app.add_exception_handler(kind, _refuse)


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, OSError):  # of the feedback log, or an export's temporary file
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        cause = "the disk is full" if full else error.strerror or type(error).__name__
        error = Unavailable(f"a file cannot be used: {cause}", _FULL_DISK_SECONDS if full else None)
    headers = {"WWW-Authenticate": "Bearer"} if isinstance(error, NoEntry) else {}
    if isinstance(error, Unavailable):
        logger.error("%s", error)
        headers = {"Retry-After": str(error.retry_after)} if error.retry_after else {}
    if isinstance(error, RequestValidationError):  # FastAPI would send the whole input back
        detail = "; ".join(map(_worded, error.errors()[:_SHOWN_PROBLEMS]))
    else:
        detail = str(error)
    reply = {"detail": detail[:_SHOWN_CHARACTERS]}
    if code := getattr(error, "code", None):
        reply["code"] = code
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)
    return JSONResponse(reply, status, headers)


def _worded(problem: Mapping[str, Any]) -> str:
    """Such as "`cap` must be at least 1". The pages put a field's label in place of its name."""
    part, *path = problem["loc"]
    if wording := _WORDING.get(problem["type"]):
        cause = wording.format(**problem.get("ctx", {}))
    else:
        cause = problem["msg"].replace("Input should", "must").replace("String should", "must")
    if not path and problem["type"] == "value_error":
        return cause
    return f"`{'.'.join(map(str, path))}` {cause}" if path else f"the {part} {cause}"
