"""Loading an optional feed. A rating can do without any, so a source that fails here stops nothing."""

import logging

import polars as pl

from lrmc.sources import Source, fetch_feed
from lrmc.sources.feeds.feed import Feed, Week, weeks_played
from lrmc.tables import graph
from lrmc.tables.fetching import Request
from lrmc.tables.merging import merge_feed
from lrmc.tables.running import NOT_FETCHED, Outcome, rated_among, store, verify
from lrmc.warehouse.contents import read_contents
from lrmc.warehouse.frames import by_season, stack
from lrmc.warehouse.working import Warehouse
from lrmc.wording import spans

log = logging.getLogger(__name__)

_WEEKS_AGAIN = 2  # statistics come in late, and are corrected


def load_feed(warehouse: Warehouse, feed: Feed, source: Source, request: Request) -> Outcome:
    step = graph.FEED_STEPS[feed]
    requested = rated_among(warehouse, step, request.seasons)
    rated, edited = warehouse.seasons_where("is_rated"), graph.edited_seasons(warehouse, feed.table)
    # Files cost nothing to read again.
    settled = set() if request.reload or source.is_local else warehouse.seasons_where("is_finished")
    due = (requested - settled) | graph.behind_their_games(warehouse, feed, requested & rated) | edited
    whole = due if request.allow_shrink else edited | warehouse.seasons_where("is_finished")
    weeks = {season: _weeks_to_ask(warehouse, feed, source, season, season in whole) for season in due}
    replies = fetch_feed(source, feed, weeks)
    notes = {season: "The source has none of this season." for season, rows in replies.items() if rows.is_empty()}

    trusted = set() if request.allow_shrink else replies.keys() - edited
    for season, stored in by_season(_stored(warehouse, feed, trusted)).items():
        unasked = _not_asked_for(warehouse, stored, weeks[season])
        merged = merge_feed(feed, stored.filter(~unasked), replies[season])
        replies[season] = pl.concat([merged.rows, stored.filter(unasked).join(merged.rows, on=feed.key, how="anti")])
        if merged.summary:
            notes[season] = f"Kept what is stored of {season} and missing from the source ({merged.summary})."
            log.warning("%s", notes[season])

    skipped = sorted(requested - due)
    if skipped:
        log.info("%s of %s: %s", feed.noun.capitalize(), spans(skipped), NOT_FETCHED)
    with warehouse.transaction():
        store(warehouse, feed.table, stack(replies.values()), sorted(replies))
        graph.mark_readers_pending(warehouse, feed.table, skipped, changed=[])
        verdicts = verify(warehouse, step, sorted(due | requested))
    return Outcome(step, sorted([*replies, *skipped]), verdicts, notes | dict.fromkeys(skipped, NOT_FETCHED))


def _stored(warehouse: Warehouse, feed: Feed, seasons: set[int]) -> pl.DataFrame:
    """Without the rows of games that have left the schedule."""
    rows = warehouse.read(feed.table, seasons)
    if "game_id" not in rows.columns:
        return rows
    return rows.join(warehouse.read("raw_games", seasons), on="game_id", how="semi")


def _weeks_to_ask(warehouse: Warehouse, feed: Feed, source: Source, season: int, is_whole: bool) -> list[Week] | None:
    """For a call a week: in a season under way, only the latest few that were fetched before, and any since."""
    if not (feed.is_by_week and source.charges_by_week):
        return None
    raw = warehouse.read("raw_games", [season])
    weeks = weeks_played(raw)
    if is_whole or season not in read_contents(warehouse.connection)[feed.table]:
        return weeks
    held = weeks_played(raw.join(warehouse.read(feed.table, [season]), on="game_id", how="semi"))
    return weeks[max(weeks.index(held[-1]) + 1 - _WEEKS_AGAIN, 0) :] if held else weeks[-_WEEKS_AGAIN:]


def _not_asked_for(warehouse: Warehouse, stored: pl.DataFrame, weeks: list[Week] | None) -> pl.Series:
    if weeks is None:
        return pl.repeat(False, stored.height, eager=True)
    games = warehouse.read("raw_games", stored["season"][:1]).select("game_id", "season_type", "week").rows()
    return ~stored["game_id"].is_in([game_id for game_id, *week in games if tuple(week) in weeks])
