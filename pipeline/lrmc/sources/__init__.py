"""Bytes in, one table of games out: the API, the public files and a user's files."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

import polars as pl

from lrmc.errors import LrmcError, QuotaError, TransientError, summarise
from lrmc.sources.feeds.feed import Feed, Week
from lrmc.sources.files.folders import LocalSource, read_games

__all__ = ["Source", "fetch_feed", "open_source", "read_games"]

log = logging.getLogger(__name__)


class Source(Protocol):
    """Where seasons come from. Each method gives an empty frame for a season that the source lacks."""

    name: str
    is_local: bool
    charges_by_week: bool

    def games(self, season: int) -> pl.DataFrame:
        """The season's games, as `RAW_GAMES`."""

    def feed(self, feed: Feed, season: int, weeks: Sequence[Week] = ()) -> pl.DataFrame:
        """The season's rows of an optional feed's table. A source that charges by the week gives only `weeks`."""


def open_source(
    source: str | None,
    *,
    api_key: str | None,
    cfbd_url: str | None = None,
    sportsdataverse_url: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Source:
    """Open `cfbd`, `sportsdataverse` or a path. The default is the API when there is a key for it."""
    api_key = (api_key or "").strip()
    source = source or ("cfbd" if api_key else "sportsdataverse")
    if columns and source in ("cfbd", "sportsdataverse"):
        raise LrmcError(f"--column is for a file or folder, and the source is {source}.")
    # The HTTP libraries are slow to import, and files need none of them.
    if source == "cfbd":
        from lrmc.sources.feeds.cfbd_api import CfbdSource

        return CfbdSource(api_key, cfbd_url)
    if source == "sportsdataverse":
        from lrmc.sources.feeds.sportsdataverse import SportsdataverseSource

        return SportsdataverseSource(sportsdataverse_url)
    return LocalSource(Path(source), columns)


def fetch_feed(source: Source, feed: Feed, weeks: Mapping[int, Sequence[Week] | None]) -> dict[int, pl.DataFrame]:
    """The seasons of `weeks` that the source gives, newest first. A rating can do without the rest."""
    fetched, failures = {}, []
    for season in sorted(weeks, reverse=True):
        try:
            fetched[season] = source.feed(feed, season, weeks[season] or ())
        except LrmcError as error:
            failures.append(str(error))
            if isinstance(error, TransientError | QuotaError):
                break  # each further season would meet the same
    if failures:
        log.warning("%s", summarise(failures, most=3))
    return fetched
