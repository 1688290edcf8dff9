"""Flags that several commands share, made from the library's own settings classes."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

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


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Turn each parameter that is typed as a pydantic model into one flag per field.

    The flags stand in `--help` under the model's `title`, and the command receives the model.
    """
    signature = inspect.signature(command, eval_str=True)
    groups: dict[str, type[BaseModel]] = {}
    parameters = []
    for name, parameter in signature.parameters.items():
        kind = parameter.annotation
        if inspect.isclass(kind) and issubclass(kind, BaseModel):
            groups[name] = kind
            panel = kind.model_config.get("title")
            parameters += [_flag(key, field, panel) for key, field in kind.model_fields.items()]
        else:
            parameters.append(parameter.replace(kind=parameter.KEYWORD_ONLY))

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        built = {name: _build(kind, arguments) for name, kind in groups.items()}
        command(**arguments, **built)

    run.__dict__["__signature__"] = signature.replace(parameters=parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _flag(name: str, field: FieldInfo, panel: str | None) -> inspect.Parameter:
    unset = field.default is False or field.default in (None, [], ())
    option = typer.Option(
        f"--{name.replace('_', '-')}",
        help=field.description,
        rich_help_panel=panel,
        show_default=False if unset else str(field.default),
    )
    # None marks a flag that was not given, so that the model's default or variable applies.
    kind: Any = field.annotation
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None,
        annotation=Annotated[kind | None, option],
    )


def _build(kind: type[BaseModel], arguments: dict[str, Any]) -> BaseModel:
    flags = {name: arguments.pop(name) for name in kind.model_fields}
    return checked_settings(kind, **{k: value for k, value in flags.items() if value is not None})
