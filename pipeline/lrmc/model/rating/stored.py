"""One season's stored rows, back as what made them."""

import polars as pl

from lrmc.model.games.season import Season
from lrmc.model.rating.in_season import InSeason, Start
from lrmc.model.rating.model import Model
from lrmc.model.rating.parts import stored_game_parts
from lrmc.model.rating.situations import Situations


def stored_model(models: pl.DataFrame) -> Model:
    """A season that the user's model does not touch has no row."""
    return Model.from_json(models["model"][0] if models.height else None)


def stored_situations(season: Season, game_parts: pl.DataFrame, models: pl.DataFrame) -> Situations:
    return Situations.of(season, stored_game_parts(season, game_parts), stored_model(models))


def stored_season(
    season: Season, priors: pl.DataFrame, game_parts: pl.DataFrame, logit_params: pl.DataFrame, models: pl.DataFrame
) -> InSeason:
    """`priors` is in order of `team_id`, as it was written."""
    params = logit_params.row(0, named=True)
    start = Start(params["margin_home_edge"], params["margin_scale"], params["mean_total"])
    return InSeason(season, priors, stored_game_parts(season, game_parts), start, stored_model(models))
