"""Stage 5: typed values become `RAW_GAMES`, with each game once, the home team first, and ids and seasons."""

from collections.abc import Sequence

import polars as pl

from lrmc.sources.files.games.ids import refuse_mixed_team_ids, refuse_shared_game_ids, with_game_ids
from lrmc.sources.files.games.listed_twice import each_game_once
from lrmc.sources.files.games.rows import table_games
from lrmc.sources.files.games.seasons import with_bowls, with_seasons
from lrmc.sources.files.values import Values
from lrmc.sources.schemas import RAW_GAMES


def raw_games(name: str, tables: Sequence[Values], *, is_feed: bool = False) -> pl.DataFrame:
    """The games of all the tables. A feed's rows cannot be edited, so they are refused less readily."""
    if not tables:
        return RAW_GAMES.to_frame()
    parts = [(values.table.name, table_games(values, is_feed)) for values in tables]
    refuse_mixed_team_ids(parts)
    games = with_seasons(name, pl.concat([games for _, games in parts]))
    games = each_game_once(name, games)
    games = with_game_ids(games.select(RAW_GAMES.names()))
    if is_feed:
        return games
    refuse_shared_game_ids(name, games)
    return with_bowls(games) if games["season_type"].has_nulls() else games
