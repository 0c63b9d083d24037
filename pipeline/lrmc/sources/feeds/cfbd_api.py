"""The CollegeFootballData API, through the `cfbd` package."""

import copy
import re
from collections.abc import Sequence
from functools import cache

import cfbd
import polars as pl
from cfbd.rest import ApiException

from lrmc.clock import FIRST_SEASON
from lrmc.errors import LrmcError
from lrmc.sources.feeds import network
from lrmc.sources.feeds.feed import Feed, Week
from lrmc.sources.files.tables.records import json_table

CFBD_URL = "https://api.collegefootballdata.com"
# Real keys are far longer. Blanking a shorter one out of a reply could damage its data.
_SHORTEST_REAL_KEY = 8


@cache
def _default_configuration() -> cfbd.Configuration:
    """Made once, because each new one adds a log handler."""
    return cfbd.Configuration()


class CfbdSource:
    name = "cfbd"
    is_local = False
    charges_by_week = True
    first_season = FIRST_SEASON

    def __init__(self, api_key: str, url: str | None) -> None:
        if not api_key:
            raise LrmcError(
                "The cfbd source needs a key in CFBD_API_KEY. Set it, or change to `--source sportsdataverse`."
            )
        # The API's site shows the key after this word, and people copy both.
        self._key = api_key.removeprefix("Bearer ")
        if not re.fullmatch(r"[!-~]+", self._key):
            raise LrmcError("CFBD_API_KEY holds a space, a line break or a non-ASCII character. Copy it again.")
        configuration = copy.copy(_default_configuration())
        configuration.host = network.checked_url(url or CFBD_URL)
        configuration.api_key = {"Authorization": self._key}
        configuration.api_key_prefix = {"Authorization": "Bearer"}
        self._client = cfbd.ApiClient(configuration)
        self._client.rest_client.pool_manager = network.new_pool(configuration.host)

    def has(self, season: int, feed: Feed | None = None) -> bool:
        return season >= (feed.first_season if feed else self.first_season)

    def games(self, season: int) -> pl.DataFrame:
        return network.feed_games(json_table(*self._get("/games", season, seasonType="both")), season)

    def feed(self, feed: Feed, season: int, weeks: Sequence[Week] = ()) -> pl.DataFrame:
        if not self.has(season, feed):
            return feed.empty()
        queries = [{"seasonType": kind, "week": str(week)} for kind, week in weeks] if feed.is_by_week else [feed.query]
        replies = [feed.parse(*self._get(feed.route, season, **query), season) for query in queries]
        return pl.concat([feed.empty(), *replies]).unique(feed.key, maintain_order=True)

    def _get(self, route: str, season: int, **filters: str) -> tuple[str, bytes]:
        """The reply's name for messages, and its body."""
        name = f"CollegeFootballData's reply to {route} for {season}"
        query = [("year", season), *filters.items()]

        def send() -> network.Reply:
            try:
                # The client's typed methods predate this API: they drop the teams and the points.
                response = self._client.call_api(
                    route,
                    "GET",
                    query_params=query,
                    header_params={"Accept": "application/json"},
                    auth_settings=["ApiKeyAuth"],
                    _preload_content=False,
                    _return_http_data_only=True,
                    _request_timeout=network.TIMEOUT_SECONDS,
                )
            except ApiException as error:
                return network.Reply(error.status, error.body or str(error.reason).encode())
            return network.read_reply(name, response)

        body = network.fetch(name, send, secret=self._key) or b""
        # Later messages quote the body, and a proxy may have echoed the request into it.
        if len(self._key) >= _SHORTEST_REAL_KEY:
            for spelling in (self._key, self._key.replace("/", r"\/")):
                body = body.replace(spelling.encode(), b"***")
        return name, body
