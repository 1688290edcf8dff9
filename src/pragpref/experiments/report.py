"""What every experiment gives: tables for the terminal, one JSON file, and plots."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle
from pathlib import Path
from textwrap import fill
from typing import Any, Self

import numpy as np
import rich.box
import rich.table
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import TABLEAU_COLORS
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray
from rich.console import Console, ConsoleOptions, RenderableType
from rich.text import Text

from pragpref.files.writing import marked, writing

FORMAT = 1


@dataclass(frozen=True)
class Estimate:
    """A mean and its standard error, which is None when there was only one sample."""

    mean: float
    se: float | None

    @classmethod
    def of(cls, samples: ArrayLike) -> Self:
        """From one value per independent unit, such as a game or a seed."""
        values = np.asarray(samples, dtype=float).ravel()
        se = float(values.std(ddof=1)) / math.sqrt(len(values)) if len(values) > 1 else None
        return cls(float(values.mean()), se)


Cell = Estimate | float | str | None


def estimates(samples: ArrayLike) -> list[Estimate]:
    """One for each column of [independent units, columns]."""
    return [Estimate.of(column) for column in np.transpose(samples)]


@dataclass(frozen=True)
class Table:
    """Named rows with one cell per column. `across` says what the columns are."""

    title: str
    columns: Sequence[str | float]
    rows: Mapping[str, Sequence[Cell]]
    across: str = ""
    note: str = ""

    def only(self, labels: Iterable[str]) -> Self:
        """With just those of the rows that it has, for a plot that stays readable."""
        return replace(self, rows={each: self.rows[each] for each in labels if each in self.rows})

    def column(self, name: str) -> Self:
        """With just one column, and the rows that have a figure in it."""
        at = self.columns.index(name)
        rows = {label: [cells[at]] for label, cells in self.rows.items() if cells[at] is not None}
        return replace(self, columns=[name], rows=rows)

    def beside(self, name: str, cells: Mapping[str, Cell]) -> Self:
        """With one more column, which is empty in the rows that `cells` leaves out."""
        rows = {label: [*own, cells.get(label)] for label, own in self.rows.items()}
        return replace(self, columns=[*self.columns, name], rows=rows)


def gains_table(
    title: str, measures: Sequence[str], scores: Mapping[str, ArrayLike], across: str = ""
) -> Table:
    """Each run's [seeds, measures] scores, and its gains over the first run with the same seed."""
    (first, start), *others = scores.items()
    rows: dict[str, list[Cell]] = {first: [*estimates(start), *(None for _ in measures)]}
    for label, own in others:
        rows[label] = [*estimates(own), *estimates(np.subtract(own, start))]
    return Table(title, [*measures, *(f"gain in {each}" for each in measures)], rows, across)


@dataclass(frozen=True)
class Plot:
    """One PNG file with a panel per table.

    A table with numeric columns is drawn as lines; any other as points, from its first column.
    """

    name: str
    measure: str
    panels: Sequence[Table]
    per_row: int = 3


@dataclass(frozen=True)
class Report:
    """An experiment's results. `details` go to the JSON file only: settings, counts, timings."""

    name: str
    tables: Sequence[Table]
    plots: Sequence[Plot] = ()
    notes: Sequence[str] = ()
    details: Mapping[str, Any] = field(default_factory=dict)

    def __rich_console__(self, _: Console, __: ConsoleOptions) -> Iterator[RenderableType]:
        for table in self.tables:
            yield Text(table.title, style="bold")
            yield _grid(table)
            yield Text(f"{table.note}\n" if table.note else "", style="dim")
        yield from map(Text, self.notes)

    def write(self, folder: Path) -> list[Path]:
        """Write `NAME.json` and each plot's PNG into the folder, and return their paths."""
        folder.mkdir(parents=True, exist_ok=True)
        record = {
            "format": FORMAT,
            "experiment": self.name,
            **self.details,
            "notes": self.notes,
            "tables": self.tables,
        }
        paths = [folder / f"{self.name}.json", *(folder / f"{p.name}.png" for p in self.plots)]
        with writing(paths[0], marked(rb'\A{\s*"format": \d+,\s*"experiment"')) as draft:
            text = json.dumps(record, indent=1, default=vars, allow_nan=False)
            draft.write_text(f"{text}\n", encoding="utf-8")
        for plot, path in zip(self.plots, paths[1:], strict=True):
            with writing(path, marked(b"Software\0pragpref")) as draft:
                _draw(plot).savefig(draft, format="png", dpi=90, metadata={"Software": "pragpref"})
        return paths


