import json

from rich.console import Console

from pragpref.experiments.report import Estimate, Plot, Report, Table

LINES = Table(
    "Lines", [1, 3], {"[b]ours": [Estimate.of([1, 3]), Estimate.of([5])], "theirs": [0.5, None]}
)
POINTS = Table(r"Costs $\oops$", ["mean", "rows"], {r"$\oops$": [Estimate(0.5, 0.1), 12]})
REPORT = Report(
    "trial", [LINES, POINTS], [Plot("curves", "score", [LINES, POINTS])], details={"seeds": 2}
)


def test_the_tables_print_as_plain_text():
    console = Console(record=True)
    console.print(REPORT)
    assert "[b]ours 2.000 ±1.000 5.000" in " ".join(console.export_text().split())


def test_the_json_and_the_plots_are_written(tmp_path):
    data, plot = REPORT.write(tmp_path / "new")
    record = json.loads(data.read_text())
    assert (record["format"], record["experiment"], record["seeds"]) == (1, "trial", 2)
    assert record["tables"][0]["rows"] == {
        "[b]ours": [{"mean": 2, "se": 1}, {"mean": 5, "se": None}],
        "theirs": [0.5, None],
    }
    assert plot.read_bytes().startswith(b"\x89PNG")
