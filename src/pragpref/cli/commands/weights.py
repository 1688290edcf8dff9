"""`pragpref weights`."""

from typing import Annotated

import typer

import pragpref
from pragpref.cli.analysis_flags import (
    ByFlag,
    IndividualsFlag,
    ModelArgument,
    ReportFlag,
    TableFlag,
)
from pragpref.cli.analysis_output import check_tables, deliver
from pragpref.cli.console import err
from pragpref.core.errors import InputError, shown
from pragpref.files.writing import check_outputs


def weights(
    model: ModelArgument,
    by: ByFlag = None,
    importance: Annotated[
        bool,
        typer.Option(
            "--importance", help="Give each feature's importance, or MaxDiff scores, instead."
        ),
    ] = False,
    wtp: Annotated[
        str | None,
        typer.Option(metavar="FEATURE", help="Give willingness to pay in this number instead."),
    ] = None,
    open_ends: Annotated[
        bool,
        typer.Option(
            "--open-ends", help="Give who cites, wants or dismisses each feature instead."
        ),
    ] = False,
    pooled: Annotated[
        bool, typer.Option("--pooled", help="Give one logit for everyone instead, with its errors.")
    ] = False,
    base: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FEATURE=VALUE",
            help="Measure a category from this value, and not from its average. Repeatable.",
        ),
    ] = None,
    output: TableFlag = None,
    report: ReportFlag = None,
    individuals: IndividualsFlag = False,
) -> None:
    """Give the weights, importance or willingness to pay: overall, by segment or per person."""
    from pragpref.rewards.analysis.terminal import estimates_table

    if importance + open_ends + pooled + (wtp is not None) > 1:
        raise InputError(
            "--importance, --wtp, --open-ends and --pooled are a table each: ask for one at a time"
        )
    for pair in base or ():
        if "=" not in pair:
            raise InputError(f"--base takes FEATURE=VALUE, not {shown(pair)}")
    bases = dict(pair.split("=", 1) for pair in base or ())
    check_tables(output)
    check_outputs(output, report, inputs=[model])
    fitted = pragpref.RewardModel.load(model)
    if importance:
        frame = pragpref.importance(fitted, by=by)
    elif open_ends:
        frame = pragpref.open_ends(fitted, by=by)
    elif wtp is not None:
        frame = pragpref.willingness_to_pay(fitted, wtp, by=by, base=bases)
    else:
        frame = pragpref.weights(fitted, by=by, base=bases, pooled=pooled)
    deliver(frame, output, lambda: estimates_table(frame, fitted))
    if report:
        pragpref.write_report(
            fitted, report, by=by, against=wtp, base=bases, individuals=individuals
        )
        err.print(f"Wrote {report}")
