import csv
import datetime
import errno
import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.core.parse import Mention
from pragpref.files.schemas import load_schema
from pragpref.files.surveys.choices import read_choices
from pragpref.files.tables.output import write_choices, write_rows
from pragpref.files.tables.rows import read_rows
from pragpref.files.texts import read_texts
from pragpref.files.writing import writing

formats = pytest.mark.parametrize("extension", ["jsonl", "json", "csv", "tsv", "xlsx", "parquet"])
PIECES = [*"=+-@'\",;|\t\r\n é👍\u2028[{1", "a", "<r>", "</r>", "text", "http://x", "\x1b", "NaN"]


def listing():
    return sorted(path.name for path in Path().iterdir())


@formats
@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(texts=st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), min_size=1))
def test_any_text_reads_back(extension, texts):
    rows = [{"id": f"0{n}", "text": text} for n, text in enumerate(texts)]
    assert write_rows(rows, f"out.{extension}") == len(rows)
    assert [{"id": r.id, "text": r.text} for r in read_texts(f"out.{extension}")] == rows


@formats
def test_choices_read_back(laptops, extension):
    options = [{"price": n / 3, "touch_screen": n > 1, "finish": "silver"} for n in range(30)]
    choices = [
        Choice(id="007", options=options[:2], chosen=1, feature_choices={"price": 1}),
        Choice(id="8", person="p", options=options[:3], chosen="tie", mask=[0, 1, 0], source="7"),
        Choice(
            id="9", options=options, chosen=1, mentions=[Mention(feature="price", stance="less")]
        ),
    ]
    write_choices(choices, laptops, f"out.{extension}")
    assert read_choices(f"out.{extension}", laptops) == choices


@formats
def test_late_columns_and_odd_values_are_kept(extension):
    rows = [{"id": 1, "x": float("nan")}] * 200 + [{"id": "a", "x": 2**70, "error": "\ud83d"}]
    write_rows(rows, f"out.{extension}")
    first, *_, last = (row.values for row in read_rows(f"out.{extension}"))
    assert first["x"] in (None, "")
    assert (last["id"], str(last["x"]), len(last["error"])) == ("a", str(2**70), 1)


@formats
def test_no_rows(extension):
    assert write_rows([], f"out.{extension}") == 0
    assert list(read_rows(f"out.{extension}")) == []


def test_formulas_stay_text():
    rows = [{"=name": "=1+1", "b": "{=A1}", "c": "-5", "d": -5}]
    write_rows(rows, "out.xlsx")
    write_rows(rows, "out.csv")
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [(c.value, c.data_type) for c in sheet[2][:2]] == [("=1+1", "s"), ("{=A1}", "s")]
    header, cells = csv.reader(Path("out.csv").read_text().splitlines())
    assert (header[0], cells) == ("'=name", ["'=1+1", "{=A1}", "-5", "-5"])


def test_a_cell_too_long_for_a_sheet_is_not_cut():
    with pytest.raises(InputError, match=r"row 2: .*32,767 characters"):
        write_rows([{"text": "x" * 40_000}], "out.xlsx")
    assert listing() == []


@pytest.mark.parametrize(
    ("destination", "message"),
    [("out.pdf", "use one of .jsonl"), ("no/out.csv", "folder doesn't exist"), (".", "a folder")],
)
def test_a_bad_destination_is_refused_before_any_work(destination, message):
    rows = iter([{"id": 1}])
    with pytest.raises(InputError, match=message):
        write_rows(rows, Path(destination))
    assert next(rows) == {"id": 1}


@formats
def test_a_failure_leaves_the_earlier_output(extension):
    def rows():
        yield {"id": 1}
        raise OSError(errno.ENOSPC, "No space left on device")

    path = Path(f"out.{extension}")
    path.write_text("earlier")
    with pytest.raises(OSError, match="No space"):
        write_rows(rows(), path)
    assert (path.read_text(), listing()) == ("earlier", [path.name])


def test_killed_runs_leave_no_output_and_no_pile():
    script = (
        "import os; from pragpref.files.tables.output import write_rows;"
        "write_rows(({'n': n} if n < 5000 else os._exit(9) for n in range(5001)), 'out.jsonl')"
    )
    for _ in range(2):
        assert subprocess.run([sys.executable, "-c", script]).returncode == 9
        assert listing() == [".out.jsonl.lock", ".out.partial.jsonl"]
    write_rows([{"n": 1}], "out.jsonl")
    assert listing() == ["out.jsonl"]


