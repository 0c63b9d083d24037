"""Games that both teams list, as in a table with a `team` and an `opponent`."""

import polars as pl

from lrmc.errors import LrmcError


def each_game_once(name: str, games: pl.DataFrame) -> pl.DataFrame:
    """Drop the second row of a game that both teams list. `listed_by` is null in other layouts."""
    if games["listed_by"].null_count() == games.height:
        return games
    home, away = pl.col("home_team_id"), pl.col("away_team_id")
    lower_id = pl.min_horizontal(home, away).alias("lower_id")
    pair = [pl.col("season"), lower_id, pl.max_horizontal(home, away).alias("higher_id")]
    game = [
        *pair,
        pl.coalesce(pl.col("kickoff").dt.epoch("d"), "week").alias("when"),
        pl.when(home < away).then("home_points").otherwise("away_points").alias("points_of_lower_id"),
        (pl.col("home_points") + pl.col("away_points")).alias("total"),
        pl.when(~pl.col("neutral_site")).then(home).alias("host"),
    ]
    # Two games alike in everything are told apart by their order in each team's list.
    rows = games.with_columns(meeting=pl.int_range(pl.len()).over(*game, "listed_by"))
    listers = pl.col("listed_by").drop_nulls()
    rows = rows.with_columns(is_listed_twice=listers.len().over(*game, "meeting") == 2)
    unmatched = rows.filter(~pl.col("is_listed_twice")).filter(listers.n_unique().over(pair) == 2)
    if unmatched.height and rows["is_listed_twice"].sum() >= rows.height / 2:
        first = unmatched.row(0, named=True)
        raise LrmcError(
            f"{name}: the two rows of {first['home_team']} v {first['away_team']} ({first['season']}) "
            "differ in date, score or site. Mend one of them."
        )
    return rows.filter(~pl.col("is_listed_twice") | (pl.col("listed_by") == lower_id)).select(games.columns)
