"""The sportsdataverse project's season files, which need no key."""

from collections.abc import Sequence
from urllib.parse import urljoin

import polars as pl
import urllib3

from lrmc.clock import running_season
from lrmc.errors import LrmcError
from lrmc.sources.feeds import network
from lrmc.sources.feeds.feed import Feed, KeylessFile, Week
from lrmc.sources.files.tables.records import polars_table
from lrmc.sources.schemas import RAW_GAMES

SPORTSDATAVERSE_URL = "https://github.com/sportsdataverse/sportsdataverse-data/releases/download/cfb_schedules"


class SportsdataverseSource:
    name = "sportsdataverse"
    is_local = charges_by_week = False
    first_season = 2001

    def __init__(self, url: str | None) -> None:
        self._url = network.checked_url(url or SPORTSDATAVERSE_URL)
        self._pool = network.new_pool(self._url)
        self._files: dict[str, tuple[str, pl.DataFrame]] = {}  # a source lasts one run, and feeds can share a file

    def has(self, season: int, feed: Feed | None = None) -> bool:
        if feed:
            return any(season >= keyless.first_season for keyless in feed.keyless)
        return season >= self.first_season

    def games(self, season: int) -> pl.DataFrame:
        name, body = self._get(f"{self._url}/cfb_schedules_{season}.parquet")
        return RAW_GAMES.to_frame() if body is None else network.feed_games(polars_table(name, body), season)

    def feed(self, feed: Feed, season: int, weeks: Sequence[Week] = ()) -> pl.DataFrame:
        rows = pl.concat([feed.empty(), *(self.file_rows(feed, keyless, season) for keyless in feed.keyless)])
        return rows.group_by(feed.key, maintain_order=True).agg(pl.all().drop_nulls().first()).select(rows.columns)

    def file_rows(self, feed: Feed, keyless: KeylessFile, season: int) -> pl.DataFrame:
        """What one of a feed's files holds. An absent file holds nothing."""
        if season < keyless.first_season:
            return feed.empty()
        # Each data set's folder is beside that of the schedules.
        url = urljoin(self._url, f"{keyless.path}_{season}.parquet")
        name, file = self._files.get(url) or self._get(url)
        if file is not None:
            self._files[url] = name, file
            return feed.from_file(keyless, name, file, season)
        if keyless.may_be_last_seasons and season == running_season():
            return self.file_rows(feed, keyless, season - 1).with_columns(season=pl.lit(season, pl.Int32))
        return feed.empty()

    def _get(self, url: str) -> tuple[str, pl.DataFrame | None]:
        """The reply's name for messages, and the file unless it is absent."""
        from lrmc.sources.files.tables.parquet import parquet_frame  # pyarrow is slow to import

        name = f"sportsdataverse's reply for {url.rpartition('/')[2]}"

        def send() -> network.Reply:
            timeout = urllib3.Timeout(connect=network.TIMEOUT_SECONDS[0], read=network.TIMEOUT_SECONDS[1])
            return network.read_reply(name, self._pool.request("GET", url, timeout=timeout, preload_content=False))

        body = network.fetch(name, send, may_be_absent=True)
        if body is not None and body.lstrip().startswith(b"<"):
            raise LrmcError(f"{name} is an HTML page, not a Parquet file.")
        return name, None if body is None else parquet_frame(name, body)
