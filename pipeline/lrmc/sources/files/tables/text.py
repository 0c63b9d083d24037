"""Text files: delimited tables, and Massey's list of scores."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, zip_longest

import polars as pl

from lrmc.errors import LrmcError
from lrmc.sources.files.aliases import Named, locate
from lrmc.sources.files.contents import decode
from lrmc.sources.files.limits import check_cells, check_columns, check_lines
from lrmc.sources.files.tables.grid import HEADER_SEARCH_ROWS, IsHeader, grid_table
from lrmc.sources.files.tables.massey import is_massey, massey_table
from lrmc.sources.files.tables.table import INVISIBLE, Table

DELIMITERS = [",", ";", "\t", "|"]
SAMPLE_CHARACTERS = 8_000
_BATCH_ROWS = 5_000


def text_table(name: str, data: bytes, is_header: IsHeader, named: Named) -> Table:
    check_lines(name, data, headers=1)
    check_cells(name, max(data.count(delimiter.encode()) for delimiter in DELIMITERS))
    text, encoding = decode(name, data)
    return replace(_table(name, INVISIBLE.sub("", text), is_header, named), encoding=encoding)


def _table(name: str, text: str, is_header: IsHeader, named: Named) -> Table:
    sample = text[:SAMPLE_CHARACTERS]
    if is_massey(sample):
        return massey_table(name, text)
    table = grid_table(name, _grid(name, text, _delimiter(sample, named)), is_header, named)
    if table.height and is_header(locate(table.headers, named)):
        _refuse_spilled_cells(table)
    return table


def _delimiter(sample: str, named: Named) -> str:
    """The one under which some line has the most known headers; failing that, the commonest."""
    lines = sample.splitlines()[:HEADER_SEARCH_ROWS]

    def evidence(delimiter: str) -> tuple[int, int]:
        rows = (line.split(delimiter) for line in lines if delimiter in line)
        return max((len(locate(row, named).positions) for row in rows), default=0), sample.count(delimiter)

    return max(DELIMITERS, key=evidence)


def _grid(name: str, text: str, delimiter: str) -> pl.DataFrame:
    """A batch at a time, since Python's strings take several times a column's memory."""
    batches, width, height = [pl.DataFrame()], 0, 0
    rows = _rows(name, text, delimiter)
    while batch := list(islice(rows, _BATCH_ROWS)):
        width, height = max(width, *map(len, batch)), height + len(batch)
        check_cells(name, width * height)
        columns = [pl.Series(str(at), cells, dtype=pl.String) for at, cells in enumerate(zip_longest(*batch))]
        batches.append(pl.DataFrame(columns))
    return pl.concat(batches, how="diagonal")


def _rows(name: str, text: str, delimiter: str) -> Iterator[list[str]]:
    # Strict, or a stray quote would swallow the rows after it.
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    count = 0
    try:
        for row in reader:
            check_columns(name, len(row))
            count += 1
            yield row or [""]
    except csv.Error as error:
        raise LrmcError(f"{name}, row {count + 1}: a quote is unclosed or misplaced ({error}).") from None


def _refuse_spilled_cells(table: Table) -> None:
    """An unquoted separator inside a cell pushes the rest of its row under the wrong headers."""
    for column in reversed(table.columns):
        if column.name:
            return
        table.refuse(
            column.is_not_null(),
            "{!r} has no header above it. Name its column, or quote any cell that holds a separator.",
            column,
        )
