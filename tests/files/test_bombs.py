"""Small files that would unpack to gigabytes."""

import io
import struct
import subprocess
import sys
import zipfile

import openpyxl
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
import xlwt

from pragpref.core.errors import InputError
from pragpref.files.tables.rows import read_rows

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
from pragpref.core.errors import InputError
from pragpref.files.tables.rows import read_rows
for path in sys.argv[1:]:
    try:
        print(len(list(read_rows(path))))
    except InputError as error:
        print(error)
"""


def far_cell(path):
    book = openpyxl.Workbook()
    book.active.append(["id", "text"])
    book.active["XFD1048576"] = "x"
    book.save(path)


def edited(path, part, before, after, cells=1):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        book.add_worksheet().write_column(0, 0, ["text"] + ["SEED"] * cells)
    with zipfile.ZipFile(content) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            xml = old.read(name)
            new.writestr(name, xml.replace(before, after) if part in name else xml)


def shared_text(path):
    """One text of a megabyte, in 5,000 cells."""
    edited(path, "Strings", b"SEED", b"x" * 1_000_000, cells=5000)


def many_texts(path):
    edited(path, "Strings", b"</sst>", b"<si/>" * 10_000_000 + b"</sst>")


def many_declared_texts(path):
    edited(path, "Strings", b'uniqueCount="2"', b'uniqueCount="4000000000"')


def far_cell_without_reference(path):
    row = b'<row r="1048576">' + b"<c/>" * 16_000 + b"<c><v>1</v></c></row>"
    edited(path, "sheet1", b"</sheetData>", row + b"</sheetData>")


def repeated_rows(path):
    row = (
        '<table:table-row table:number-rows-repeated="90000"><table:table-cell office:value="1" '
        'office:value-type="float" table:number-columns-repeated="1000"/></table:table-row>'
    )
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("content.xml", f'<table:table table:name="a">{row}</table:table>')


def sparse_sheet(path):
    """Under the limit of cells, but far more than so small a file can fill."""
    book = openpyxl.Workbook()
    book.active.append(["id", "text"])
    book.active["I1000000"] = "x"
    book.save(path)


def far_xls_cell(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    sheet.write(0, 0, "text")
    sheet.write(65_535, 255, "x")
    book.save(path)


def far_xlsb_cell(path):
    row = b"\x00\x04" + struct.pack("<I", 1_000_000)
    cell = b"\x05\x10" + struct.pack("<IId", 16_000, 0, 1.0)
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("xl/worksheets/sheet1.bin", row + cell)


def long_run(path):
    pq.write_table(pa.table({"text": pa.nulls(3_000_000, pa.bool_())}), path)


def long_list(path):
    values = pa.ListArray.from_arrays([0, 11_000_000], pa.nulls(11_000_000, pa.bool_()))
    pq.write_table(pa.table({"text": values}), path)


def dictionary_text(path):
    texts = pa.DictionaryArray.from_arrays([0] * 5000, ["x" * 1_000_000])
    pq.write_table(pa.table({"text": texts}), path, store_schema=False, write_statistics=False)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
def test_each_is_refused_within_two_gigabytes(tmp_path, monkeypatch):
    monkeypatch.setenv("POLARS_MAX_THREADS", "1")  # Each thread reserves addresses.
    makers = [far_cell, far_cell_without_reference, shared_text, many_texts, repeated_rows]
    makers += [many_declared_texts, long_run, long_list, dictionary_text]
    makers += [sparse_sheet, far_xls_cell, far_xlsb_cell]
    paths = [tmp_path / make.__name__ for make in makers]
    for make, path in zip(makers, paths, strict=True):
        make(path)
        assert path.stat().st_size < 100_000
    pl.DataFrame({"text": ["a", "b"]}).write_parquet("fine.parquet")
    command = [sys.executable, "-c", CAPPED, *paths, "fine.parquet"]
    *refusals, fine = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    assert ["limit" in line for line in refusals] == [True] * len(makers)
    assert fine == "2"


def test_a_far_format_takes_no_room(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["id", "text"])
    book.active.append(["1", "cheap"])
    book.active["XFD1048576"].number_format = "0.00"
    book.save(tmp_path / "in.xlsx")
    assert [row.values for row in read_rows("in.xlsx")] == [{"id": "1", "text": "cheap"}]


def test_a_cut_workbook_is_refused(tmp_path):
    far_cell(path := tmp_path / "in.xlsx")
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(InputError, match="not a readable workbook"):
        read_rows(path)
