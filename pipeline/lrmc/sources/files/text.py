"""Text files: delimited tables, and Massey's list of scores."""

import csv
import io
import re
from itertools import zip_longest

import chardet
import polars as pl

from lrmc.errors import LrmcError
from lrmc.sources.files.aliases import Named, locate
from lrmc.sources.files.cells import INVISIBLE
from lrmc.sources.files.grid import HEADER_SEARCH_ROWS, IsHeader, grid_table
from lrmc.sources.files.massey import is_massey, massey_table
from lrmc.sources.files.table import Table, check_cells, check_columns, check_rows, quoted

# A few accented names are too little to tell one legacy code page from another, so only one is offered.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# What the others look like when read as that one: a capital or a sign inside a word, or a word with no plain letter.
_GARBLED = re.compile(r"[a-z][À-ÖØ-ÞŠŽŸŒ]|[A-Za-z][ƒ†‡‰¢-¬¯°±³¶¹¼-¿][a-z]|[À-ÿ]{4}")
DELIMITERS = [",", ";", "\t", "|"]
SAMPLE_CHARACTERS = 8_000


def text_table(name: str, data: bytes, is_header: IsHeader, named: Named) -> Table:
    check_rows(name, max(data.count(b"\n"), data.count(b"\r")) - 1)
    check_cells(name, max(data.count(delimiter.encode()) for delimiter in DELIMITERS))
    text = INVISIBLE.sub("", decode(name, data))
    sample = text[:SAMPLE_CHARACTERS]
    if is_massey(sample):
        return massey_table(name, text)
    rows = _split(name, text, _delimiter(sample, named))
    grid = pl.DataFrame([pl.Series(str(at), cells, dtype=pl.String) for at, cells in enumerate(zip_longest(*rows))])
    table = grid_table(name, grid, is_header, named)
    if table.height and is_header(table.layout()):
        _refuse_spilled_cells(table)
    return table


def _delimiter(sample: str, named: Named) -> str:
    """The one under which some line has the most known headers; failing that, the commonest."""
    lines = sample.splitlines()[:HEADER_SEARCH_ROWS]

    def evidence(delimiter: str) -> tuple[int, int]:
        rows = (line.split(delimiter) for line in lines if delimiter in line)
        return max((len(locate(row, named).positions) for row in rows), default=0), sample.count(delimiter)

    return max(DELIMITERS, key=evidence)


def decode(name: str, data: bytes) -> str:
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)["encoding"]
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeError:
        raise LrmcError(f"{name} is not text in a known encoding. Save it as CSV in UTF-8.") from None
    if not (encoding or "utf").lower().startswith("utf") and (garbled := _GARBLED.search(text)):
        near = quoted(text[max(garbled.start() - 8, 0) : garbled.end() + 8])
        raise LrmcError(f"{name} is in an old encoding that would garble names, as in {near}. Save it as CSV in UTF-8.")
    return text


def _split(name: str, text: str, delimiter: str) -> list[list[str]]:
    # Strict, or a stray quote would swallow the rows after it.
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        raise LrmcError(f"{name}, row {len(rows) + 1}: a quote is unclosed or misplaced ({error}).") from None
    width = max(map(len, rows), default=0)
    check_cells(name, width * len(rows))
    check_columns(name, width)
    return rows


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
