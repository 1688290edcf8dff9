"""Parsing on Ray Data. Its modules import Ray, so call `require_ray` before importing one."""

from importlib.util import find_spec

from pragpref.core.errors import InputError


def require_ray() -> None:
    """Raises InputError, with what to install, if Ray Data is missing."""
    if not all(map(find_spec, ["ray", "pyarrow", "pandas"])):
        raise InputError("the ray engine needs the `ray` extra: pip install 'pragpref[ray]'")
