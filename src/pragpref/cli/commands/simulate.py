"""`pragpref simulate`."""

from decimal import Decimal, DecimalException
from pathlib import Path
from typing import Annotated, Literal

import typer

import pragpref
from pragpref.cli.analysis_flags import ByFlag, ModelArgument, ReportFlag, TableFlag
from pragpref.cli.analysis_output import check_tables, deliver
from pragpref.cli.console import err
from pragpref.core.errors import InputError, shown
from pragpref.files.options import ReadOptions
from pragpref.files.writing import check_outputs

_MAX_STEPS = 1_000


def simulate(
    model: ModelArgument,
    options: Annotated[
        str,
        typer.Argument(
            metavar="OPTIONS", help="A table with a row per option: its `name` and its features."
        ),
    ],
    reading: ReadOptions,
    by: ByFlag = None,
    sweep: Annotated[
        str | None,
        typer.Option(
            metavar="FEATURE[=VALUES]",
            help="Vary one option's feature: over the survey's levels (price), some values "
            "(price=79,99,129), or from, to and by (price=80:200:10).",
        ),
    ] = None,
    option: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The option that --sweep varies. Default: the first."),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(help="Draw the sweep here, as .png, .svg or .pdf.")
    ] = None,
    none: Annotated[
        bool,
        typer.Option(show_default=False, help='Offer "none" if the survey did. Default: on.'),
    ] = True,
    rule: Annotated[
        Literal["logit", "first-choice"],
        typer.Option(show_default=False, help="How a person divides. Default: logit."),
    ] = "logit",
    output: TableFlag = None,
    report: ReportFlag = None,
) -> None:
    """Give the share that each of your options would win, and how it moves with a feature."""
    from pragpref.rewards.analysis.markets import read_market
    from pragpref.rewards.analysis.terminal import estimates_table

    if report and by == "person":
        raise InputError("a report shows shares for everyone or by a fact, and not by person")
    check_tables(output)
    check_outputs(output, plot, report, inputs=[model, options])
    fitted = pragpref.RewardModel.load(model)
    feature, _, values = (sweep or "").partition("=")
    # The report needs the options too, and standard input can be read only once.
    market = read_market(options, fitted, reading, none and fitted.encoding.none)
    frame = pragpref.simulate(
        fitted,
        market,
        by=by,
        sweep=None if sweep is None else feature,
        values=_values(values) if values else None,
        option=option,
        plot=plot,
        none=none,
        rule=rule,
    )
    deliver(frame, output, lambda: estimates_table(frame, fitted))
    if report:
        pragpref.write_report(
            fitted, report, by=by, shares=frame, options=market, none=none, rule=rule
        )
    for path in filter(None, [plot, report]):
        err.print(f"Wrote {path}")


def _values(written: str) -> list[str] | list[float]:
    if written.count(":") != 2 or "," in written:
        return written.split(",")
    try:  # Decimals step from 0.1 to 0.3 exactly.
        start, stop, step = map(Decimal, written.split(":"))
        if 0 <= (steps := (stop - start) / step) <= _MAX_STEPS:
            return [float(start + number * step) for number in range(int(steps) + 1)]
    except DecimalException:
        pass
    raise InputError(
        f"--sweep takes FROM:TO:STEP, as numbers that make at most {_MAX_STEPS:,} steps, "
        f"not {shown(written)}"
    )
