"""What a season takes from its window: the logistic fit, the home edge and the size of margins."""

import polars as pl

from lrmc.model.games.league import Window
from lrmc.model.lrmc.methods import POST_FIT, CannotFitError, Logistic, fit_training_games


def logit_params(window: Window, training: pl.DataFrame) -> pl.DataFrame:
    """The season's row, from the training games of its fit window, or the posts' fit without enough."""
    try:
        fit = fit_training_games(training)
    except CannotFitError:
        fit, training = POST_FIT, training.clear()
    return pl.DataFrame(
        {
            "season": window.season.year,
            "slope": fit.slope,
            "intercept": fit.intercept,
            "home_edge": fit.home_edge,
            "margin_home_edge": window.home_edge,
            "margin_scale": pl.Series([window.league.margin_scale], dtype=pl.Float64),
            "mean_total": pl.Series([window.mean_total], dtype=pl.Float64),
            "first_season_fitted": pl.Series([training["season"].min()], dtype=pl.Int32),
            "last_season_fitted": pl.Series([training["season"].max()], dtype=pl.Int32),
            "games_fitted": fit.games,
            "is_default": fit is POST_FIT,
            "is_college_football": window.league.is_college_football,
        }
    )


def stored_rule(logit_params: pl.DataFrame) -> Logistic:
    params = logit_params.row(0, named=True)
    return Logistic(params["slope"], params["intercept"], params["home_edge"])
