"""Showing the features that were found in reasons."""

from typing import TYPE_CHECKING

from rich.table import Column, Table

from pragpref.cli.console import err
from pragpref.cli.parser_flags import spending_line

if TYPE_CHECKING:
    from pragpref.discovery.discover import Discovery


def show_discovery(discovery: "Discovery") -> None:
    if not discovery.reasons:
        err.print("No row has a reason, so the texts get one overall rating, `quality`.")
        return
    table = Table(
        Column("Feature", overflow="fold"),
        Column("Reasons", justify="right"),
        "Quotes",
        show_lines=True,
    )
    for feature, count, quotes in discovery.found:
        # repr keeps a text's control characters away from the terminal.
        table.add_row(
            feature.name, f"{count / discovery.reasons:.0%}", "\n".join(map(repr, quotes))
        )
    err.print(table if discovery.found else "No further feature was found.", soft_wrap=False)
    share = discovery.unexplained / discovery.reasons
    err.print(f"{share:.0%} of {discovery.reasons:,} reasons name no feature of the schema.")
    if discovery.usage.requests:
        err.print(spending_line(discovery.usage))
