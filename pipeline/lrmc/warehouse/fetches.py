"""The tables `fetches` and `kept_rows`: what became of each part when it was last asked for."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

import polars as pl

from lrmc.declarations import read_sql
from lrmc.warehouse.contents import seasons_by_table
from lrmc.warehouse.working import Warehouse


class Part(NamedTuple):
    """What one call gives: a table's season, or one week of it where the source charges by the week."""

    table_name: str
    season: int
    season_type: str | None = None
    week: int | None = None


@dataclass(frozen=True)
class Fetch:
    """A row of `fetches`, with its rows of `kept_rows`. By default, of a part never asked for."""

    source: str | None = None
    answered_at: datetime | None = None
    is_due: bool = True
    is_confirmed: bool = False
    problem: str | None = None
    is_alarm: bool = False
    kept: Mapping[str, datetime] = field(default_factory=dict)


type Fetches = dict[Part, Fetch]


@dataclass(frozen=True)
class Holdings:
    fetches: Fetches
    sources: dict[int, str]  # of each stored season's games
    finished: set[int]
    with_rows: set[Part]  # each table's stored seasons
    # A season's weeks so far, each with its last kickoff.
    weeks: defaultdict[int, list[tuple[tuple[str, int], datetime]]]


def read_holdings(warehouse: Warehouse, now: datetime) -> Holdings:
    """A season that someone has edited counts as never fetched."""
    connection = warehouse.connection
    edited, with_rows = seasons_by_table(connection, "is_pending"), seasons_by_table(connection, "row_count > 0")
    weeks = defaultdict(list)
    for season, season_type, week, last_kickoff in connection.execute(read_sql("weeks_begun"), {"now": now}).fetchall():
        weeks[season].append(((season_type, week), last_kickoff))
    return Holdings(
        {part: last for part, last in _read_fetches(warehouse).items() if part.season not in edited[part.table_name]},
        dict(connection.execute("SELECT season, source FROM seasons WHERE NOT is_absent").fetchall()),
        warehouse.seasons_where("is_finished"),
        {Part(table, season) for table, seasons in with_rows.items() for season in seasons},
        weeks,
    )


def _read_fetches(warehouse: Warehouse) -> Fetches:
    kept: defaultdict[Part, dict[str, datetime]] = defaultdict(dict)
    for *key, item, since in warehouse.connection.execute("FROM kept_rows").fetchall():
        kept[Part(*key)][item] = since
    fetches = {}
    for table, season, season_type, week, *state in warehouse.connection.execute("FROM fetches").fetchall():
        part = Part(table, season, season_type, week)
        fetches[part] = replace(Fetch(*state), kept=kept[part])
    return fetches


def write_fetches(warehouse: Warehouse, fetches: Fetches) -> None:
    rows: dict[str, list[object]] = {
        "fetches": [part._asdict() | vars(fetch) for part, fetch in fetches.items()],
        "kept_rows": [(*part, *each) for part, fetch in fetches.items() for each in fetch.kept.items()],
    }
    for table, its_rows in rows.items():
        warehouse.connection.execute(f"DELETE FROM {table}")
        warehouse.insert(table, pl.DataFrame(its_rows, warehouse.read(table, []).schema, orient="row"))
