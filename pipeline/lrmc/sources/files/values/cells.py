"""Turning a column of cells, however they are spelled, into text, whole numbers or flags."""

import re
import unicodedata
from collections.abc import Callable, Mapping

import polars as pl

from lrmc.errors import LrmcError
from lrmc.sources.files.quoting import quoted
from lrmc.sources.files.tables.table import INVISIBLE, Table

MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "tbd", "tba", "-", "--"} | {
    "\N{EN DASH}",
    "\N{EM DASH}",
}
# Excel writes true and false in the language that it runs in.
FLAGS = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "x", "✓", "wahr", "vrai", "verdadero"], True)
FLAGS |= dict.fromkeys(["false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso"], False)
INT32_MAX = 2**31 - 1


def tidy(text: str) -> str:
    """Text without stray spacing and control characters, its accents composed."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", INVISIBLE.sub("", text))
    return " ".join(text.split())


def as_strings(table: Table, column: pl.Series) -> pl.Series:
    if column.dtype == pl.String:
        return column
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary, pl.Duration):
        raise LrmcError(f"{table.name}: the column {quoted(column.name)} holds {column.dtype}, not plain values.")
    return (column.fill_nan(None) if column.dtype.is_float() else column).cast(pl.String)


def constant(value: object, height: int, dtype: pl.DataType) -> pl.Series:
    return pl.Series([value], dtype=dtype).new_from_index(0, height)


def nulls(height: int, dtype: pl.DataType) -> pl.Series:
    return constant(None, height, dtype)


def filled(column: pl.Series, default: object) -> pl.Series:
    if not column.has_nulls():
        return column
    if not isinstance(default, pl.Series):
        default = constant(default, len(column), column.dtype)
    return column.zip_with(column.is_not_null(), default)


def convert(table: Table, column: pl.Series, parse: Callable[[str], object], dtype: pl.DataType) -> pl.Series:
    """Apply `parse` once to each distinct cell. The text of its ValueError ends the message for that row."""
    column = as_strings(table, column)
    cells = [cell for cell in column.unique(maintain_order=True).to_list() if cell is not None]
    values = []
    for cell in cells:
        try:
            values.append(parse(tidy(cell)))
        except ValueError as error:
            index = (column == cell).arg_true()[0]
            where = f" in the column {quoted(column.name)}" if column.name else ""
            raise table.error(index, f"{quoted(cell)}{where} {error}.") from None
    if not cells:
        return nulls(len(column), dtype)
    if values == cells:
        return column
    return column.replace_strict(cells, pl.Series(values, dtype=dtype), default=None, return_dtype=dtype)


def texts(table: Table, column: pl.Series, clean: Callable[[str], str] = str) -> pl.Series:
    return convert(table, column, lambda cell: clean(cell) or None, pl.String())


def number(cell: str) -> float | None:
    cell = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    if cell.lower() in MISSING:
        return None
    # A comma before three digits may mark thousands, so only shorter decimals are taken.
    if not re.fullmatch(r"[-+]?\d+(\.\d*|,\d\d?)?([eE][-+]?\d+)?", cell):
        raise ValueError("is not a number")
    value = float(cell.replace(",", "."))
    if abs(value) > INT32_MAX:
        raise ValueError("is too large")
    return value


def whole_number(cell: str) -> int | None:
    value = number(cell)
    if value is not None and not value.is_integer():
        raise ValueError("is not a whole number")
    return None if value is None else int(value)


def integers(table: Table, column: pl.Series, parse: Callable[[str], int | None] = whole_number) -> pl.Series:
    if column.dtype.is_integer():
        narrowed = column.cast(pl.Int32, strict=False)
        if narrowed.null_count() == column.null_count():
            return narrowed
    return convert(table, column, parse, pl.Int32())


def flags(table: Table, column: pl.Series, words: Mapping[str, bool] = FLAGS) -> pl.Series:
    def parse(cell: str) -> bool | None:
        if cell.lower() not in words and cell.lower() not in MISSING:
            raise ValueError("is neither true nor false")
        return words.get(cell.lower())

    return column if column.dtype == pl.Boolean else convert(table, column, parse, pl.Boolean())
