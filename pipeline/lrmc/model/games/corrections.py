"""Putting a source's games right: a user's scores, sites and conference games, and results that cannot be true."""

from datetime import datetime

import polars as pl

_SIDES = ("home_team_id", "away_team_id")
_CORRECTED = ("home_points", "away_points", "neutral_site", "conference_game")


def correct_games(raw: pl.DataFrame, corrections: pl.DataFrame) -> pl.DataFrame:
    """A score follows its teams, whichever the source now calls home. A game given a score was played."""
    if corrections.is_empty():
        return raw
    given = corrections.select("game_id", *_SIDES, *_CORRECTED)
    mirror = dict(zip(("home_team_id", "home_points"), ("away_team_id", "away_points"), strict=True))
    both_ways = pl.concat([given, given.rename(mirror | {away: home for home, away in mirror.items()})], how="diagonal")
    has_score = pl.col("home_points_new").is_not_null()
    return (
        raw.join(both_ways, on=["game_id", *_SIDES], how="left", suffix="_new", maintain_order="left")
        .with_columns(
            *(pl.coalesce(f"{name}_new", name).alias(name) for name in _CORRECTED),
            pl.col("cancelled", "is_forfeit") & ~has_score,
            pl.col("completed") | has_score,
            is_conference_game_corrected=pl.col("conference_game_new").is_not_null(),
        )
        .select(*raw.columns, "is_conference_game_corrected")
    )


def without_early_results(games: pl.DataFrame, moment: datetime) -> pl.DataFrame:
    """A game that has not kicked off has no result, unless by forfeit, which may be written 1-0 or 2-0."""
    is_played = pl.col("completed") & (pl.col("home_points") + pl.col("away_points") > 2) & ~pl.col("is_forfeit")
    is_early = (is_played & (pl.col("kickoff") > moment)).fill_null(False)
    points = pl.when(~is_early).then(pl.col("home_points", "away_points"))
    return games.with_columns(points, pl.col("completed") & ~is_early)
