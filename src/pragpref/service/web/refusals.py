"""Errors as replies: a status, and a sentence that says what is wrong."""

import errno
import logging
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from pragpref.core.errors import InputError, RunStopped
from pragpref.service.errors import Refusal, Unavailable
from pragpref.service.web.bodies import JsonRoute

logger = logging.getLogger(__name__)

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
    for kind in RequestValidationError, OSError, InputError, RunStopped, Refusal:
        app.add_exception_handler(kind, refuse)


async def refuse(request: object, error: Exception) -> Response:
    refusal = _as_refusal(error)
    if isinstance(refusal, Unavailable):
        logger.error("%s", refusal)
    headers = {"WWW-Authenticate": "Bearer"} if refusal.status == 401 else {}
    headers |= {"Retry-After": str(refusal.retry_after)} if refusal.retry_after else {}
    reply = {"detail": str(refusal)[:_SHOWN_CHARACTERS]}
    reply |= {"code": refusal.code} if refusal.code else {}
    return JSONResponse(reply, refusal.status, headers)


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, RequestValidationError):  # FastAPI would send the whole input back
        return Refusal("; ".join(map(_worded, error.errors()[:_SHOWN_PROBLEMS])))
    if isinstance(error, OSError):  # of the feedback log, or an export's temporary file
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        cause = "the disk is full" if full else error.strerror or type(error).__name__
        wait = _FULL_DISK_SECONDS if full else None
        return Unavailable(f"a file cannot be used: {cause}", retry_after=wait)
    return Refusal(str(error), status=502 if isinstance(error, RunStopped) else 422)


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
