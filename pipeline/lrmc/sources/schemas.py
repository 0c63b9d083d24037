"""The shapes that every source delivers. Times are UTC, without a zone."""

import polars as pl

RAW_GAMES = pl.Schema(
    {
        "game_id": pl.Int64(),
        "season": pl.Int32(),
        "week": pl.Int32(),
        "season_type": pl.String(),
        "kickoff": pl.Datetime("us"),
        "completed": pl.Boolean(),
        "cancelled": pl.Boolean(),
        "neutral_site": pl.Boolean(),
        "conference_game": pl.Boolean(),
        **{
            f"{side}_{name}": dtype
            for side in ("home", "away")
            for name, dtype in {
                "team_id": pl.Int64(),
                "team": pl.String(),
                "conference": pl.String(),
                "classification": pl.String(),
                "points": pl.Int32(),
                "pregame_elo": pl.Int32(),
            }.items()
        },
    }
)

LINES = pl.Schema({"game_id": pl.Int64(), "season": pl.Int32(), "provider": pl.String(), "spread": pl.Float64()})

POLLS = pl.Schema(
    {
        "season": pl.Int32(),
        "season_type": pl.String(),
        "source_week": pl.Int32(),
        "poll": pl.String(),
        "rank": pl.Int32(),
        "team_id": pl.Int64(),
        "team": pl.String(),
    }
)
