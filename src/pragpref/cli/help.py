"""`--help` in a user's words, where typer would print Python's types."""

from typing import Any

from typer.core import TyperArgument, TyperGroup, TyperOption

_PLACEHOLDERS = {"bool": "", "int": "N", "float": "NUMBER", "Path": "PATH"}


class PlainHelp(TyperGroup):
    """The root command, which names the value of each flag of every command below it."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _name_values(self, ctx)
        return super().parse_args(ctx, args)


def _name_values(command: Any, ctx: Any) -> None:
    for option in command.get_params(ctx):
        if isinstance(option, TyperArgument):
            option.display_type_rich = lambda ctx: None  # type: ignore[method-assign]
        elif isinstance(option, TyperOption) and option.metavar is None:
            option.metavar = _PLACEHOLDERS.get(option.bare_type(), "TEXT")
            if option.type_descriptor.is_choice:
                choices = ", ".join(map(str, option.type_descriptor.choices or ()))
                meaning, mark, default = (option.help or "").partition(" Default: ")
                option.metavar, option.help = "NAME", f"{meaning} One of {choices}.{mark}{default}"
    for child in getattr(command, "commands", {}).values():
        _name_values(child, ctx)
