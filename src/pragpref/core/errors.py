"""Errors whose message is written for the user, and is shown without a traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

Settings = TypeVar("Settings", bound=BaseModel)

_SHOWN_CHARACTERS = 60
_SHOWN_PROBLEMS = 5
_SHOWN_NAMES = 12


class PragprefError(Exception):
    """Base of every error that pragpref raises on purpose."""


class InputError(PragprefError, ValueError):
    """A file, value or setting cannot be used. The message names the place and the cause."""

    def __init__(self, cause: str, *, source: object = None, row: int | None = None) -> None:
        place = [] if source is None else [str(source)]
        if row is not None:
            place.append(f"row {row}")
        super().__init__(f"{', '.join(place)}: {cause}" if place else cause)


class RunStopped(PragprefError):
    """No further text can be parsed: a wrong key, a dead endpoint, a broken cache."""


def shown(value: object) -> str:
    """Quote a user's value for a message, cut to a readable length."""
    text = repr(value)
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[: _SHOWN_CHARACTERS - 1]}…"


def listed(names: Iterable[str]) -> str:
    """Quote names for a message, cut to a readable number."""
    first = [shown(name) for name in islice(names, _SHOWN_NAMES + 1)]
    return ", ".join(first[:_SHOWN_NAMES]) + (", …" if len(first) > _SHOWN_NAMES else "")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """`1 choice` or `5,312 choices`, for a message."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


@contextmanager
def needing_extra(what: str, extra: str) -> Iterator[None]:
    """Around an import, turn a missing library into a message that says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        cause = f"{what} needs {error.name}: run `pip install 'pragpref[{extra}]'`"
        raise PragprefError(cause) from None


def explain(error: ValueError) -> str:
    """Say on one line what failed validation, without pydantic's links and input dumps."""
    if not isinstance(error, ValidationError):
        return str(error)
    problems = []
    for problem in error.errors(include_url=False)[:_SHOWN_PROBLEMS]:
        path = ".".join(map(str, problem["loc"]))
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "too_long" and (sizes := problem["ctx"])["actual_length"]:
            cause = f"it has {sizes['actual_length']:,}; the limit is {sizes['max_length']:,}"
        problems.append(f"{path}: {cause}" if path else cause)
    return "; ".join(problems)


def checked_settings(kind: type[Settings], **values: Any) -> Settings:
    """Settings of this kind, or an InputError that names the bad one."""
    try:
        return kind(**values)
    except ValidationError as error:
        raise InputError(f"bad setting: {explain(error)}") from None
