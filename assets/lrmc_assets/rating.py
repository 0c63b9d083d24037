"""The Markov chains, and the ratings that are their steady states."""

from typing import Any

import polars as pl

from lrmc.model import matrix
from lrmc.model.constants import TUNED, WINDOW
from lrmc.model.games.league import Window
from lrmc.model.games.season import Season
from lrmc.model.lrmc import params
from lrmc.model.lrmc.posts import posts_chain
from lrmc.model.rating import extras
from lrmc.model.rating import table as rating_rows
from lrmc.model.rating.extras import Feeds, offseason
from lrmc.model.rating.in_season import InSeason
from lrmc.model.rating.priors import priors as preseason
from lrmc.sources.feeds.optional import COACHES, RECRUITING
from lrmc_assets.runtime import sql_check, table


@table(
    group="rating_inputs",
    inputs={"all_games": WINDOW, "recruiting": RECRUITING.reach, "coaches": COACHES.reach, "teams": 0},
)
def priors(
    all_games: dict[int, Season],
    recruiting: dict[int, pl.DataFrame],
    coaches: dict[int, pl.DataFrame],
    teams: pl.DataFrame,
) -> pl.DataFrame:
    """Each team's rating before its first game, from earlier seasons, recruiting and a change of coach."""
    window = Window(all_games, max(all_games))
    feeds = Feeds(recruiting=pl.concat(recruiting.values()), coaches=pl.concat(coaches.values()), teams=teams)
    return preseason(window, offseason(window.season, feeds))


@table(group="rating_inputs", inputs={"all_games": 0, "box_scores": 0, "priors": 0}, also=["season_inputs"])
def box_credits(all_games: Season, box_scores: pl.DataFrame, priors: pl.DataFrame) -> tuple[pl.DataFrame, ...]:
    """What each game's box score says beyond its margin, in points."""
    credit = extras.box_credits(all_games, extras.box_advantages(all_games, box_scores), TUNED)
    games = all_games.games.select("season", "game_id").filter(all_games.is_played)
    rows = games.with_columns(box_credit=pl.Series(credit, nan_to_null=True))
    inputs = {
        "season": all_games.year,
        "fcs_games": (all_games.is_played & ~all_games.has_ranked_side).sum(),
        "box_scores": rows["box_credit"].count(),
        "recruiting_teams": priors["from_recruiting"].count(),
        "new_coaches": priors["from_new_coach"].count(),
    }
    return rows, pl.DataFrame(inputs)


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


@table(group="lrmc", inputs={"logit_params": 0, "priors": 0, "box_credits": 0, "all_games": 0}, checks=[ROW_SUMS])
def transition_matrix(all_games: Season, **stored: pl.DataFrame) -> pl.DataFrame:
    """For each week, the chance that a voter moves from one team to another: in the posts' chain, and in ours."""
    rule, model = params.stored_rule(stored["logit_params"]), InSeason.from_stored(all_games, **stored)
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
    inputs={"transition_matrix": 0, "logit_params": 0, "priors": 0, "box_credits": 0, "all_games": 0},
    also=["weekly_ratings", "fcs_ratings", "non_fbs_ratings", "rated_weeks"],
    checks=[FINITE_RATINGS],
    figures=_top_ten,
)
def ratings(transition_matrix: pl.DataFrame, all_games: Season, **stored: pl.DataFrame) -> tuple[pl.DataFrame, ...]:
    """Each FBS team's latest `rating` and `lrmc_rating`, from the steady states of the chains."""
    season, chains = all_games, matrix.from_rows(transition_matrix)
    model, weeks = InSeason.from_stored(season, **stored), range(season.last_week + 1)
    strengths = {week: model.strengths(week, chains[week, matrix.IN_SEASON]) for week in weeks}
    posts, fcs = {week: chains.get((week, matrix.POSTS)) for week in weeks}, season.is_rated_fcs
    weekly = rating_rows.weekly_ratings(season, strengths, posts, season.is_ranked)
    return (
        weekly.filter(week=season.last_week),
        weekly,
        rating_rows.weekly_ratings(season, strengths, dict.fromkeys(weeks), fcs) if fcs.any() else pl.DataFrame(),
        rating_rows.non_fbs_ratings(season, strengths),
        rating_rows.rated_weeks(model, strengths),
    )
