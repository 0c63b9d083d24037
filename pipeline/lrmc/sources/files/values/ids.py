"""Ids as a file gives them. One that is no number gets a made-up one, negative so that it cannot pass for the API's."""

import hashlib

import polars as pl

from lrmc.sources.files.tables.table import Table
from lrmc.sources.files.values import cells

# Small enough to survive a trip through a float, as in JavaScript or a pandas column with gaps.
ID_BITS = 52


def made_up_id(text: str) -> int:
    digest = hashlib.blake2b(text.encode(), digest_size=8).digest()
    return -1 - (int.from_bytes(digest) >> (64 - ID_BITS))


def given_ids(table: Table, column: pl.Series) -> pl.Series:
    """Whole numbers stay as they are; any other id, such as 2024_01_KC, stands for a made-up number."""
    if column.dtype.is_integer() or column.dtype == pl.String:
        numbers = column.cast(pl.Int64, strict=False)
        if numbers.null_count() == column.null_count():
            return numbers
    return cells.convert(table, column, _parse_id, pl.Int64())


def _parse_id(cell: str) -> int | None:
    if cell.lower() in cells.MISSING:
        return None
    digits = cell.removesuffix(".0")
    return int(digits) if digits.removeprefix("-").isdecimal() and len(digits) <= 18 else made_up_id(cell)
