"""Stage 2: the tables in a file's bytes, with a module for each format."""

from lrmc.sources.files.aliases import Named
from lrmc.sources.files.contents import Contents
from lrmc.sources.files.tables.grid import IsHeader
from lrmc.sources.files.tables.records import json_lines_table, json_table, polars_table
from lrmc.sources.files.tables.table import Table
from lrmc.sources.files.tables.text import text_table


def tables_in(contents: Contents, is_header: IsHeader, named: Named = ()) -> list[Table]:
    """The file's table, or one for each sheet. A file with an unknown ending is read as text."""
    name, data = contents.name, contents.data
    if contents.suffix == ".json":
        return [json_table(name, data, named)]
    if contents.suffix in (".jsonl", ".ndjson"):
        return [json_lines_table(name, data, named)]
    # The libraries behind these two are slow to import.
    if contents.suffix == ".parquet":
        from lrmc.sources.files.tables.parquet import parquet_frame

        return [polars_table(name, parquet_frame(name, data))]
    if contents.suffix in (".xlsx", ".xlsm"):
        from lrmc.sources.files.tables.workbook import workbook_tables

        return workbook_tables(name, data, is_header, named)
    return [text_table(name, data, is_header, named)]
