"""Loading an optional feed. A rating can do without any, so a source that fails here stops nothing."""

import polars as pl

from lrmc.ingest.loading import Loading
from lrmc.ingest.merging import gaps_in_feed
from lrmc.ingest.plan import GAMES, Request
from lrmc.sources import Source
from lrmc.sources.feeds.feed import Feed
from lrmc.warehouse.fetches import Part
from lrmc.warehouse.frames import is_same, stack
from lrmc.warehouse.working import Warehouse


def load_feed(warehouse: Warehouse, feed: Feed, source: Source, request: Request) -> set[int]:
    """Fetch what is due, and return the seasons stored. The caller holds the transaction."""
    loading = Loading(warehouse, source, request, warehouse.seasons_where("is_rated"), feed)
    seasons, edited = {part.season for part in loading.due}, warehouse.edited_seasons(feed.table)
    all_games, before = warehouse.read(GAMES, seasons), warehouse.read(feed.table, seasons - edited)
    rows = {season: before.filter(season=season) for season in seasons | edited}

    def load(part: Part) -> None:
        games, in_part = all_games.filter(season=part.season), pl.lit(True)
        reply = source.feed(
            feed, part.season, [(part.season_type, part.week)] if part.season_type and part.week else []
        )
        if part.week:
            in_week = games.filter(season_type=part.season_type, week=part.week)["game_id"]
            in_part = pl.col("game_id").is_in(in_week.implode())
        if "game_id" in feed.key:
            reply = reply.filter(in_part).join(games, on="game_id", how="semi")
        # Nothing is owed before a season's first result, nor of every week.
        others = rows[part.season].filter(~in_part)
        is_owed = source.has(part.season, feed) and games["completed"].any() and others.is_empty()
        stored = rows[part.season].filter(in_part, loading.last(part).source == source.name)
        taken = loading.take(part, stored, gaps_in_feed(feed, stored, reply, games), is_owed)
        rows[part.season] = pl.concat([others, taken]).sort(feed.key)

    failures = dict(loading.failures(load))
    # A source that gives a season again is worth asking for the rest of it.
    loading.mark_due(
        part
        for part in loading.needed
        if loading.last(part).problem and part.table_name == feed.table and len(rows.get(part.season, ()))
    )
    loading.save()
    answered = {part.season for part in loading.due if part not in failures}
    changed = {season for season in answered if not is_same(rows[season], before.filter(season=season))}
    written = sorted(changed | edited | (answered & set(request.seasons)))
    warehouse.store(feed.table, stack(rows[season] for season in written), written)
    return set(written)
