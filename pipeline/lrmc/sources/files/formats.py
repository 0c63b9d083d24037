"""Reading a file of any supported format into tables."""

import gzip
import io
import zlib
from dataclasses import replace
from pathlib import Path

from lrmc.errors import LrmcError
from lrmc.sources.files import table
from lrmc.sources.files.aliases import Named
from lrmc.sources.files.grid import IsHeader
from lrmc.sources.files.records import json_lines_table, json_table, polars_table
from lrmc.sources.files.table import Table, check_bytes, quoted

READABLE = {".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".xlsm", ".gz"}
# These probably hold games, so passing over them in a folder would lose some unseen.
UNREADABLE = {".xls", ".xlsb", ".ods", ".numbers", ".zip", ".feather"}


def read_bytes(path: Path) -> bytes:
    try:
        check_bytes(str(path), path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise LrmcError(f"Cannot read {path}: {error.strerror}.") from None


def read_tables(path: Path, is_header: IsHeader, named: Named = ()) -> list[Table]:
    """The file's table, or one for each sheet. A file with an unknown ending is read as text."""
    name, suffix = str(path), Path(path.name.lower().removesuffix(".gz")).suffix
    is_packed = path.suffix.lower() == ".gz"
    if suffix in UNREADABLE or (is_packed and suffix in (".parquet", ".tar")):
        ending = suffix + ".gz" * is_packed
        raise LrmcError(f"{name}: {ending} files are not read. Save it as CSV, xlsx, JSON or Parquet.")
    data = _unpacked(name, read_bytes(path)) if is_packed else read_bytes(path)
    if not data or data.isspace():
        raise LrmcError(f"{name} is empty.")
    if suffix == ".json":
        return [json_table(name, data, named)]
    if suffix in (".jsonl", ".ndjson"):
        return [json_lines_table(name, data, named)]
    # The libraries behind the rest are slow to import.
    if suffix == ".parquet":
        from lrmc.sources.files.parquet import parquet_frame

        return [replace(polars_table(name, parquet_frame(name, data)), named=named)]
    if suffix in (".xlsx", ".xlsm"):
        from lrmc.sources.files.workbook import workbook_tables

        return workbook_tables(name, data, is_header, named)
    from lrmc.sources.files.text import text_table

    return [text_table(name, data, is_header, named)]


def _unpacked(name: str, data: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(data)) as stream:
            data = stream.read(table.MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise LrmcError(f"{name} is cut short or is not a gzip file: {quoted(error)}") from None
    check_bytes(f"{name}, unpacked,", len(data))
    return data
