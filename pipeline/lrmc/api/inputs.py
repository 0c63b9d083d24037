"""The optional feeds that a rating reads, from a source or from the warehouse."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path

import duckdb
import polars as pl

from lrmc.errors import LrmcError
from lrmc.model.games.league import with_window
from lrmc.model.games.season import Season
from lrmc.model.rating.inputs import feeds_read
from lrmc.model.rating.model import DEFAULT_MODEL, Model
from lrmc.model.rating.parts import Feeds
from lrmc.sources import Source, ask_each
from lrmc.sources.feeds.feed import Feed, weeks_played
from lrmc.sources.feeds.optional import FEEDS
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.frames import read_seasons

log = logging.getLogger(__name__)


def source_feeds(source: Source, raw: pl.DataFrame, years: Iterable[int], model: Model = DEFAULT_MODEL) -> Feeds:
    reads = feeds_read(model=model)
    return {
        feed.table: source_feed(source, feed, raw, with_window(years, reads[feed.table]))
        for feed in FEEDS
        if feed.table in reads
    }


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
    return {table: read_seasons(connection, table, with_window(years, back)) for table, back in feeds_read().items()}


def remembered_model(connection: duckdb.DuckDBPyConnection) -> Model:
    return Model.from_json(read_info(connection).model)


def model_from(file: str | Path | None) -> Model:
    if file is None:
        return DEFAULT_MODEL
    from lrmc.sources.files.models import read_model  # pydantic is slow to import

    return read_model(file)


def among_teams(model: Model, seasons: Mapping[int, Season], feeds: Feeds) -> Model:
    """With its teams looked up."""
    if not (seasons and (model.preseason or model.adjustments)):
        return model
    from lrmc.ingest.models import with_team_ids

    return with_team_ids(model, pl.concat(season.games for season in seasons.values()), feeds.get("teams"))
