"""Turning a column of dates, however they are spelled, into times in UTC."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import polars as pl

from lrmc.sources.files.tables.table import Table
from lrmc.sources.files.values.cells import MISSING, as_strings, convert

KICKOFF = pl.Datetime("us")
FIRST_YEAR, LAST_YEAR = 1800, 2200

_API_FORMAT = "%Y-%m-%dT%H:%M:%S.000Z"
_YEAR_LAST = r"(?:^|[^\d/.:-])(\d{1,2})(?:[/.] ?|[- ])(\d{1,2})(?:[/.] ?|[- ])(?:\d{4}|\d\d)\b"
# Not 01-02-03, in which the year could be first or last.
_SHOWS_THE_YEAR = re.compile(r"[A-Za-z]{3}|\d{4}|\d[/.] ?\d{1,2}[/.] ?\d\d")
# People write EST in summer too, so each name means its zone's clock on the day.
_ZONES = {"CET": "Europe/Paris", "CEST": "Europe/Paris", "BST": "Europe/London"} | {
    f"{letter}{season}T": f"America/{city}"
    for letter, city in (("E", "New_York"), ("C", "Chicago"), ("M", "Denver"), ("P", "Los_Angeles"))
    for season in ("", "S", "D")
}
_SPREADSHEET_EPOCH, _UNIX_EPOCH = datetime(1899, 12, 30), datetime(1970, 1, 1)


def kickoffs(table: Table, column: pl.Series) -> pl.Series:
    """A time without an offset or a zone is taken as UTC."""
    if isinstance(column.dtype, pl.Datetime) and column.dtype.time_zone:
        column = column.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    if column.dtype in (pl.Datetime, pl.Date):
        return column.cast(KICKOFF, strict=False)
    column = as_strings(table, column)
    as_api = column.str.to_datetime(_API_FORMAT, time_unit="us", strict=False, cache=False)
    if as_api.null_count() == column.null_count():
        return as_api
    day_first = _is_day_first(table, column)
    return convert(table, column, lambda cell: _parse(cell, day_first), KICKOFF)


def _is_day_first(table: Table, column: pl.Series) -> bool:
    """One order holds for the whole column, and only a number above 12 can show which."""
    if not column.unique().str.contains(_YEAR_LAST).any():
        return False
    first, second = column.str.extract_groups(_YEAR_LAST).struct.unnest().cast(pl.Int32, strict=False)
    day_first, month_first = first > 12, second > 12
    advice = " Write dates as 2024-01-31."
    if day_first.any() and month_first.any():
        odd = min(day_first, month_first, key=lambda rows: rows.sum())
        table.refuse(odd, "the date {!r} has its day and month in another order than the rest." + advice, column)
    if not day_first.any() and not month_first.any():
        table.refuse(first != second, "the date {!r} is ambiguous: day or month could be first." + advice, column)
    return day_first.any()


def _parse(cell: str, day_first: bool) -> datetime | None:
    if cell.lower() in MISSING:
        return None
    try:
        moment = _from_count(cell) or _from_text(cell, day_first)
        if FIRST_YEAR <= moment.year <= LAST_YEAR:
            return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except KeyError as zone:
        raise ValueError(f"has the unknown time zone {zone}. Write its offset, as in 19:30+02:00") from None
    except ValueError, ArithmeticError:
        pass
    raise ValueError("is not a date with a day, a month and a year, such as 2024-01-31")


def _from_count(cell: str) -> datetime | None:
    """A spreadsheet's days, or Unix seconds or milliseconds. The number of digits tells them apart."""
    if not re.fullmatch(r"\d+(\.\d+)?", cell):
        return None
    digits = len(cell.partition(".")[0])
    if digits == 5:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(cell) * 86_400))
    if digits in (9, 10, 12, 13):
        return _UNIX_EPOCH + timedelta(seconds=float(cell) / (1000 if digits > 10 else 1))
    return datetime.strptime(cell.removesuffix(".0") if digits == 8 else "", "%Y%m%d")


def _from_text(cell: str, day_first: bool) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(cell)
    from dateutil.parser import parse  # Most files never get this far.

    # The parser fills missing parts from a default, so two defaults expose an incomplete date.
    day_first = day_first and bool(re.search(_YEAR_LAST, cell))
    one, other = (
        parse(cell, default=default, dayfirst=day_first, tzinfos=_zone)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    if one.date() != other.date() or not _SHOWS_THE_YEAR.search(cell):
        raise ValueError(cell)
    return one


def _zone(name: str | None, offset: int | None) -> ZoneInfo | int | None:
    return ZoneInfo(_ZONES[name]) if name and offset is None else offset
