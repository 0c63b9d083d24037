"""What the ratings foresee: each game, and the whole season."""

from dataclasses import fields

import polars as pl

from lrmc.model.games.league import Window
from lrmc.model.games.season import Season
from lrmc.model.odds.simulation import Simulation
from lrmc.model.odds.table import Odds, has_odds, weekly_odds
from lrmc.model.rating import table as rating_rows
from lrmc.model.rating.predictions import predictions as predict
from lrmc.model.rating.stored import stored_situations
from lrmc_assets.runtime import table

_SITUATIONS = {"game_parts": 0, "models": 0}
_ODDS_TABLES = [field.name for field in fields(Odds)]
_STRENGTHS = {"weekly_ratings": 0, "non_fbs_ratings": 0, "rated_weeks": 0}


@table(group="forecasts", inputs={"all_games": 0, **_SITUATIONS, **_STRENGTHS}, also=["all_predictions"])
def predictions(
    all_games: Season, game_parts: pl.DataFrame, models: pl.DataFrame, **strengths: pl.DataFrame
) -> tuple[pl.DataFrame, ...]:
    """Each game's margin, score and chance of a home win, from the ratings of the week before."""
    rows = predict(
        all_games, stored_situations(all_games, game_parts, models), rating_rows.stored_strengths(**strengths)
    )
    return rows.join(
        all_games.games.filter(all_games.has_ranked_side), on="game_id", how="semi", maintain_order="left"
    ), rows


@table(
    group="forecasts",
    inputs={"all_games": 1, "polls": 0, "teams": 0, **_SITUATIONS, **_STRENGTHS},
    also=_ODDS_TABLES[1:],
)
def season_odds(
    all_games: dict[int, Season],
    polls: pl.DataFrame,
    teams: pl.DataFrame,
    game_parts: pl.DataFrame,
    models: pl.DataFrame,
    **strengths: pl.DataFrame,
) -> tuple[pl.DataFrame, ...]:
    """Each team's record, and its conference, playoff and title odds, from 20,000 simulated seasons."""
    window = Window(all_games, max(all_games))
    if not has_odds(window):
        return (pl.DataFrame(),) * len(_ODDS_TABLES)
    season, weekly = window.season, rating_rows.stored_strengths(**strengths)
    situations = stored_situations(season, game_parts, models)
    odds = weekly_odds(lambda week: Simulation(season, situations, week, weekly, polls, teams), season.last_week)
    return tuple(vars(odds).values())
