"""A backtest's inputs, from a source or from the warehouse."""

from collections.abc import Iterable

import duckdb
import polars as pl

from lrmc.api.inputs import among_teams, remembered_model, source_feeds, stored_feeds
from lrmc.api.own_forecasts import match_source, match_stored
from lrmc.api.rate import sound_seasons
from lrmc.model.backtest.forecasts import Backtest, Peers, backtest
from lrmc.model.games.league import with_window
from lrmc.model.lrmc.methods import METHODS
from lrmc.model.rating.model import DEFAULT_MODEL, Model
from lrmc.sources import Source
from lrmc.sources.files.forecasts import Forecasts
from lrmc.sources.schemas import with_defaults
from lrmc.warehouse.frames import read_seasons, stored_seasons


def backtest_source(
    source: Source, years: list[int], own: Forecasts | None = None, model: Model = DEFAULT_MODEL
) -> Backtest:
    raw = with_defaults(pl.concat(source.games(year) for year in sorted(with_window(years))))
    seasons, feeds = sound_seasons(raw), source_feeds(source, raw, years, Model(lines=True))
    peers = Peers(_elo_gaps(raw), feeds["lines"], match_source(own, source, raw, years))
    return backtest(seasons, years, feeds, peers, model=among_teams(model, seasons, feeds))


def backtest_warehouse(
    connection: duckdb.DuckDBPyConnection,
    years: list[int],
    own: Forecasts | None = None,
    methods: Iterable[str] = METHODS,
    model: Model | None = None,
) -> Backtest:
    """With no `model`, the warehouse's own."""
    window = with_window(years)
    peers = Peers(
        _elo_gaps(read_seasons(connection, "raw_games", window)),
        read_seasons(connection, "lines", years),
        match_stored(own, connection, years),
    )
    seasons, feeds = stored_seasons(connection, window), stored_feeds(connection, years)
    model = among_teams(model, seasons, feeds) if model else remembered_model(connection)
    return backtest(seasons, years, feeds, peers, methods, model)


def _elo_gaps(raw: pl.DataFrame) -> pl.DataFrame:
    return raw.select("game_id", gap=pl.col("home_pregame_elo") - pl.col("away_pregame_elo"))
