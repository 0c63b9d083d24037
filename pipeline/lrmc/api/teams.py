"""Why a team stands where it does, for the command and the site."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import duckdb

from lrmc import wording
from lrmc.api.rankings import ranking
from lrmc.declarations import read_sql
from lrmc.warehouse.lookup import RATINGS_TABLE, rated_week
from lrmc.warehouse.reading import Rows, grouped, query


@dataclass(frozen=True)
class TeamSheet:
    """One team as of one week. Each game has its `other_inputs` in words."""

    standing: dict[str, Any]
    division: str
    parts: Rows  # of the rating: the preseason prior, then each game
    prior: dict[str, float]  # what adds up to the prior's level
    schedule: Rows
    unrated: Rows  # in the record and not in the rating: forfeits, and results of weeks that are not rated yet
    to_come: Rows


def team_sheets(
    connection: duckdb.DuckDBPyConnection, rated: Mapping[str, Any], team_id: int | None = None
) -> dict[int, TeamSheet]:
    """Of every rated team, or of the one."""
    season, week = rated["season"], rated["week"]
    is_latest = week == rated_week(connection, season, None)["week"]

    def by_team(sql: str, **params: object) -> dict[int, Rows]:
        return grouped(query(connection, sql, season=season, team_id=team_id, **params), "team_id")

    its = "WHERE coalesce(team_id = $team_id, true)"
    parts = by_team(f"FROM rating_parts($season, $week, with_fcs := true) {its} ORDER BY week, kickoff", week=week)
    inputs = by_team(f"FROM input_parts($season, $week) {its} ORDER BY part <> 'past_seasons', part", week=week)
    situations, schedules = by_team(read_sql("situations_to_come")), by_team(read_sql("team_schedules"), week=week)

    def sheet(standing: dict[str, Any], division: str) -> TeamSheet:
        team = standing["team_id"]
        in_rating = {part["game_id"] for part in parts[team]}
        in_record = [game for game in schedules[team] if is_in_record(game, week, is_latest)]
        to_come = [game for game in schedules[team] if is_latest and not game["completed"]]
        return TeamSheet(
            standing,
            division,
            _with_other_inputs(parts[team], inputs[team]),
            wording.prior_parts(parts[team][0], inputs[team]),
            schedules[team],
            [game for game in in_record if game["game_id"] not in in_rating],
            _with_other_inputs(to_come, situations[team]),
        )

    return {
        standing["team_id"]: sheet(standing, division)
        for division in RATINGS_TABLE
        for standing in ranking(connection, season, week, division)
        if team_id in (None, standing["team_id"])
    }


def is_in_record(game: Mapping[str, Any], week: int, is_latest: bool) -> bool:
    """The latest week's record also has the results that have come in since."""
    return bool(game["completed"] and (is_latest or game["week"] <= week))


def rated_seasons(connection: duckdb.DuckDBPyConnection, team_id: int) -> list[int]:
    ranked = " UNION ".join(f"SELECT season FROM {table} WHERE team_id = $id" for table in RATINGS_TABLE.values())
    return [row["season"] for row in query(connection, f"{ranked} ORDER BY season", id=team_id)]


def _with_other_inputs(games: Rows, inputs: Rows) -> Rows:
    return [game | {"other_inputs": wording.other_inputs(game, inputs) or None} for game in games]
