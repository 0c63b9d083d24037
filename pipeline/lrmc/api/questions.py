"""Questions that take the model as well as the published file. Nothing here stores anything."""

import re

import duckdb
import numpy as np
import polars as pl

from lrmc.api.inputs import remembered_model, stored_feeds
from lrmc.errors import LrmcError
from lrmc.model.games.league import Window, with_window
from lrmc.model.games.season import Season
from lrmc.model.games.timeline import State
from lrmc.model.lrmc.params import stored_rule
from lrmc.model.rating.in_season import InSeason
from lrmc.model.rating.parts import Feeds
from lrmc.model.rating.predictions import expected_scores, forecast
from lrmc.model.rating.table import rate_week
from lrmc.warehouse.frames import read_seasons, read_strengths, stored_seasons
from lrmc.warehouse.lookup import find_team, rated_week
from lrmc.warehouse.reading import query


def predict_matchup(
    connection: duckdb.DuckDBPyConnection, year: int, week: int, home: str, away: str, is_neutral: bool
) -> dict[str, object]:
    """A row like those of `predictions`, from the ratings of `week`, as if played the week after on equal rest."""
    team_ids = read_seasons(connection, "priors", [year])["team_id"].sort().to_numpy()
    sides = [find_team(connection, name) for name in (home, away)]
    for team_id, name in sides:
        if team_id not in team_ids:
            raise LrmcError(f"{name} has no rating in {year}.")
    if sides[0] == sides[1]:
        raise LrmcError(f"{sides[0][1]} cannot play itself.")
    teams = np.searchsorted(team_ids, [team_id for team_id, _ in sides])
    strengths = read_strengths(connection, year)[week]
    adjusted = remembered_model(connection).adjusted(team_ids[teams], year, week + 1)
    margin, chance = forecast(strengths, teams[:1], teams[1:], np.array([not is_neutral]), adjusted[0] - adjusted[1])
    scores = expected_scores(strengths, teams[:1], teams[1:], margin)
    return {
        "season": year,
        **dict(zip(("home_team_id", "home_team", "away_team_id", "away_team"), sides[0] + sides[1], strict=True)),
        "neutral_site": is_neutral,
        "home_margin": float(margin[0]),
        "home_win_probability": float(chance[0]),
        "rating_week": week,
        **{name: None if np.isnan(points[0]) else float(points[0]) for name, points in scores.items()},
    }


def find_game(connection: duckdb.DuckDBPyConnection, typed: str, season: int | None) -> tuple[int, bool]:
    """A game's id, from that id, two teams or one team's next game; and whether the away side was named first."""
    if re.fullmatch(r"-?\d{1,18}", typed.strip()):
        return int(typed), False
    teams = [
        find_team(connection, name)
        for name in re.split(r"(?i)\s+(?:at|@|vs?\.?|against)\s+", typed.strip(), maxsplit=1)
    ]
    year = rated_week(connection, season, None)["season"]
    games = query(
        connection,
        "FROM all_team_games WHERE season = $season AND team_id = $team AND coalesce(opponent_id = $other, true) "
        "ORDER BY week, kickoff",
        season=year,
        team=teams[0][0],
        other=teams[1][0] if teams[1:] else None,
    )
    chosen = [game for game in games if game["state"] == State.TO_COME][:1] or (games if teams[1:] else [])
    names = " and ".join(name for _, name in teams)
    if not chosen:
        raise LrmcError(
            f"{names} do not meet in {year}." if teams[1:] else f"{names} has no game to come. Name its opponent too."
        )
    if len(chosen) > 1:
        meetings = " or ".join(f"{game['game_id']} (week {game['week']})" for game in chosen)
        raise LrmcError(f"{names} met more than once in {year}. Give --game {meetings}.")
    return chosen[0]["game_id"], chosen[0]["side"] < 0


def what_if(
    connection: duckdb.DuckDBPyConnection, scores: dict[int, tuple[int, int]]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The games with these home and away points, and their season's ratings, biggest change first."""
    found = query(
        connection, "SELECT game_id, season FROM all_games WHERE list_contains($ids, game_id)", ids=list(scores)
    )
    if unknown := scores.keys() - {game["game_id"] for game in found}:
        raise LrmcError(
            f"No game has the id {min(unknown)}. The view team_games lists each team's games with their ids."
        )
    years = {game["season"] for game in found}
    if len(years) > 1:
        raise LrmcError("The games must be of one season.")
    if (0, 0) in scores.values():
        raise LrmcError("A score of 0-0 marks a cancelled game; give another.")
    year = rated_week(connection, years.pop(), None)["season"]

    seasons = stored_seasons(connection, with_window([year]))
    games = read_seasons(connection, "all_games", [year])
    is_supposed = pl.col("game_id").is_in(list(scores))
    # The supposed games count, even if their week is still to come.
    games = games.with_columns(season_week=pl.max_horizontal("season_week", pl.col("week").filter(is_supposed).max()))
    supposed = pl.DataFrame(
        [(game_id, *points, True, State.FINAL.value) for game_id, points in scores.items()],
        schema=games.select("game_id", "home_points", "away_points", "completed", "state").schema,
        orient="row",
    )
    season = Season(games.update(supposed, on="game_id"))
    feeds = stored_feeds(connection, [year])
    # A supposed score has no box score, unless it is the real one.
    changed = supposed.join(games, on=["game_id", "home_points", "away_points"], how="anti")
    supposed_feeds = {**feeds, "box_scores": feeds["box_scores"].join(changed, on="game_id", how="anti")}
    rule = stored_rule(read_seasons(connection, "logit_params", [year]))

    def rated(its_games: Season, its_feeds: Feeds) -> pl.DataFrame:
        model = InSeason.of(Window(seasons | {year: its_games}, year), its_feeds, remembered_model(connection))
        return rate_week(model, season.last_week, rule)

    before = rated(Season(games), feeds).select("team_id", previous_rank="rank", previous_rating="rating")
    moves = (
        rated(season, supposed_feeds)
        .join(before, on="team_id", maintain_order="left")
        .with_columns(
            places_gained=pl.col("previous_rank") - pl.col("rank"),
            rating_change=pl.col("rating") - pl.col("previous_rating"),
        )
        .sort(pl.col("rating_change").abs().round(9), descending=True, maintain_order=True)
    )
    return season.games.filter(is_supposed), moves
