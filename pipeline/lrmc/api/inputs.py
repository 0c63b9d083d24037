"""The optional feeds that a rating reads, from a source or from the warehouse."""

import logging
from collections.abc import Iterable

import duckdb
import polars as pl

from lrmc.errors import LrmcError
from lrmc.model.games.league import with_window
from lrmc.model.rating.extras import Feeds
from lrmc.sources import Source, ask_each
from lrmc.sources.feeds.feed import Feed, weeks_played
from lrmc.sources.feeds.optional import FEEDS
from lrmc.warehouse.frames import read_seasons

log = logging.getLogger(__name__)

_INPUTS = [feed for feed in FEEDS if feed.is_input]


def source_feeds(source: Source, raw: pl.DataFrame, years: Iterable[int]) -> Feeds:
    return Feeds(**{feed.table: source_feed(source, feed, raw, with_window(years, feed.reach)) for feed in _INPUTS})


def source_feed(source: Source, feed: Feed, raw: pl.DataFrame, years: Iterable[int]) -> pl.DataFrame:
    """As far as the source gives it."""
    wanted = sorted((year for year in years if source.has(year, feed)), reverse=True)
    rows = [feed.empty()]
    for year, reply in ask_each(wanted, lambda year: source.feed(feed, year, weeks_played(raw.filter(season=year)))):
        if isinstance(reply, LrmcError) or reply.is_empty():
            cause = reply if isinstance(reply, LrmcError) else "The source has none."
            log.warning("The %s of %s are left out. %s", feed.noun, year, cause)
        else:
            rows.append(reply)
    return pl.concat(rows)


def stored_feeds(connection: duckdb.DuckDBPyConnection, years: Iterable[int]) -> Feeds:
    return Feeds(
        **{feed.table: read_seasons(connection, feed.table, with_window(years, feed.reach)) for feed in _INPUTS}
    )
