"""From games to the two chains."""

import polars as pl

from lrmc.model import matrix
from lrmc.model.constants import FIT_WINDOW, TUNED, WINDOW
from lrmc.model.games.league import Window
from lrmc.model.games.season import Season
from lrmc.model.lrmc import params, training
from lrmc.model.lrmc.posts import posts_chain
from lrmc.model.rating import extras
from lrmc.model.rating.extras import Feeds, offseason
from lrmc.model.rating.in_season import InSeason
from lrmc.model.rating.priors import priors as preseason
from lrmc.sources.feeds.optional import COACHES, RECRUITING
from lrmc.tables.checks import sql_check
from lrmc.tables.declare import table

_POSITIVE_SLOPE = sql_check(
    "positive_slope",
    "A bigger margin marks the better team.",
    """
    SELECT concat('The slope of ', season, ' is ', slope, ', which is not positive.')
    FROM logit_params WHERE $SEASONS AND (isfinite(slope) AND slope > 0) IS NOT TRUE
    """,
)
_ROW_SUMS = sql_check(
    "rows_sum_to_one",
    "Every row sums to 1.",
    """
    SELECT concat('In ', season, ' week ', week, ', the ', chain, ' row of team ', from_team_id,
        ' sums to ', sum(probability), ', not 1.')
    FROM transition_matrix WHERE $SEASONS GROUP BY season, week, chain, from_team_id
    HAVING (abs(sum(probability) - 1) < 1e-9) IS NOT TRUE
    """,
)


@table({"fbs_games": 0})
def training_games(fbs_games: pl.DataFrame) -> pl.DataFrame:
    return training.training_games(Season(fbs_games)) if fbs_games.height else pl.DataFrame()


@table(
    {"training_games": FIT_WINDOW, "all_games": WINDOW},
    checks=[_POSITIVE_SLOPE],
    figures=lambda rows: rows.row(0, named=True),
)
def logit_params(training_games: dict[int, pl.DataFrame], all_games: dict[int, Season]) -> pl.DataFrame:
    year = max(all_games)
    earlier = pl.concat(training_games.values()).filter(pl.col("season") < year)
    return params.logit_params(Window(all_games, year), earlier)


@table({"all_games": WINDOW, "recruiting": RECRUITING.reach, "coaches": COACHES.reach, "teams": 0})
def priors(
    all_games: dict[int, Season],
    recruiting: dict[int, pl.DataFrame],
    coaches: dict[int, pl.DataFrame],
    teams: pl.DataFrame,
) -> pl.DataFrame:
    window = Window(all_games, max(all_games))
    feeds = Feeds(recruiting=pl.concat(recruiting.values()), coaches=pl.concat(coaches.values()), teams=teams)
    return preseason(window, offseason(window.season, feeds))


@table({"all_games": 0, "box_scores": 0, "priors": 0}, also=["season_inputs"])
def box_credits(all_games: Season, box_scores: pl.DataFrame, priors: pl.DataFrame) -> tuple[pl.DataFrame, ...]:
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


@table({"logit_params": 0, "priors": 0, "box_credits": 0, "all_games": 0}, checks=[_ROW_SUMS])
def transition_matrix(all_games: Season, **stored: pl.DataFrame) -> pl.DataFrame:
    rule, model = params.stored_rule(stored["logit_params"]), InSeason.from_stored(all_games, **stored)
    chains = {}
    for week in range(all_games.last_week + 1):
        chains[week, matrix.POSTS] = posts_chain(all_games, week, rule)
        chains[week, matrix.IN_SEASON] = model.chain(week)
    return matrix.to_rows(all_games.year, chains)
