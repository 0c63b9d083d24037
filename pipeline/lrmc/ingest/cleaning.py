"""A stored season's games, cleaned once for the load, its check and the asset that stores them."""

from collections.abc import Iterable

import polars as pl

from lrmc.model.games.cleaning import Cleaned, clean_games
from lrmc.model.games.corrections import correct_games
from lrmc.warehouse.frames import by_season
from lrmc.warehouse.working import Tables

# Each season's last cleaning, with all that went into it.
_last: dict[int, tuple[object, Cleaned]] = {}


def cleaned_season(raw_games: pl.DataFrame, corrections: pl.DataFrame, seasons: pl.DataFrame) -> Cleaned:
    """From one season's rows of those tables."""
    season, loaded_at = seasons.select("season", "loaded_at").row(0)
    inputs = loaded_at, raw_games.hash_rows().to_list(), corrections.rows()
    last = _last.get(season)
    if last is None or last[0] != inputs:
        last = _last[season] = inputs, clean_games(correct_games(raw_games, corrections), loaded_at)
    return last[1]


def cleaned_seasons(tables: Tables, seasons: Iterable[int]) -> dict[int, Cleaned]:
    """Those of `seasons` that have rows."""
    raw_games, corrections, loads = (tables.read(name, seasons) for name in ("raw_games", "corrections", "seasons"))
    corrections_of, load_of = by_season(corrections), by_season(loads)
    return {
        season: cleaned_season(games, corrections_of.get(season, corrections.clear()), load_of[season])
        for season, games in sorted(by_season(raw_games).items())
    }
