"""`pragpref data`: the public datasets that the experiments use."""

from pathlib import Path
from typing import Annotated

import typer

from pragpref.cli.console import err
from pragpref.datasets.downloads import HOST, fetch_data

app = typer.Typer(help="Get the public datasets that the experiments use.", no_args_is_help=True)


@app.command()
def fetch(
    data_dir: Annotated[
        Path | None,
        typer.Option(
            file_okay=False,
            help="Where to keep them. Without it, PRAGPREF_DATA_DIR or your user data folder.",
        ),
    ] = None,
    mirror: Annotated[
        str, typer.Option(help="A server that has the files at REPOSITORY/COMMIT/PATH.")
    ] = HOST,
    maps: Annotated[
        bool,
        typer.Option("--maps", help="Get NLmaps (CC BY-NC-SA) and two map extracts instead."),
    ] = False,
) -> None:
    """Download FlightPref, the mushroom study and CaSiNo, and verify their checksums."""
    for path in fetch_data(data_dir, mirror, maps=maps):
        err.print(f"Verified {path}")
