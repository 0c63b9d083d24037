"""The conferences' standings."""

import duckdb

from lrmc.warehouse.reading import Rows, query


def standings(connection: duckdb.DuckDBPyConnection, season: int) -> Rows:
    """The season's `conference_standings`, each table from the top. Level teams go by their latest rating."""
    return query(
        connection,
        """
        SELECT conference_standings.* FROM conference_standings
        LEFT JOIN (
            SELECT team_id, arg_max(rating, week) AS rating FROM all_ratings WHERE season = $season GROUP BY team_id
        ) USING (team_id)
        WHERE season = $season
        ORDER BY conference, division, place, rating DESC, team
        """,
        season=season,
    )
