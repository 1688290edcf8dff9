"""`pragpref experiment reasons`."""

from pragpref.cli.console import err
from pragpref.cli.experiment_output import RESULTS, ResultsFlag, publish
from pragpref.cli.parser_flags import ParserFlags
from pragpref.files.resources import Folders


def reasons(parser: ParserFlags, folder: ResultsFlag = RESULTS) -> None:
    """Whether real reasons help, and misleading ones do harm: homes, events, camping, lotteries."""
    from pragpref.datasets.accounts import load_accounts
    from pragpref.datasets.camping import CAMPING, load_campers
    from pragpref.experiments import reasons as experiment

    corpora = [(CAMPING, experiment.camping_cases(load_campers()))]
    for name, cases_of in (
        ("homes.csv", experiment.account_cases),
        ("events.csv", experiment.account_cases),
        ("lotteries.jsonl", experiment.halved_cases),
    ):
        path = Folders().data_dir / "reasons" / name
        if path.is_file():
            schema, answers = load_accounts(path)
            corpora.append((schema, cases_of(path.stem, answers)))
        else:
            err.print(f"The {path.stem} are left out, since there is no {path}")
    results: dict[str, experiment.Comparison] = {}
    for schema, cases in corpora:
        with parser.open(schema, corrected=False) as opened:
            results.update(experiment.run_cases(cases, opened))
    publish(experiment.reasons_report(results, opened.settings.backend), folder)
