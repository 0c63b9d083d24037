"""The Markov chains, and the ratings that are their steady states."""

from collections.abc import Callable
from typing import Any

import polars as pl

from lrmc.ingest.models import store_model
from lrmc.ingest.plan import Request
from lrmc.model import matrix
from lrmc.model.constants import WINDOW
from lrmc.model.games.league import Window
from lrmc.model.games.season import Season
from lrmc.model.lrmc import params
from lrmc.model.lrmc.posts import posts_chain
from lrmc.model.rating import inputs, parts
from lrmc.model.rating import table as rating_rows
from lrmc.model.rating.anchored import game_weights
from lrmc.model.rating.parts import Feeds, Kind
from lrmc.model.rating.priors import priors as preseason
from lrmc.model.rating.stored import stored_model, stored_season
from lrmc.sources import Source
from lrmc.warehouse.working import Warehouse
from lrmc_assets.runtime import fetched_table, sql_check, table

_A_SEASONS_MODEL = {"logit_params": 0, "priors": 0, "game_parts": 0, "models": 0, "all_games": 0}


@fetched_table(group="rating_inputs", after=["all_games", "teams"])
def models(warehouse: Warehouse, source: Callable[[], Source], request: Request) -> set[int]:
    """The user's model file, as it bears on each season. It needs no source, and the warehouse remembers it."""
    return store_model(warehouse, request)


def _feeds(tables: dict[str, Any]) -> Feeds:
    return {name: pl.concat(rows.values()) if isinstance(rows, dict) else rows for name, rows in tables.items()}


@table(
    group="rating_inputs",
    inputs={"all_games": WINDOW, "models": 0, **inputs.feeds_read(Kind.OFFSEASON, Kind.PRESEASON)},
    also=["prior_parts"],
)
def priors(all_games: dict[int, Season], models: pl.DataFrame, **feeds: Any) -> tuple[pl.DataFrame, ...]:
    """Each team's rating before its first game, from earlier seasons and its offseason."""
    window = Window(all_games, max(all_games))
    rows, its_parts = preseason(window, _feeds(feeds), stored_model(models))
    return rows, parts.prior_rows(window.season, its_parts)


@table(
    group="rating_inputs",
    inputs={"all_games": 0, "models": 0, "priors": 0, **inputs.feeds_read(Kind.EVIDENCE, Kind.TOTAL, Kind.SITUATION)},
    also=["box_credits", "season_inputs"],
)
def game_parts(all_games: Season, models: pl.DataFrame, priors: pl.DataFrame, **feeds: Any) -> tuple[pl.DataFrame, ...]:
    """The points that each input gives each game: evidence beyond its score, and each side's situation."""
    model = stored_model(models)
    rows = parts.game_rows(all_games, inputs.game_parts(all_games, _feeds(feeds), model))
    box_scores = rows.filter(part="box_scores").select("game_id", box_credit="points")
    rated = all_games.games.select("season", "game_id", weight=game_weights(all_games, model.constants)).filter(
        all_games.is_played
    )
    counts = {
        "season": all_games.year,
        "fcs_games": (all_games.is_played & ~all_games.has_ranked_side).sum(),
        "box_scores": box_scores.height,
        "recruiting_teams": priors["from_recruiting"].count(),
        "new_coaches": priors["from_new_coach"].count(),
    }
    return rows, rated.join(box_scores, on="game_id", how="left", maintain_order="left"), pl.DataFrame(counts)


ROW_SUMS = sql_check(
    "rows_sum_to_one",
    "Every row sums to 1.",
    """
    SELECT concat('In ', season, ' week ', week, ', the ', chain, ' row of team ', from_team_id,
        ' sums to ', sum(probability), ', not 1.')
    FROM transition_matrix WHERE $SEASONS GROUP BY season, week, chain, from_team_id
    HAVING (abs(sum(probability) - 1) < 1e-9) IS NOT TRUE
    """,
)


@table(group="lrmc", inputs=_A_SEASONS_MODEL, checks=[ROW_SUMS])
def transition_matrix(all_games: Season, **stored: pl.DataFrame) -> pl.DataFrame:
    """For each week, the chance that a voter moves from one team to another: in the posts' chain, and in ours."""
    rule, model = params.stored_rule(stored["logit_params"]), stored_season(all_games, **stored)
    chains = {}
    for week in range(all_games.last_week + 1):
        chains[week, matrix.POSTS] = posts_chain(all_games, week, rule)
        chains[week, matrix.IN_SEASON] = model.chain(week)
    return matrix.to_rows(all_games.year, chains)


FINITE_RATINGS = sql_check(
    "finite_ratings",
    "No rating is infinite or NaN.",
    """
    SELECT concat('In ', season, ' week ', week, ', a rating of ', team, ' is infinite or NaN.')
    FROM weekly_ratings
    WHERE $SEASONS AND isfinite(rating + rating_sd + if(schedule_group IS NULL, 0, lrmc_rating)) IS NOT TRUE
    """,
)


def _top_ten(ratings: pl.DataFrame) -> dict[str, Any]:
    best = ratings.head(10).select("rank", "team", "wins", "losses", pl.col("rating", "lrmc_rating").round(2))
    return {"season": ratings["season"][0], "week": ratings["week"][0], "top_ten": best}


@table(
    group="lrmc",
    inputs={"transition_matrix": 0, **_A_SEASONS_MODEL},
    also=["weekly_ratings", "fcs_ratings", "non_fbs_ratings", "rated_weeks", "game_credits"],
    checks=[FINITE_RATINGS],
    figures=_top_ten,
)
def ratings(transition_matrix: pl.DataFrame, all_games: Season, **stored: pl.DataFrame) -> tuple[pl.DataFrame, ...]:
    """Each FBS team's latest `rating` and `lrmc_rating`, from the steady states of the chains."""
    season, chains = all_games, matrix.from_rows(transition_matrix)
    model, weeks = stored_season(season, **stored), range(season.last_week + 1)
    strengths = {week: model.strengths(week, chains[week, matrix.IN_SEASON]) for week in weeks}
    posts, fcs = {week: chains.get((week, matrix.POSTS)) for week in weeks}, season.is_rated_fcs
    weekly = rating_rows.weekly_ratings(season, strengths, posts, season.is_ranked)
    return (
        weekly.filter(week=season.last_week),
        weekly,
        rating_rows.weekly_ratings(season, strengths, dict.fromkeys(weeks), fcs) if fcs.any() else pl.DataFrame(),
        rating_rows.non_fbs_ratings(season, strengths),
        rating_rows.rated_weeks(model, strengths),
        rating_rows.game_credits(model),
    )
