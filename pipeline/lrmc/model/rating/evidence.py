"""What a played game says beyond its score."""

import numpy as np
import polars as pl

from lrmc.model.constants import FEWEST_PLAYS
from lrmc.model.numerics import Floats
from lrmc.model.rating.parts import Given

_STATISTICS = ("yards_per_play", "turnovers", "first_downs")


def box_score(given: Given) -> Floats:
    """Points for each of the home side's advantages, less a share of the margin, which already shows most of them."""
    season, c = given.season, given.c
    whole = given.feeds["box_scores"].filter(pl.col("plays") >= FEWEST_PLAYS, pl.col("yards") != 0)
    whole = whole.with_columns(yards_per_play=pl.col("yards") / pl.col("plays"))
    home, away = (
        season.games.select("game_id", team_id=f"{side}_team_id")
        .join(whole, on=["game_id", "team_id"], how="left", maintain_order="left")
        .select(pl.col(_STATISTICS).cast(pl.Float64))
        .to_numpy()
        for side in ("home", "away")
    )
    credit = (home - away) @ np.array([c.per_yard_a_play, c.per_turnover, c.per_first_down])
    credit -= c.box_margin_share * np.where(season.is_played, season.schedule.margin, np.nan)
    return credit.clip(-c.most_box_credit, c.most_box_credit)


def closing_line(given: Given) -> Floats:
    """A second result: the line, moved a step toward what then happened."""
    return (1 - given.c.line_step) * (_of_each_game(given, "market_home_margin") - given.so_far)


def over_under(given: Given) -> Floats:
    return (1 - given.c.total_line_step) * (_of_each_game(given, "market_total") - given.so_far)


def _of_each_game(given: Given, column: str) -> Floats:
    lines = given.season.games.select("game_id").join(
        given.feeds["lines"], on="game_id", how="left", maintain_order="left"
    )
    return lines[column].to_numpy()
