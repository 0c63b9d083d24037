"""The logistic regression: what a margin says of which team is the better."""

import polars as pl

from lrmc.model.constants import FIT_WINDOW, WINDOW
from lrmc.model.games.league import Window
from lrmc.model.games.season import Season
from lrmc.model.lrmc import params, training
from lrmc_assets.runtime import sql_check, table


@table(group="lrmc", inputs={"fbs_games": 0})
def training_games(fbs_games: pl.DataFrame) -> pl.DataFrame:
    """Each game's margin, beside which of its teams did better against their common opponents."""
    return training.training_games(Season(fbs_games)) if fbs_games.height else pl.DataFrame()


POSITIVE_SLOPE = sql_check(
    "positive_slope",
    "A bigger margin marks the better team.",
    """
    SELECT concat('The slope of ', season, ' is ', slope, ', which is not positive.')
    FROM logit_params WHERE $SEASONS AND (isfinite(slope) AND slope > 0) IS NOT TRUE
    """,
)


@table(
    group="lrmc",
    inputs={"training_games": FIT_WINDOW, "all_games": WINDOW},
    checks=[POSITIVE_SLOPE],
    figures=lambda rows: rows.row(0, named=True),
)
def logit_params(training_games: dict[int, pl.DataFrame], all_games: dict[int, Season]) -> pl.DataFrame:
    """The curve from a margin to the chance of being the better team, fitted on the four seasons before."""
    year = max(all_games)
    earlier = pl.concat(training_games.values()).filter(pl.col("season") < year)
    return params.logit_params(Window(all_games, year), earlier)
