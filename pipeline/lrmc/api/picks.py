"""The pick sheet, for the command and the site: filters, confidence points and the record."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import duckdb

from lrmc.api.rankings import ranking
from lrmc.warehouse.reading import Rows, query


@dataclass(frozen=True)
class Filter:
    conference: str | None = None
    team_id: int | None = None
    top: int | None = None

    def keeps(self, game: dict[str, Any]) -> bool:
        ranks = [game[side] for side in ("home_rank", "away_rank") if game[side]]
        return (
            self.conference in (None, game["home_conference"], game["away_conference"])
            and self.team_id in (None, game["home_team_id"], game["away_team_id"])
            and (self.top is None or any(rank <= self.top for rank in ranks))
        )


class Slates:
    """A season's picks, in order of kickoff. `latest` is its last row of `rated_weeks`."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, latest: Mapping[str, Any], division: str = "fbs") -> None:
        self._connection, self._latest = connection, latest
        self.season = query(
            connection,
            "SELECT * EXCLUDE (has_fbs_side, has_fcs_side) FROM pick_sheet "
            f"WHERE season = $season AND has_{division}_side ORDER BY game_date, game_time, kickoff, game_id",
            season=latest["season"],
        )
        self.left = [game for game in self.season if game["state"] == "to_come"]
        self.coming = [game for game in self.season if game["is_next"]]

    def of_week(self, week: int) -> Rows:
        """All by the ranks going into that week, even a game of it that is still to be played."""
        games = [game for game in self.season if game["week"] == week]
        if week > self._latest["week"] or all(game["state"] != "to_come" for game in games):
            return games
        ranks = {row["team_id"]: row["rank"] for row in ranking(self._connection, self._latest["season"], week - 1)}
        return [
            game | {f"{side}_rank": ranks.get(game[f"{side}_team_id"]) for side in ("home", "away")} for game in games
        ]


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
