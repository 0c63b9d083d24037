"""The shapes that every source delivers: those of the tables that store them. Times are UTC, without a zone."""

from functools import cache

import duckdb
import polars as pl

from lrmc.declarations import declarations
from lrmc.errors import LrmcError

_EMPTY_DATABASE = duckdb.connect(config={"threads": 1})


@cache
def frame_schema(table: str) -> pl.Schema:
    """The column `source` is added when the rows are stored."""
    with _EMPTY_DATABASE.cursor() as cursor:
        cursor.execute(declarations()[table].sql.replace("CREATE TABLE", "CREATE TEMP TABLE"))
        return pl.DataFrame(cursor.sql(f"FROM {table}")).drop("source", strict=False).schema


RAW_GAMES = frame_schema("raw_games")
DEFAULTS: dict[str, bool | str] = {"neutral_site": False, "season_type": "regular"}
HAS_SIDE_MARKED_FBS = pl.any_horizontal(pl.col("home_classification", "away_classification").eq_missing("fbs"))


def refuse_other_seasons(name: str, frame: pl.DataFrame, season: int) -> None:
    others = frame["season"].filter(frame["season"] != season)
    if len(others):
        raise LrmcError(f"{name} should hold season {season}, but holds season {others[0]}.")


def with_defaults(games: pl.DataFrame) -> pl.DataFrame:
    """A source leaves these null where it does not say, so that a stored value can stand in first."""
    return games.with_columns(pl.col(name).fill_null(default) for name, default in DEFAULTS.items())
