"""`weights`, `validate` and `simulate` on the command line, and the tutorial."""

import json
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import pragpref
from pragpref.files.resources import DATA

TUTORIAL = (DATA.parent / "docs/tutorial.md").read_text()


@pytest.fixture
def files(small, market):
    small.save("model.json")
    pl.DataFrame(market).write_csv("market.csv")


def rows(result):
    assert result.returncode == 0, result.stderr
    return list(map(json.loads, result.stdout.splitlines()))


def test_a_pipe_gets_the_functions_rows(cli, files, small, market):
    for flags, frame in [
        (["--base", "brand=acme"], pragpref.weights(small, base={"brand": "acme"})),
        (["--importance", "--by", "camp"], pragpref.importance(small, by="camp")),
        (["--wtp", "price"], pragpref.willingness_to_pay(small)),
    ]:
        assert rows(cli("weights", "model.json", *flags)) == frame.to_dicts()
    swept = rows(cli("simulate", "model.json", "market.csv", "--sweep", "litres=1.1:1.3:0.1"))
    frame = pragpref.simulate(small, market, sweep="litres", values=[1.1, 1.2, 1.3])
    assert swept == frame.to_dicts()


@pytest.mark.parametrize(
    ("arguments", "suffix", "shown"),
    [
        ("weights model.json --by person", "xlsx", "30 people"),
        ("weights model.json --by camp --wtp price", "parquet", r"quiet +\$\d"),
        ("weights model.json --by camp --pooled", "csv", "Log-likelihood -"),
        ("simulate model.json market.csv --by camp", "csv", r"none +\d+\.\d%"),
        ("simulate model.json market.csv --by camp --sweep quiet", "parquet", r"yes +\d+\.\d%"),
    ],
)
def test_a_file_gets_the_rows_and_the_user_a_table(cli, files, arguments, suffix, shown):
    result = cli(*arguments.split(), "-o", f"out.{suffix}")
    assert (result.returncode, result.stdout) == (0, "")
    assert re.search(shown, result.stderr)
    read = {"xlsx": pl.read_excel, "parquet": pl.read_parquet, "csv": pl.read_csv}[suffix]
    assert len(read(f"out.{suffix}")) == len(rows(cli(*arguments.split())))


