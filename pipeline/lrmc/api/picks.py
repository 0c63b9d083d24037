"""The pick sheet, for the command and the site: filters, confidence points and the record."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import duckdb

from lrmc.warehouse.reading import Rows, query


@dataclass(frozen=True)
class Filter:
    is_fcs: bool = False
    conference: str | None = None
    team_id: int | None = None
    top: int | None = None


def picks(
    connection: duckdb.DuckDBPyConnection, season: int, only: Filter, when: str = "true", ranks_of: int | None = None
) -> Rows:
    """The season's games that meet the SQL condition `when`, in order of kickoff.

    The ranks are those going into each game, or else all of the week `ranks_of`. Coming games need that,
    since one left over from the latest rated week was forecast from the week before.
    """
    return query(
        connection,
        f"""
        WITH ranks AS (SELECT team_id, rank FROM weekly_ratings WHERE season = $season AND week = $ranks_of),
        sheet AS (
            SELECT pick_sheet.* REPLACE (
                if($ranks_of IS NULL, home_rank, home.rank) AS home_rank,
                if($ranks_of IS NULL, away_rank, away.rank) AS away_rank
            )
            FROM pick_sheet
            LEFT JOIN ranks AS home ON home.team_id = home_team_id
            LEFT JOIN ranks AS away ON away.team_id = away_team_id
        )
        SELECT * EXCLUDE (has_fbs_side, has_fcs_side) FROM sheet
        WHERE season = $season AND if($is_fcs, has_fcs_side, has_fbs_side) AND {when}
            AND ($conference IS NULL OR $conference IN (home_conference, away_conference))
            AND ($team_id IS NULL OR $team_id IN (home_team_id, away_team_id))
            AND ($top IS NULL OR least(home_rank, away_rank) <= $top)
        ORDER BY game_date, game_time, kickoff, game_id
        """,
        season=season,
        ranks_of=ranks_of,
        **vars(only),
    )


def with_confidence(games: Rows) -> Rows:
    """As in a confidence pool: the surest of n picks gets n points, and the least sure 1."""
    by_doubt = sorted(games, key=lambda game: abs(game["home_win_probability"] - 0.5))
    points = {game["game_id"]: place for place, game in enumerate(by_doubt, start=1)}
    return [game | {"confidence": points[game["game_id"]]} for game in games]


def pick_record(games: Sequence[dict[str, Any]]) -> dict[str, Any]:
    right, covered = ([game[column] for game in games] for column in ("is_right", "beat_spread"))
    misses = [abs(game["error"]) for game in games if game["error"] is not None]
    return {
        "games": len(misses),
        "right": right.count(True),
        "wrong": right.count(False),
        "spread_wins": covered.count(True),
        "spread_losses": covered.count(False),
        "mae": sum(misses) / len(misses) if misses else None,
    }
