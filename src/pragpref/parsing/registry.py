"""The installed backends, which register under the entry point group `pragpref.backends`."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Annotated, Any

from pydantic import TypeAdapter, ValidationError

from pragpref.core.errors import InputError, checked_settings, explain, shown
from pragpref.core.schema import Schema
from pragpref.parsing.backend import Backend, BackendSettings

logger = logging.getLogger(__name__)

GROUP = "pragpref.backends"
# Giving one of these, or a plug-in's own setting, to another backend means --backend was forgotten.
_SELECTING = ("model", "base_url", "script")


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {each.name: each for each in sorted(entry_points(group=GROUP), key=lambda e: e.name)}


def find_backend(name: str) -> type[Backend]:
    """The class registered as `name`.

    Raises:
        InputError: There is none, or it cannot be loaded.
    """
    if name not in _entry_points():
        known = ", ".join(_entry_points())
        raise InputError(f"bad setting: no backend is called {shown(name)}; use one of {known}")
    try:
        found = _entry_points()[name].load()
    except Exception as error:  # A plug-in's import can raise anything.
        raise InputError(f"the backend {name} cannot be loaded: {error!r}") from error
    if not (isinstance(found, type) and issubclass(found, Backend)):
        raise InputError(f"the backend {name} is not a subclass of pragpref.Backend")
    return found


@cache
def installed_backends() -> dict[str, type[Backend]]:
    """Every backend that loads, by name. A broken one is reported only when it is asked for."""
    found = {}
    for name in _entry_points():
        with suppress(InputError):
            found[name] = find_backend(name)
    return found


def open_backend(schema: Schema, given: Mapping[str, Any]) -> Backend:
    """The backend of `backend_settings`, for a schema."""
    settings = backend_settings(given)
    return find_backend(settings.backend)(schema, settings)


def backend_settings(given: Mapping[str, Any]) -> BackendSettings:
    """The settings of the backend that `given` or the environment names.

    A setting that only other backends have is checked and left out, so that one set of flags can
    serve several backends.

    Raises:
        InputError: The backend or a setting is unknown, or a value is bad.
    """
    common = {key: each for key, each in given.items() if key in BackendSettings.model_fields}
    name = checked_settings(BackendSettings, **common).backend
    kind = find_backend(name)
    own = {key: each for key, each in given.items() if key in kind.Settings.model_fields}
    telling = []
    for key in (key for key in given if key not in own):
        owners = [
            each for each in installed_backends().values() if key in each.Settings.model_fields
        ]
        _check_with_owners(key, given[key], owners)
        is_built_in = any(each.__module__.startswith("pragpref.") for each in owners)
        if not is_built_in or (key in _SELECTING and given[key]):
            telling.append(key)
    if flags := [f"--{key.replace('_', '-')}" for key in telling]:
        logger.warning("The %s backend ignores %s: set --backend.", name, " and ".join(flags))
    return checked_settings(kind.Settings, **own | {"backend": name})


def _check_with_owners(key: str, value: Any, owners: list[type[Backend]]) -> None:
    cause = "no backend has this setting"
    for field in (kind.Settings.model_fields[key] for kind in owners):
        allowed: Any = Annotated[field.annotation, *field.metadata, None]
        try:
            TypeAdapter(allowed).validate_python(value)
            return
        except ValidationError as error:
            cause = explain(error)
    raise InputError(f"bad setting: {key}: {cause}")
