"""`pragpref experiment reasons`."""

from pragpref.cli.console import err
from pragpref.cli.experiment_output import RESULTS, ResultsFlag, publish
from pragpref.cli.parser_flags import ParserFlags
from pragpref.files.resources import Folders
from pragpref.files.schemas import load_schema
from pragpref.files.surveys.choices import read_choices


def reasons(parser: ParserFlags, folder: ResultsFlag = RESULTS) -> None:
    """Whether real reasons help, and misleading ones do harm: campers' rankings and lotteries."""
    from pragpref.datasets.camping import CAMPING, load_campers
    from pragpref.experiments.reasons import (
        Outcome,
        camping_cases,
        halved_cases,
        reasons_report,
        run_cases,
    )

    corpora = [(CAMPING, camping_cases(load_campers()))]
    lotteries = Folders().data_dir / "reasons" / "lotteries.jsonl"
    if lotteries.is_file():
        schema = load_schema(lotteries.with_suffix(".yaml"))
        corpora.append((schema, halved_cases("lotteries", read_choices(lotteries, schema))))
    else:
        err.print(f"The lotteries are left out, since there is no {lotteries}")
    outcomes: dict[str, Outcome] = {}
    for schema, cases in corpora:
        with parser.open(schema, corrected=False) as opened:
            outcomes.update(run_cases(cases, opened))
    publish(reasons_report(outcomes, opened.settings.backend), folder)
