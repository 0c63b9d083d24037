"""Looking up teams where there is no warehouse yet, by the same SQL as everywhere else."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb
import polars as pl

from lrmc.model.games.cleaning import SIDES
from lrmc.warehouse.reading import DUCKDB_CONFIG
from lrmc.warehouse.schema import create_schema


@contextmanager
def knowing_teams(games: pl.DataFrame, teams: pl.DataFrame | None) -> Iterator[duckdb.DuckDBPyConnection]:
    """An empty warehouse whose `priors` has the teams of these rows of `all_games`. `teams` are that feed's rows."""
    sides = pl.concat(
        games.select("season", **{name: f"{side}_{name}" for name in ("team_id", "team", "is_fbs")}) for side in SIDES
    )
    with duckdb.connect(config=DUCKDB_CONFIG) as connection:
        create_schema(connection)
        for table, rows in ("priors", sides.unique()), ("teams", teams):
            if rows is not None:
                connection.register("given", rows.to_arrow()).execute(f"INSERT INTO {table} BY NAME FROM given")
        yield connection