def test_writing_works_where_an_open_file_cannot_be_deleted(monkeypatch):
    def unlink_as_on_windows(path, missing_ok=False, unlink=Path.unlink):
        if path.resolve() in {each.resolve() for each in Path("/proc/self/fd").glob("*")}:
            raise PermissionError(errno.EACCES, "the file is in use")
        unlink(path, missing_ok)

    monkeypatch.setattr(Path, "unlink", unlink_as_on_windows)
    write_rows([{"n": 1}], "out.jsonl")
    assert listing() == ["out.jsonl"]


def test_permissions_and_links_are_kept():
    Path("plain").touch()
    write_rows([], "out.jsonl")
    assert Path("out.jsonl").stat().st_mode == Path("plain").stat().st_mode
    Path("out.jsonl").chmod(0o600)
    Path("link").symlink_to("out.jsonl")
    with writing("link") as path:
        path.write_text("new")
    assert Path("out.jsonl").read_text() == "new"
    assert stat.S_IMODE(Path("out.jsonl").stat().st_mode) == 0o600


def test_devices_are_written_in_place(capsys):
    assert write_rows([{"id": 1}], os.devnull) == 1
    assert Path(os.devnull).is_char_device()
    write_rows([{"text": "a\u2028b"}], "/dev/stdout")
    (line,) = capsys.readouterr().out.splitlines()
    assert json.loads(line) == {"text": "a\u2028b"}


@formats
def test_every_kind_of_answer_reads_back(prices, extension, caplog):
    age = {"name": "age", "type": "number"}
    schema = load_schema(prices.model_dump() | {"facts": [age]})
    options = [{"price": n} for n in range(4)]
    shared = {"person": "p", "weight": 0.5, "facts": {"age": 30}}
    choices = [
        Choice(id="1", options=options[:2], chosen="none", **shared),
        Choice(id="2", options=options, chosen=2, ranking=[2, 0, 3], **shared),
        Choice(id="3", options=options[:3], chosen=1, worst=0, **shared),
    ]
    write_choices([c.to_record() | {"seconds": 2.5} for c in choices], schema, f"out.{extension}")
    assert read_choices(f"out.{extension}", schema) == choices


def test_no_choices_still_have_a_header(prices):
    write_choices([], prices, "out.csv")
    assert Path("out.csv").read_text() == "id,person,a_price,b_price,chosen,reason\n"


def test_accents_get_the_mark_that_excel_needs():
    write_rows([{"text": "plain"}], "plain.csv")
    write_rows([{"text": "plain"}, {"text": "café"}], "accents.csv")
    assert Path("plain.csv").read_bytes().startswith(b"text")
    assert Path("accents.csv").read_bytes().startswith(b"\xef\xbb\xbftext")


def test_parquet_keeps_its_types():
    frame = pl.DataFrame(
        {
            "id": pl.Series([1, 2], dtype=pl.Int32),
            "day": [datetime.date(2024, 3, 1), None],
            "at": pl.Series([0, 1000], dtype=pl.Datetime("ms", "Europe/Paris")),
            "cost": pl.Series(["1.50", "2.25"]).cast(pl.Decimal(6, 2)),
            "share": pl.Series([0.1, 2], dtype=pl.Float32),
            "tags": [["a"], []],
            "place": [{"x": 1}, {"x": 2}],
            "team": pl.Series(["red", "red"], dtype=pl.Categorical),
            "nothing": pl.Series([None, None], dtype=pl.Int8),
        }
    )
    frame.write_parquet("in.parquet")
    rows = [row.values | {"id": str(row.values["id"])} for row in read_rows("in.parquet")]
    write_rows(rows, "out.parquet", like="in.parquet")
    written = pl.read_parquet("out.parquet")
    assert (written.schema, written.rows()) == (frame.schema, frame.rows())
    write_rows(rows, "out.parquet")
    kept = pl.read_parquet("out.parquet").select("day", "tags", "place")
    assert kept.rows() == frame.select("day", "tags", "place").rows()
