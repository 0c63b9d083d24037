"""Stored tables as the frames and arrays that the model takes, from the working or the published file."""

from collections.abc import Iterable

import duckdb
import polars as pl

from lrmc.model.games.season import Season, split_seasons
from lrmc.model.rating.in_season import Strengths
from lrmc.model.rating.table import stored_strengths
from lrmc.warehouse.reading import among


def read_seasons(connection: duckdb.DuckDBPyConnection, table: str, seasons: Iterable[int]) -> pl.DataFrame:
    """Within a season, rows come in the order in which they were written."""
    return pl.DataFrame(connection.sql(f"FROM {table} WHERE {among(seasons)}"))


def by_season(rows: pl.DataFrame) -> dict[int, pl.DataFrame]:
    return {int(part["season"][0]): part for part in rows.partition_by("season")}


def stack(parts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat([part for part in parts if part.height] or [pl.DataFrame()])


def is_same(rows: pl.DataFrame, others: pl.DataFrame) -> bool:
    """In any order."""
    return rows.height == others.height and rows.hash_rows().sort().equals(others.hash_rows().sort())


def stored_seasons(connection: duckdb.DuckDBPyConnection, seasons: Iterable[int]) -> dict[int, Season]:
    return split_seasons(read_seasons(connection, "all_games", seasons).sort("season", maintain_order=True))


def read_strengths(connection: duckdb.DuckDBPyConnection, season: int) -> list[Strengths]:
    """Every team's strength in each week from 0."""
    tables = "weekly_ratings", "non_fbs_ratings", "rated_weeks"
    return stored_strengths(*(read_seasons(connection, table, [season]) for table in tables))
