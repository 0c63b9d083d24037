"""Naming games in messages, and finding those that cannot be rated."""

import polars as pl

from lrmc.model.games.timeline import State

_home_points, _away_points = pl.col("home_points"), pl.col("away_points")
_FAULT = (
    pl.when(pl.col("home_team_id") == pl.col("away_team_id"))
    .then(pl.lit("has a team playing itself"))
    .when(pl.col("completed") & (_home_points + _away_points).is_null())
    .then(pl.lit("is finished but has no score"))
    .when((_home_points < 0) | (_away_points < 0))
    .then(pl.lit("has negative points"))
)


def faulty_games(games: pl.DataFrame) -> list[str]:
    """A line for each game that cannot be rated."""
    twice = pl.when(pl.col("game_id").is_duplicated()).then(pl.lit("appears twice with different details"))
    reason = pl.coalesce(twice, pl.when(pl.col("state") != State.NOT_PLAYED.value).then(_FAULT))
    return describe_games(games.with_columns(reason=reason).drop_nulls("reason"))


def describe_games(games: pl.DataFrame) -> list[str]:
    """A sentence for each row's `reason`. Negative ids are ours, and mean nothing to the reader."""
    date = "game_date" if "game_date" in games.columns else "kickoff"
    rows = games.select("game_id", "away_team", "home_team", "season", date, "reason").iter_rows()
    return [
        f"Game {f'{game_id} ' if game_id > 0 else ''}({away} at {home}"
        f"{f', {day:%Y-%m-%d}' if day else f', {season}' if season else ''}) {reason}."
        for game_id, away, home, season, day, reason in rows
    ]
