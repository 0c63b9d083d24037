"""What an optional feed declares, and how any feed's reply or file becomes rows of its table."""

import logging
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import polars as pl
from polars.selectors import float as floats

from lrmc.declarations import declarations
from lrmc.errors import LrmcError, summarise
from lrmc.sources.files.quoting import quoted
from lrmc.sources.files.tables.records import parse_json
from lrmc.sources.schemas import frame_schema, refuse_other_seasons

log = logging.getLogger(__name__)

type Rows = Iterator[tuple[Any, ...]]
type Week = tuple[str, int]  # the source's season type and week

_MALFORMED = (TypeError, ValueError, AttributeError, OverflowError, pl.exceptions.PolarsError)


@dataclass(frozen=True)
class KeylessFile:
    path: str  # its release's tag and its own stem
    first_season: int
    rows_of: Callable[[pl.DataFrame], pl.DataFrame]
    may_be_last_seasons: bool = False  # for a file that is made once a year, and seldom changes


@dataclass(frozen=True, eq=False)
class Feed:
    table: str  # its SQL file has the columns and the key
    noun: str  # for messages
    route: str  # of the API
    saved_as: str  # a folder holds its replies as NAME_YYYY.json
    rows_of: Callable[[Any, int], Rows]  # from one item of a season's reply, in the table's order
    keyless: tuple[KeylessFile, ...] = ()  # a later file gives only the rows and values that the earlier ones lack
    first_season: int = 0  # in the API
    query: Mapping[str, str] = field(default_factory=dict)
    is_by_week: bool = False  # whether the API needs a call for each week
    needs: tuple[str, ...] = ()  # the columns, beyond the key, that may not be null
    whole: tuple[str, ...] = ()  # rows that share these columns are kept or dropped together; by default, the key

    @property
    def key(self) -> list[str]:
        return str(declarations()[self.table].key).split(", ")

    def empty(self) -> pl.DataFrame:
        return frame_schema(self.table).to_frame()

    def parse(self, name: str, reply: bytes, season: int) -> pl.DataFrame:
        document, schema = parse_json(name, reply), frame_schema(self.table)
        if not isinstance(document, list):
            raise LrmcError(f"{name} should be a list, but is {quoted(document)}.")
        rows: list[tuple[Any, ...]] = []
        faults = []
        for item in document:
            try:
                rows += self.rows_of(item, season)
            except KeyError as error:
                faults.append(f"{quoted(item)} lacks the field {error}.")
            except _MALFORMED:
                faults.append(f"{quoted(item)} is not in the API's form.")
        try:
            columns = zip(*rows, strict=True) if rows else [()] * len(schema)
            frame = pl.DataFrame(dict(zip(schema, columns, strict=True)), schema=schema, strict=False)
        except _MALFORMED as error:
            raise LrmcError(f"{name} is not in the API's form: {quoted(error)}") from None
        return self._usable(name, frame, season, faults)

    def from_file(self, keyless: KeylessFile, name: str, file: pl.DataFrame, season: int) -> pl.DataFrame:
        try:
            rows = keyless.rows_of(file if "season" in file.columns else file.with_columns(season=season))
            frame = pl.concat([self.empty(), rows], how="diagonal_relaxed").cast(self.empty().schema, strict=False)
        except _MALFORMED as error:
            raise LrmcError(f"{name} does not have the expected columns: {quoted(error)}") from None
        return self._usable(name, frame, season, [])

    def _usable(self, name: str, rows: pl.DataFrame, season: int, faults: list[str]) -> pl.DataFrame:
        """A bad row is named and left out. A reply with only bad rows is an error."""
        needed = [column for column in rows.columns if column in self.key or column in self.needs]
        fault = pl.coalesce(
            *(pl.when(pl.col(column).is_null()).then(pl.lit(column)) for column in needed),
            *(pl.when(~pl.col(column).is_finite()).then(pl.lit(column)) for column in rows.select(floats()).columns),
            pl.when(pl.col("season").ne_missing(season)).then(pl.lit("season")),
        )
        for *key, column in rows.select(*self.key, fault=fault).drop_nulls("fault").rows():
            row = ", ".join(f"{name} {value}" for name, value in zip(self.key, key, strict=True))
            faults.append(f"The row with {row} has no usable {column}.")
        usable = rows.filter(fault.is_null())
        if faults and usable.is_empty():
            refuse_other_seasons(name, rows, season)
            raise LrmcError(f"{name} has no usable row. {faults[0]}")
        if faults:
            log.warning("Left out of %s:\n%s", name, summarise(faults))
        return usable.unique(self.key, keep="first", maintain_order=True)


def weeks_played(raw: pl.DataFrame) -> list[Week]:
    """The source's weeks in which one season's games have a result, in order."""
    played = raw.filter("completed", pl.col("season_type").is_in(["regular", "postseason"])).drop_nulls("week")
    return played.select("season_type", "week").unique().sort("season_type", "week", descending=[True, False]).rows()
