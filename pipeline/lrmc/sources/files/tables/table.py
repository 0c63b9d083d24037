"""A table as it was read, before its columns mean anything."""

import re
from dataclasses import dataclass, replace

import polars as pl

from lrmc.errors import LrmcError

# Terminal colours, control characters and zero-width marks.
INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")


@dataclass(frozen=True)
class Table:
    """Columns named by their headers, which may repeat, and each row's number as its owner counts it."""

    name: str
    columns: list[pl.Series]
    row_numbers: pl.Series
    encoding: str | None = None  # of a text file

    @property
    def headers(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def height(self) -> int:
        return len(self.row_numbers)

    def without(self, unwanted: pl.Series) -> Table:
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
