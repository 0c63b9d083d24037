"""What is fetched: the games, and the optional feeds."""

from collections.abc import Callable

from lrmc.ingest.cleaning import cleaned_seasons
from lrmc.ingest.feeds import load_feed
from lrmc.ingest.games import load_games
from lrmc.ingest.plan import Request
from lrmc.model.games.faults import faulty_games
from lrmc.model.games.season import split_seasons
from lrmc.sources import Source
from lrmc.sources.feeds.feed import Feed
from lrmc.sources.feeds.optional import FEEDS
from lrmc.warehouse.frames import stack
from lrmc.warehouse.working import Tables, Warehouse
from lrmc_assets.runtime import Asset, Check, fetched_table, sql_check


def _unsound_games(tables: Tables, seasons: list[int]) -> list[str]:
    games = stack(each.games for each in cleaned_seasons(tables, seasons).values())
    counted = split_seasons(games).keys() if games.height else set()  # which also refuses a season past the limits
    empty = [
        f"No game of {season} counts: all are cancelled or exhibitions." for season in seasons if season not in counted
    ]
    return (faulty_games(games) if counted else []) + empty


SOUND_GAMES = Check(
    "sound_games",
    "Once corrected, every finished game has a score, none is negative, and no team plays itself.",
    _unsound_games,
)


def _fetched(table: str) -> Check:
    sql = f"SELECT DISTINCT problem FROM fetches WHERE table_name = '{table}' AND problem IS NOT NULL ORDER BY ALL"
    return sql_check("fetched", "The source has given all that the rated seasons need.", sql, is_blocking=False)


@fetched_table(group="lrmc", checks=[SOUND_GAMES, _fetched("raw_games")])
def raw_games(warehouse: Warehouse, source: Callable[[], Source], request: Request) -> set[int]:
    """Every game as the source gives it, for each rated season and the eight before.

    The run's seasons are rated from now on. It also stores `seasons`, `corrections`, `fetches` and `kept_rows`.
    """
    return load_games(warehouse, source(), request)


def _feed_asset(feed: Feed) -> Asset:
    @fetched_table(name=feed.table, group="feeds", after=["raw_games"], checks=[_fetched(feed.table)])
    def load(warehouse: Warehouse, source: Callable[[], Source], request: Request) -> set[int]:
        return load_feed(warehouse, feed, source(), request)

    return load


feeds = [_feed_asset(feed) for feed in FEEDS]
