"""`make live`: fetch one finished season from each real source, and check what the code assumes of it."""

import sys
from collections.abc import Callable, Iterator
from functools import partial

import polars as pl

from lrmc.clock import running_season, utc_now
from lrmc.errors import LrmcError
from lrmc.model.games.cleaning import clean_games
from lrmc.model.games.faults import faulty_games
from lrmc.settings import load_settings
from lrmc.sources import Source
from lrmc.sources.feeds.feed import Feed, weeks_played
from lrmc.sources.feeds.optional import COACHES, FEEDS, LINES
from lrmc.sources.feeds.sportsdataverse import SportsdataverseSource
from lrmc.sources.schemas import with_defaults

_LEAST_MATCHED = 0.5  # feeds also cover divisions that a list of games may leave out
_LEAST_FAVOURITES_WON = 0.6  # about 0.75 do, so a spread with the wrong sign gives about 0.25
_LEAST_COACHED = 0.9


def findings(source: Source, season: int) -> Iterator[tuple[str, bool]]:
    """Each assumption, and whether it holds."""
    raw = with_defaults(source.games(season))
    games = clean_games(raw, utc_now()).games
    yield "there are games", games.height > 0
    if games.is_empty():
        return
    yield "every finished game is sound", not faulty_games(games)
    yield "120 to 150 teams are FBS", 120 <= games.filter("home_is_fbs")["home_team_id"].n_unique() <= 150
    yield "some games are neutral", games["neutral_site"].any()
    yield "title games are found", games["is_title_game"].any()
    yield "the postseason is marked, and ends", games["season_stage"][0] == "over"
    for feed in FEEDS:
        for noun, read in _readers(source, feed, season, raw).items():
            try:
                yield from _feed_findings(feed, noun, read(), raw)
            except LrmcError as error:
                yield f"the {noun} can be read. {error}", False


def _readers(source: Source, feed: Feed, season: int, raw: pl.DataFrame) -> dict[str, Callable[[], pl.DataFrame]]:
    """Keyless files are read one by one, since one of a feed's would hide the faults of another."""
    if not isinstance(source, SportsdataverseSource):
        return {feed.noun: partial(source.feed, feed, season, weeks_played(raw)[:1])}
    return {
        f"{feed.noun} in {keyless.path.partition('/')[0]}": partial(source.file_rows, feed, keyless, season)
        for keyless in feed.keyless
        if season >= keyless.first_season
    }


def _feed_findings(feed: Feed, noun: str, rows: pl.DataFrame, raw: pl.DataFrame) -> Iterator[tuple[str, bool]]:
    yield f"there are {noun}", rows.height > 0
    if rows.is_empty():
        return
    if "game_id" in rows.columns:
        matched = rows["game_id"].is_in(raw["game_id"].implode()).sum()
        yield f"the {noun} use the games' ids", matched >= _LEAST_MATCHED * rows.height
    if feed is LINES:
        margin = pl.col("home_points") - pl.col("away_points")
        games, agreement = rows.join(raw, on="game_id"), margin * pl.col("market_home_margin")
        won, lost = games.filter(agreement > 0).height, games.filter(agreement < 0).height
        yield f"the {noun} favour most winners", won > _LEAST_FAVOURITES_WON * (won + lost)
        yield f"the {noun} have over/unders", rows["market_total"].count() > 0
    if feed is COACHES:
        fbs = set(raw.filter(home_classification="fbs")["home_team_id"])
        yield f"the {noun} cover the FBS", len(fbs & set(rows["team_id"])) >= _LEAST_COACHED * len(fbs)


def main(season: int) -> bool:
    all_hold = True
    for name in "sportsdataverse", "cfbd":
        try:
            results = list(findings(load_settings(source=name).open_source(), season))
        except LrmcError as error:
            results = [(str(error), False)]
        for assumption, holds in results:
            print(f"{'ok    ' if holds else 'FAILED'} {name} {season}: {assumption}")
            all_hold &= holds
    return all_hold


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else running_season() - 1))
