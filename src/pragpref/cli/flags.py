"""Flags that several commands share, made from the library's own settings classes."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, ClassVar

import typer
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from pragpref.core.errors import checked_settings

SchemaFlag = Annotated[
    str,
    typer.Option(
        "--schema",
        envvar="PRAGPREF_SCHEMA",
        show_envvar=False,
        help="A schema file (YAML or JSON), or a built-in name: flights, mushrooms.",
    ),
]
ChoicesArgument = Annotated[
    str, typer.Argument(metavar="CHOICES", help="A file of choices, or - for standard input.")
]
OutputFlag = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        help="Where to write, in the format of the extension. Without it, JSON Lines on stdout.",
    ),
]


# The few flags of the groups that most people need. They stand first, with the command's own.
_LEADING = frozenset({"backend", "model", "method", "port"})


class FlagGroup:
    """Flags that are known only at run time. It is built from those that were given."""

    title: ClassVar[str]

    @classmethod
    def fields(cls) -> dict[str, FieldInfo]:
        raise NotImplementedError


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Turn each parameter that is typed as a pydantic model or a `FlagGroup` into flags.

    The flags stand in `--help` under the group's `title`, and the command receives the group.
    """
    signature = inspect.signature(command, eval_str=True)
    kinds = {
        name: parameter.annotation
        for name, parameter in signature.parameters.items()
        if inspect.isclass(parameter.annotation)
        and issubclass(parameter.annotation, BaseModel | FlagGroup)
    }
    parameters = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for name, parameter in signature.parameters.items()
        if name not in kinds
    ]
    taken = {"help", *(parameter.name for parameter in parameters)}
    taken |= {key for kind in kinds.values() for key in getattr(kind, "model_fields", ())}
    flags: dict[str, list[str]] = {}
    for name, kind in kinds.items():
        title: str | None
        if issubclass(kind, FlagGroup):
            # A plug-in's setting must not displace a flag. Its variable still sets it.
            title, fields = kind.title, {k: f for k, f in kind.fields().items() if k not in taken}
        else:
            title, fields = kind.model_config.get("title"), kind.model_fields
        flags[name] = list(fields)
        parameters += [_flag(key, field, title) for key, field in fields.items()]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        built = {name: _build(kind, flags[name], arguments) for name, kind in kinds.items()}
        command(**arguments, **built)

    run.__dict__["__signature__"] = signature.replace(parameters=parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _flag(name: str, field: FieldInfo, panel: str | None) -> inspect.Parameter:
    flag, default, meaning = name.replace("_", "-"), field.default, field.description or ""
    if default is not False and default not in (None, [], ()):
        meaning += f" Default: {'on' if default is True else default}."
    option = typer.Option(
        f"--{flag}/--no-{flag}" if default is True else f"--{flag}",
        help=meaning,
        rich_help_panel=None if name in _LEADING else panel,
        show_default=False,
    )
    # None marks a flag that was not given, so that the model's default or variable applies.
    kind: Any = field.annotation
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None,
        annotation=Annotated[kind | None, option],
    )


def _build(kind: Any, names: list[str], arguments: dict[str, Any]) -> Any:
    given = {name: value for name in names if (value := arguments.pop(name)) is not None}
    return checked_settings(kind, **given)