def test_validate_reads_reasons_and_writes_all_its_files(cli):
    examples = DATA / "examples"
    given = examples / "laptop-choices.jsonl", "--schema", examples / "laptops.yaml", "--last", 2
    scores = rows(cli("validate", *given, "--calibration", "c.csv", "--report", "r.html"))
    assert [row["model"] for row in scores][:2] == ["bayes", "bayes without reasons"]
    assert pl.read_csv("c.csv").filter(model="bayes")["choices"].sum() == scores[0]["choices"] == 6
    assert f"{scores[0]['log_loss']:.3f}" in Path("r.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("weights market.csv", "market.csv"),
        ("weights model.json -o model.json", "destroy the input"),
        ("weights model.json -o out.sav", "a table's name ends in"),
        ("weights model.json --importance --wtp price", "one at a time"),
        ("weights model.json --base acme", "FEATURE=VALUE"),
        ("simulate model.json market.csv --sweep price=9:1:1", "FROM:TO:STEP"),
        ("simulate model.json market.csv --sweep price=1:9:0", "FROM:TO:STEP"),
        ("simulate model.json market.csv --sweep price=1:nan:1", "FROM:TO:STEP"),
        ("simulate model.json market.csv --report absent/r.html", "folder doesn't exist"),
    ],
)
def test_bad_usage_is_an_error_that_names_its_cause(cli, files, arguments, cause):
    result = cli(*arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def _swissmetro(path):
    """Biogeme's example: work trips, with time and cost in hundreds, and no fare with a pass."""
    trips = pl.read_csv(path).filter(pl.col("PURPOSE").is_in([1, 3]), pl.col("CHOICE") != 0)
    fares = pl.col("TRAIN_CO", "SM_CO") * (1 - pl.col("GA"))
    trips = trips.with_columns(fares).with_columns(pl.col("^.*_(TT|CO)$") / 100)
    return trips.select("ID", "^.*_(AV|TT|CO)$", "CHOICE")


@pytest.mark.parametrize(
    ("name", "features", "flags", "weights", "log_likelihood"),
    [
        ("heating", ["ic", "oc"], [], [-0.006232, -0.004580], -1095.24),
        ("electricity", None, [], [-0.625, -0.108, 1.442, 0.996, -5.463, -5.840], -4958.65),
        (
            "swissmetro",
            None,
            ["--base", "alternative=sm"],
            [-0.155, 0, -0.701, -1.278, -1.084],
            -5331.25,
        ),
    ],
)
def test_the_pooled_logit_repeats_the_published_ones(
    cli, data_dir, name, features, flags, weights, log_likelihood
):
    path = data_dir / f"surveys/{name}.csv"
    if name == "swissmetro":
        _swissmetro(path).write_csv(path := "trips.csv")
    schema = pragpref.draft_schema(path)
    if features:
        kept = tuple(schema.by_name[each] for each in features)
        schema = schema.model_copy(update={"features": kept, "facts": ()})
    Path("schema.yaml").write_text(pragpref.dump_schema(schema))
    fitted = cli("fit", path, "--schema", "schema.yaml", "-o", "model.json", "--independent")
    assert fitted.returncode == 0, fitted.stderr
    found = rows(cli("weights", "model.json", "--pooled", *flags))
    digits = 6 if name == "heating" else 3
    assert [round(row["weight"], digits) for row in found] == weights
    assert round(found[0]["log_likelihood"], 2) == log_likelihood


def follow_the_tutorial(cli):
    """Save its tables and run its `pragpref` commands. Returns the sweep of our own plan."""
    for name, text in re.findall(r"as `(\S+\.csv)`[^`]*```csv\n(.*?)```", TUTORIAL, re.DOTALL):
        Path(name).write_text(text)
    commands = re.findall(r"^pragpref (.*)", TUTORIAL.replace("\\\n", ""), re.MULTILINE)
    assert {line.split()[0] for line in commands} == {
        "schema",
        "fit",
        "validate",
        "weights",
        "segment",
        "simulate",
    }
    for line in commands:
        result = cli(*shlex.split(line, comments=True))
        assert result.returncode == 0, result.stderr
    assert Path("sweep.png").read_bytes().startswith(b"\x89PNG")
    assert "As the pf of Ours varies" in Path("report.html").read_text()
    return pl.read_csv("sweep.csv").filter(option="Ours")


def test_the_tutorial_gives_the_shares_that_it_shows(cli, data_dir):
    shutil.copy(data_dir / "surveys/electricity.csv", ".")
    shown = np.array(re.findall(r"^ ([\d.]+) +([\d.]+)%", TUTORIAL, re.MULTILINE), dtype=float)
    found = follow_the_tutorial(cli).select("value", 100 * pl.col("share")).to_numpy()
    assert found == pytest.approx(shown, abs=0.5)


def test_the_tutorial_runs_on_a_made_up_file_of_that_layout(cli):
    rng, tasks = np.random.default_rng(0), np.arange(120).repeat(4)
    columns = {"pf": rng.choice([0, 7, 9], 480), "cl": rng.choice([0, 1, 5], 480)}
    columns |= {name: rng.integers(2, size=480) for name in ("loc", "wk", "tod", "seas")}
    rewards = (rng.gumbel(size=480) - columns["pf"] / 2).reshape(-1, 4)
    answers = {"choice": (rewards == rewards.max(axis=1, keepdims=True)).ravel()}
    answers |= {"id": tasks // 6 + 1, "alt": np.tile([1, 2, 3, 4], 120)}
    pl.DataFrame(answers | columns | {"chid": tasks + 1}).write_csv("electricity.csv")
    assert follow_the_tutorial(cli)["share"].is_sorted(descending=True)


def test_a_sweeps_report_and_plot_have_the_market_and_the_warning(cli, files, small, market):
    flags = ["--sweep", "price=50,900", "--no-none", "--report", "r.html", "--plot", "p.svg"]
    result = cli("simulate", "model.json", "market.csv", *flags)
    assert result.stderr.count("reaches $900") == 1
    page = Path("r.html").read_text()
    for text in (page, Path("p.svg").read_text()):
        assert "price reaches $900" in text
        assert re.search(r"Leader(</strong>)?: price \$65, litres 2", text)
    for name, share in pragpref.simulate(small, market, none=False)["option", "share"].rows():
        assert re.search(f"<td>{name}</td>.*>{share:.1%}<", page)


def test_a_categorys_intervals_stand_side_by_side(small, market, monkeypatch):
    drawn = []
    monkeypatch.setattr("matplotlib.axes.Axes.vlines", lambda _, xs, *a, **k: drawn.extend(xs))
    pragpref.simulate(small, market, sweep="brand", plot="p.png")
    assert len(set(drawn)) == 3 * 4
    assert sorted(map(round, drawn)) == [0] * 4 + [1] * 4 + [2] * 4


def test_a_weight_is_shown_for_the_same_step_as_by_fit(cli, files, small):
    shown = cli("weights", "model.json", "-o", "w.csv").stderr
    per_dollar = pl.read_csv("w.csv").filter(feature="price")["weight"][0]
    assert re.search(rf"price, per \$10 +{10 * per_dollar:.4g}", shown)


def test_a_quote_says_more_than_the_values_name(kettles):
    mentions = [
        pragpref.Mention(feature="brand", value="acme", stance="more", quote=quote)
        for quote in ("Acme", "Acme", "I trust Acme")
    ]
    choices = [each.model_copy(update={"mentions": mentions}) for each in kettles.choices[:5]]
    weights = pragpref.fit(choices, kettles.model.schema).weights()
    assert [each.quotes for each in weights if each.value == "acme"] == [["I trust Acme"]]
