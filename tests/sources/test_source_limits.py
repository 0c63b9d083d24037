"""Small files that unpack hugely are refused before they are unpacked."""

import gzip
import io
import subprocess
import sys
from zipfile import ZipFile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from source_samples import CSV, save, workbook

from lrmc.errors import LrmcError
from lrmc.sources import read_games
from lrmc.sources.feeds.optional import LINES
from lrmc.sources.files import limits

LONG = "x" * 10_000


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    monkeypatch.setattr(limits, "MAX_CELLS", 10_000)


@pytest.mark.parametrize(
    ("name", "head", "unit", "count", "limit"),
    [
        ("games.json.gz", "[", "[],", 5_000_000, "5,000,000 lists and objects"),
        ("games.json.gz", "[", "0,", 50_000_001, "50,000,000 cells"),
        ("games.jsonl.gz", "", "[[[[[[]]]]]]\n", 900_000, "5,000,000 lists and objects"),
        ("games.jsonl.gz", "{}", "\r", 1_000_001, "1,000,000 rows"),
        ("games.csv.gz", "home,away,pts,pts\n", "ab,", 400_000, "a line of more than 1 MB"),
    ],
)
def test_packed_text(tmp_path, name, head, unit, count, limit):
    with pytest.raises(LrmcError, match=limit):
        read_games(save(tmp_path, gzip.compress((head + unit * count).encode(), 1), name))


def test_a_saved_reply_has_the_same_limits():
    with pytest.raises(LrmcError, match="5,000,000 lists and objects"):
        LINES.parse("lines_2024.json", b"[" + b"[]," * 5_000_000, 2024)


def test_a_long_table_keeps_its_row_numbers_past_blank_and_short_rows(tmp_path):
    with pytest.raises(LrmcError, match="row 12006: 'many'"):
        read_games(save(tmp_path, CSV + "\n" * 12_000 + "2024-09-28,Elm,Oak,3,7\n2024-10-05,Oak,Elm,many,7"))


@pytest.mark.usefixtures("small_limits")
@pytest.mark.parametrize(
    ("cell", "options"),
    [
        (pa.scalar(LONG), {}),
        (pa.scalar([{"words": LONG}]), {}),
        (pa.scalar(LONG.encode(), pa.binary(len(LONG))), {}),
        (pa.scalar(LONG), {"use_dictionary": False, "column_encoding": {"extra": "DELTA_BYTE_ARRAY"}}),
    ],
    ids=["dictionary", "nested", "fixed width", "shared prefixes"],
)
def test_a_parquet_text_counts_once_for_each_cell_that_has_it(tmp_path, cell, options):
    def read(rows):
        game = {"home": "Elm", "away": "Oak", "home_score": 7, "away_score": 3, "extra": cell}
        columns = {header: pa.repeat(value, rows) for header, value in game.items()}
        pq.write_table(pa.table(columns), tmp_path / "games.parquet", row_group_size=60, **options)
        return read_games(tmp_path / "games.parquet")

    assert read(90).height == 90
    with pytest.raises(LrmcError, match="unpacked, holds more than 1 MB"):
        read(110)


COUNT_NEW_THREADS = """
import os, pathlib, sys
from lrmc.sources.files.tables import parquet
before = set(os.listdir("/proc/self/task"))
parquet._check_size("games", pathlib.Path(sys.argv[1]).read_bytes())
print(len(set(os.listdir("/proc/self/task")) - before))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It counts threads in /proc.")
def test_measuring_parquet_starts_no_thread_that_could_hang_the_exit(tmp_path):
    file, packed = tmp_path / "games.parquet", ["home", "away"]
    columns = dict.fromkeys([*packed, "notes"], pa.repeat("Elm", 10))
    pq.write_table(pa.table(columns), file, use_dictionary=packed, column_encoding={"notes": "DELTA_BYTE_ARRAY"})
    assert subprocess.check_output([sys.executable, "-c", COUNT_NEW_THREADS, file], text=True) == "0\n"


@pytest.mark.usefixtures("small_limits")
@pytest.mark.parametrize(
    ("rows", "limit"),
    [
        ("<x:row><x:c t='s'>\n  <x:v>0</x:v></x:c></x:row>" * 60, "1 MB"),
        ("<row>" + "<c><v>1</v></c>" * 100 + "</row>" + "<row><c><v>1</v></c></row>" * 60, "10,000 cells"),
        ('<row r="60"><c r="CV60"><v>1</v></c></row>', "10,000 cells"),
    ],
    ids=["prefixed tags", "no addresses", "far cells"],
)
def test_a_workbook_is_measured_over_all_its_sheets_however_they_are_written(tmp_path, rows, limit):
    parts = {
        f"xl/worksheets/sheet{at}.xml": f'<worksheet xmlns:x="x"><sheetData>{rows}</sheetData></worksheet>'
        for at in (1, 2)
    }
    parts["xl/sharedStrings.xml"] = f'<x:sst xmlns:x="x"><x:si><x:t>{LONG}</x:t></x:si></x:sst>'
    with ZipFile(io.BytesIO(workbook(A=[["a"]], B=[["a"]]))) as plain, ZipFile(tmp_path / "games.xlsx", "w") as copy:
        for name in plain.namelist():
            copy.writestr(name, parts.get(name) or plain.read(name))
    with pytest.raises(LrmcError, match=f"more than {limit}"):
        read_games(tmp_path / "games.xlsx")
