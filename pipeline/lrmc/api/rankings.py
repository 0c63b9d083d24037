"""A ranking, for the command and the site."""

from collections.abc import Mapping
from typing import Any

import duckdb

from lrmc.warehouse.lookup import RATINGS_TABLE
from lrmc.warehouse.reading import Rows, query


def ranking(connection: duckdb.DuckDBPyConnection, season: int, week: int | None, division: str = "fbs") -> Rows:
    """Best first. With no `week`, each week's in turn."""
    return query(
        connection,
        f"FROM {RATINGS_TABLE[division]} WHERE season = $season AND coalesce(week = $week, true) "
        "ORDER BY week, rank, team",
        season=season,
        week=week,
    )


def early_results(connection: duckdb.DuckDBPyConnection, rated: Mapping[str, Any], division: str = "fbs") -> Rows:
    """Results of weeks that are not rated yet, such as Tuesday's. The latest week's records count them."""
    return query(
        connection,
        f"""
        SELECT game_id, game_date FROM all_games
        WHERE season = $season AND season_week = $week AND week > $week AND completed
            AND {"(home_is_fbs OR away_is_fbs)" if division == "fbs" else "'fcs' IN (home_division, away_division)"}
        ORDER BY kickoff
        """,
        season=rated["season"],
        week=rated["week"],
    )
