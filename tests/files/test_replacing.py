"""No command loses a file that is in the way of its output."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from pragpref.files.resources import DATA
from pragpref.files.tables.output import write_rows

SCHEMA = DATA / "examples/laptops.yaml"
CHOICES = DATA / "examples/laptop-choices.jsonl"
formats = pytest.mark.parametrize("extension", ["jsonl", "json", "csv", "tsv", "xlsx", "parquet"])


def backups():
    return {path.name: path.read_bytes() for path in Path().glob("*.bak*")}


@formats
def test_a_rerun_replaces_its_own_output_silently(cli, extension):
    for text in ("x" * 20_001, "cheap"):  # The first fails, so its output has an `error` too.
        Path("in.jsonl").write_text(json.dumps({"text": text}))
        result = cli("parse", "in.jsonl", "--schema", SCHEMA, "-o", f"out.{extension}")
    assert (result.returncode, backups()) == (0, {})


@formats
@pytest.mark.parametrize("earlier", [{"id": 1}, {"id": 1, "mask": 0, "my note": "check"}])
def test_a_table_with_other_columns_is_kept(extension, earlier, caplog):
    path = Path(f"out.{extension}")
    write_rows([earlier], path)
    before = path.read_bytes()
    write_rows([{"id": 2, "mask": 1}], path)
    assert backups() == {f"{path}.bak": before}
    assert f"kept as {path}.bak" in caplog.text


def test_an_output_that_was_edited_in_a_spreadsheet_is_kept():
    write_rows([{"n": 1}], "out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    book.active["A3"] = "=SUM(A2)"
    book.save("out.xlsx")
    write_rows([{"n": 2}], "out.xlsx")
    assert list(backups()) == ["out.xlsx.bak"]


def two_sheets(path):
    book = openpyxl.Workbook()
    book.active.append(["id", "text"])
    book.active.append([1, "cheap"])
    book.create_sheet("notes").append(["=1+1"])
    book.save(path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("book.xlsx", two_sheets),
        ("in.json", '{"study": "wave 1", "data": [{"id": 1, "text": "cheap"}]}'),
        ("in.csv", "id,text\n1,cheap\n2,light, and small\n3,better battery\n"),
    ],
)
def test_parsing_in_place_keeps_the_original(cli, name, content):
    content(name) if callable(content) else Path(name).write_text(content)
    before = Path(name).read_bytes()
    assert cli("parse", name, "--schema", SCHEMA, "-o", name, "--skip-invalid").returncode == 0
    assert backups() == {f"{name}.bak": before}


def test_no_backup_is_overwritten():
    for content in ("first", "second", "first"):
        Path("out.csv").write_text(content)
        write_rows([{"n": 1}], "out.csv")
    assert backups() == {"out.csv.bak": b"first", "out.csv.bak2": b"second"}


@pytest.fixture
def model(cli):
    assert cli("fit", CHOICES, "--schema", SCHEMA, "-o", "model.json").returncode == 0


@pytest.mark.parametrize(
    "command",
    [
        "parse CHOICES --schema SCHEMA -o wave1.csv",
        "augment CHOICES --schema SCHEMA -o wave1.csv",
        "rank model.json CHOICES -o wave1.csv",
        "weights model.json -o wave1.csv",
        "schema init CHOICES -o wave1.csv",
    ],
)
def test_a_survey_in_the_way_is_kept(cli, model, command):
    survey = b"person,a_price,b_price,chosen\np1,1,2,A\n"
    Path("wave1.csv").write_bytes(survey)
    paths = {"CHOICES": CHOICES, "SCHEMA": SCHEMA}
    result = cli(*(paths.get(word, word) for word in command.split()))
    assert backups() == {"wave1.csv.bak": survey}
    assert "kept as wave1.csv.bak" in result.stderr


def test_the_schema_and_another_output_are_refused(cli):
    Path("schema.json").write_text('{"features": [{"name": "price", "type": "number"}]}')
    before = Path("schema.json").read_text()
    result = cli("parse", CHOICES, "--schema", "schema.json", "-o", "schema.json")
    assert (result.returncode, Path("schema.json").read_text()) == (2, before)
    result = cli("fit", CHOICES, "--schema", SCHEMA, "-o", "x", "--report", "./x")
    assert (result.returncode, Path("x").exists()) == (2, False)
    assert "two outputs can't share" in result.stderr


# Each stands for a place where a library hides the interrupt from the command.
_PRESS = "signal.raise_signal(signal.SIGINT)"
_WRAPPED = f"""
def main():
    try: {_PRESS}
    except KeyboardInterrupt: raise ValueError("cannot serialise") from None
"""
_IN_A_FINALISER = f"""
class Dropped:
    def __del__(self): {_PRESS}
def main():
    Dropped()
    for _ in range(3000): time.sleep(0.01)
"""


@pytest.mark.parametrize("main", [_WRAPPED, _IN_A_FINALISER])
def test_an_interrupt_that_a_library_hides_ends_the_command_quietly(main):
    script = (
        f"import signal, sys, time, types\n{main}\n"
        "sys.modules['pragpref.cli.main'] = types.SimpleNamespace(main=main)\n"
        "from pragpref.__main__ import run; run()"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (130, "")


def test_ctrl_c_during_imports_is_quiet():
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "pragpref",
        "parse",
        "-",
        "--schema",
        SCHEMA,
    ]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        next(line for line in run.stderr if "typer" in line)
        run.send_signal(signal.SIGINT)
        rest = run.stderr.read()
    assert (run.returncode, "Traceback" in rest) == (130, False)