def _grid(table: Table) -> rich.table.Table:
    grid = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
    grid.add_column(Text(table.across), overflow="fold")
    for column in table.columns:
        grid.add_column(Text(str(column)), justify="right", overflow="fold")
    for label, cells in table.rows.items():
        grid.add_row(Text(label), *(Text(_written(cell)) for cell in cells))
    return grid


def _written(cell: Cell) -> str:
    if isinstance(cell, Estimate):
        return _written(cell.mean) + ("" if cell.se is None else f" ±{cell.se:.3f}")
    if isinstance(cell, float):
        return f"{cell:z.3f}"
    return "" if cell is None else str(cell)


def _draw(plot: Plot) -> Figure:
    across = min(len(plot.panels), plot.per_row)
    down = math.ceil(len(plot.panels) / across)
    height = max(3.2, *(0.22 * len(table.rows) + 0.6 for table in plot.panels))
    figure = Figure(figsize=(3.6 * across + 2.8, height * down + 0.4), layout="constrained")
    # A row keeps its colour in every panel.
    labels = dict.fromkeys(label for table in plot.panels for label in table.rows)
    colours = dict(zip(labels, cycle(TABLEAU_COLORS)))
    lines: dict[str, Artist] = {}
    for position, table in enumerate(plot.panels):
        axes = figure.add_subplot(down, across, position + 1)
        axes.set_title(fill(table.title, 44), fontsize=10, parse_math=False)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.2)
        if isinstance(table.columns[0], str):
            _draw_points(axes, table)
            axes.set_xlabel(plot.measure)
        else:
            lines |= _draw_lines(axes, table, colours)
            axes.set_ylabel(plot.measure)
    if lines:
        figure.legend(lines.values(), lines, loc="outside right center", frameon=False)
    return figure


def _draw_lines(axes: Axes, table: Table, colours: Mapping[str, str]) -> dict[str, Artist]:
    """Measured rows as lines with a band of one standard error, and quoted figures dashed."""
    lines: dict[str, Artist] = {}
    columns = np.array(table.columns)
    for label, cells in table.rows.items():
        means, errors = _numbers(cells)
        known = ~np.isnan(means)
        x, y, error = columns[known], means[known], errors[known]
        style = "o-" if any(isinstance(cell, Estimate) for cell in cells) else "x--"
        (lines[label],) = axes.plot(x, y, style, color=colours[label], markersize=4)
        axes.fill_between(x, y - error, y + error, color=colours[label], alpha=0.15, linewidth=0)
    if 0 < 20 * columns.min() <= columns.max():
        axes.set_xscale("log")
        axes.minorticks_off()
    axes.set_xticks(columns, map(str, table.columns), fontsize=8)
    axes.set_xlabel(table.across)
    return lines


def _draw_points(axes: Axes, table: Table) -> None:
    means, errors = _numbers([cells[0] for cells in table.rows.values()])
    axes.errorbar(means, range(len(means)), xerr=errors, fmt="o", capsize=3)
    axes.set_yticks(range(len(means)), list(table.rows), fontsize=8, parse_math=False)
    axes.invert_yaxis()
    if np.nanmin(means) < 0.25 * np.nanmax(means):  # Zero is near, as it is for gains.
        axes.axvline(0, color="grey", linewidth=0.8)
    axes.locator_params(axis="x", nbins=5)  # More labels of three decimals would overlap.


def _numbers(cells: Sequence[Cell]) -> NDArray[np.float64]:
    """The cells' means, NaN where there is no number, and their standard errors."""
    pairs = [
        (cell.mean, cell.se or 0)
        if isinstance(cell, Estimate)
        else (cell if isinstance(cell, int | float) else math.nan, 0)
        for cell in cells
    ]
    return np.array(pairs, dtype=float).T
