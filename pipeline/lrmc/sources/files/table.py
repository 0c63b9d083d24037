"""A table as it was read, before its columns mean anything, and the limits on its size."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from lrmc.errors import LrmcError
from lrmc.sources.files.aliases import Layout, Named, locate

MAX_ROWS = 1_000_000
MAX_BYTES = 500_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 50_000_000
MAX_LINE_BYTES = 1_000_000
MAX_JSON_BRACKETS = 5_000_000


@dataclass(frozen=True)
class Table:
    """Columns named by their headers, which may repeat, and each row's number as its owner counts it."""

    name: str
    columns: list[pl.Series]
    row_numbers: pl.Series
    named: Named = ()
    encoding: str | None = None  # of a text file

    @property
    def headers(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def height(self) -> int:
        return len(self.row_numbers)

    def layout(self) -> Layout:
        layout = locate(self.headers, self.named)
        if layout.repeated:
            header = self.headers[layout.positions[layout.repeated[0]]]
            raise LrmcError(f"{self.name} has more than one column named {header!r}. Rename or remove one.")
        return layout

    def without(self, unwanted: pl.Series) -> "Table":
        keep = ~unwanted.fill_null(False)
        columns = [column.filter(keep) for column in self.columns]
        return replace(self, columns=columns, row_numbers=self.row_numbers.filter(keep))

    def error(self, index: int, problem: str) -> LrmcError:
        return LrmcError(f"{self.name}, row {self.row_numbers[index]}: {problem}")

    def refuse(self, faulty: pl.Series, problem: str, *details: pl.Series) -> None:
        """Raise for the first faulty row, if any. Its `details` fill the `{}`s in `problem`."""
        if faulty.any():
            index = faulty.arg_true()[0]
            raise self.error(index, problem.format(*(detail[index] for detail in details)))


def numbered(name: str, columns: list[pl.Series], height: int) -> Table:
    """A table whose rows count from 1."""
    return Table(name, columns, pl.int_range(1, height + 1, eager=True))


def check_rows(name: str, rows: int) -> None:
    if rows > MAX_ROWS:
        raise LrmcError(f"{name} has more than {MAX_ROWS:,} rows, which is the limit.")


def check_lines(name: str, data: bytes, headers: int = 0) -> None:
    """Before the text is split, since its pieces take many times the memory."""
    check_rows(name, max(data.count(b"\n"), data.count(b"\r")) - headers)
    if max(map(len, data.splitlines()), default=0) > MAX_LINE_BYTES:
        raise LrmcError(f"{name} has a line of more than {MAX_LINE_BYTES / 1e6:g} MB, which is the limit.")


def check_json(name: str, data: bytes) -> None:
    """Before it is parsed, since two brackets become a list of 56 bytes."""
    if data.count(b"[") + data.count(b"{") > MAX_JSON_BRACKETS:
        raise LrmcError(f"{name} has more than {MAX_JSON_BRACKETS:,} lists and objects, which is the limit.")
    check_cells(name, data.count(b","))


def check_bytes(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise LrmcError(f"{name} holds more than {MAX_BYTES / 1e6:g} MB, which is the limit.")


def check_cells(name: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise LrmcError(f"{name} has more than {MAX_CELLS:,} cells, which is the limit.")


def check_columns(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise LrmcError(f"{name} has more than {MAX_COLUMNS:,} columns, which is the limit.")


def quoted(value: object) -> str:
    """A value as a message shows it: escaped, and short."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(headers: Sequence[str], most: int = 40) -> str:
    return ", ".join(quoted(header) for header in headers[:most]) + (", ..." if len(headers) > most else "")
