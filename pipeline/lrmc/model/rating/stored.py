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
    start = Start(*logit_params.select("margin_home_edge", "margin_scale", "mean_total").row(0))
    return InSeason(season, priors.sort("team_id"), stored_game_parts(season, game_parts), start, stored_model(models))
