"""The optional feeds that a rating reads, from a source or from the warehouse."""

import logging
from collections.abc import Iterable
from typing import TYPE_CHECKING

import polars as pl

from lrmc.model.constants import RECRUITING_CLASSES
from lrmc.model.games.league import with_window
from lrmc.model.rating.extras import Feeds
from lrmc.sources import Source, fetch_feed
from lrmc.sources.feeds.feed import Feed, weeks_played
from lrmc.sources.feeds.optional import BOX_SCORES, COACHES, RECRUITING, TEAMS
from lrmc.wording import spans

if TYPE_CHECKING:
    import duckdb

log = logging.getLogger(__name__)

# Each feed, and how many earlier seasons of it a rating reads.
_REACH = [(BOX_SCORES, 0), (RECRUITING, RECRUITING_CLASSES - 1), (COACHES, 1), (TEAMS, 0)]


def source_feeds(source: Source, raw: pl.DataFrame, years: Iterable[int]) -> Feeds:
    return Feeds(**{feed.table: source_feed(source, feed, raw, with_window(years, reach)) for feed, reach in _REACH})


def source_feed(source: Source, feed: Feed, raw: pl.DataFrame, years: Iterable[int]) -> pl.DataFrame:
    """As far as the source gives it."""
    weeks = {year: weeks_played(raw.filter(season=year)) for year in years}
    fetched = fetch_feed(source, feed, weeks)
    if missing := sorted(weeks.keys() - fetched.keys()):
        log.warning("The %s of %s are left out.", feed.noun, spans(missing))
    return pl.concat([feed.empty(), *fetched.values()])


def stored_feeds(connection: "duckdb.DuckDBPyConnection", years: Iterable[int]) -> Feeds:
    from lrmc.warehouse.frames import read_seasons  # `lrmc.rate` has no need of DuckDB

    return Feeds(
        **{feed.table: read_seasons(connection, feed.table, with_window(years, reach)) for feed, reach in _REACH}
    )
