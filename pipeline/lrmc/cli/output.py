"""Data goes to standard output, in one of four formats; messages go to standard error."""

import json
import logging
import math
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from lrmc.api.connection import connect
from lrmc.cli.options import Format
from lrmc.errors import LrmcError
from lrmc.warehouse.formats import read_info
from lrmc.wording import SIMULATED_NOTE, write_csv

type Row = Mapping[str, Any]
# For people: each heading, with the column to show under it or a function of the row.
type Headings = Mapping[str, str | Callable[[Row], object]]

_NUMERIC = re.compile(r"[-+<>±▲▼]?[\d.,]*(-\d+)*%?")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def say(message: str) -> None:
    print(message, file=sys.stderr)


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def opened(db: Path, form: Format | None = None) -> Iterator[duckdb.DuckDBPyConnection]:
    with connect(db) as connection:
        if read_info(connection).is_simulated:
            # A table for people carries the note wherever it is pasted.
            print(f"{SIMULATED_NOTE}\n", file=sys.stdout if form and form.is_for_people else sys.stderr)
        try:
            yield connection
        except duckdb.Error as error:
            raise LrmcError(str(error)) from None


def show(rows: Sequence[Row], form: Format, headings: Headings, title: str = "", columns: Sequence[str] = ()) -> None:
    """`columns` are the header of a CSV that has no rows."""
    if form == Format.CSV:
        write_csv(sys.stdout, list(rows[0]) if rows else columns, [list(row.values()) for row in rows])
    elif form == Format.JSON:
        print(json.dumps(_finite(rows), default=_plain, ensure_ascii=False, indent=1))
    else:
        cells = [[row[how] if isinstance(how, str) else how(row) for how in headings.values()] for row in rows]
        text = [[_CONTROL.sub(" ", "" if cell is None else str(cell)) for cell in row] for row in (headings, *cells)]
        print(_markdown(text, title) if form == Format.MARKDOWN else _table(text, title))


def first(rows: Sequence[Row], count: int | None, form: Format) -> Sequence[Row]:
    return rows[: count or (25 if form.is_for_people else None)]


def _table(text: list[list[str]], title: str) -> str:
    """Laid out here because Rich's tables crop cells to the terminal, and take seconds over a large league."""
    from rich.cells import cell_len

    columns = []
    for heading, *cells in zip(*text, strict=True):
        width, is_number = max(map(cell_len, (heading, *cells))), all(map(_NUMERIC.fullmatch, cells))
        padded = [(" " * (width - cell_len(cell)), cell) for cell in (heading, "─" * width, *cells)]
        columns.append([gap + cell if is_number else cell + gap for gap, cell in padded])
    lines = ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
    return "\n".join([_CONTROL.sub(" ", title), "", *lines, ""] if title else lines)


def _markdown(text: list[list[str]], title: str) -> str:
    def escaped(words: str) -> str:
        return re.sub(r"([\\|<>*`\[\]]|\b_|_\b)", r"\\\1", words)

    rule = ["--:" if all(map(_NUMERIC.fullmatch, cells)) else "---" for _, *cells in zip(*text, strict=True)]
    header, *rows = ([escaped(cell) for cell in row] for row in text)
    lines = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
    return "\n".join([f"**{escaped(title)}**", "", *lines, ""] if title else lines)


def _finite(value: object) -> object:
    """JSON has no NaN."""
    if isinstance(value, Mapping):
        return {str(key): _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _plain(value: Any) -> object:
    return float(value) if hasattr(value, "__float__") else str(value)
