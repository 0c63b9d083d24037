"""Which seasons of games to ask a source for, and what it means when the source lacks one."""

import logging
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import polars as pl

from lrmc.clock import FIRST_SEASON, utc_now
from lrmc.errors import LrmcError, TransientError
from lrmc.model.games.league import with_window
from lrmc.sources import Source
from lrmc.tables import graph
from lrmc.warehouse.working import Warehouse
from lrmc.wording import spans

log = logging.getLogger(__name__)

# The keyless files of a new season start on 15 August.
_SCHEDULE_DUE = (8, 20)


@dataclass(frozen=True)
class Request:
    seasons: list[int]
    reload: bool = False
    allow_shrink: bool = False
    corrections: Path | None = None


def fetch_seasons(warehouse: Warehouse, source: Source, request: Request, replies: dict[int, pl.DataFrame]) -> None:
    """Fill `replies` as they come. An empty one is of a season that is absent, or with `allow_shrink` to remove."""
    requested, stored = set(request.seasons), warehouse.seasons_where("NOT is_absent")
    for season in _seasons_to_fetch(warehouse, source, request):
        replies[season] = source.games(season)
    had = stored | {season for season, games in replies.items() if games.height}

    def lacking() -> set[int]:
        return {season for season, games in replies.items() if games.is_empty()}

    unscheduled = {season for season in lacking() - stored if utc_now() < datetime(season, *_SCHEDULE_DUE)}
    beyond = _beyond_the_source(request, lacking() - stored, had)
    gaps = {season for season in lacking() - stored - requested if had and season > min(had)}
    needed = (lacking() & (requested | graph.edited_seasons(warehouse, "raw_games"))) - unscheduled - beyond
    if request.allow_shrink:
        needed -= stored
    elif not source.is_local:
        needed |= gaps - warehouse.seasons_where("is_absent")
    if needed and not source.is_local:
        _ask_until_there(source, replies, needed)
    elif needed:
        remedy = " If you removed them on purpose, --allow-shrink deletes the stored ones." if needed & stored else ""
        raise LrmcError(
            f"The source {source.name} has no games of {spans(sorted(needed))}; nothing was changed.{remedy}"
        )

    if unscheduled & requested:
        message = f"The source {source.name} has no schedule yet for {spans(sorted(unscheduled))}."
        if not (warehouse.seasons_where("is_rated") or requested & had):
            raise LrmcError(f"{message} Rate last season with --season {min(unscheduled) - 1}.")
        log.warning("%s", message)
    for seasons, outcome in (
        (beyond - unscheduled, "so those were passed over"),
        (gaps & lacking(), "so later seasons are rated without them"),
        ((lacking() & stored) - requested, "so the stored ones were kept"),
    ):
        if seasons:
            log.warning("The source %s has no games of %s, %s.", source.name, spans(sorted(seasons)), outcome)
    for season in (lacking() & stored) - requested:
        del replies[season]


def _seasons_to_fetch(warehouse: Warehouse, source: Source, request: Request) -> list[int]:
    requested = set(request.seasons)
    needed = {season for season in with_window(requested) if season >= FIRST_SEASON}
    settled = warehouse.seasons_where("is_finished") - (requested if request.reload else set())
    if not source.is_local:
        # Seasons before a source's first will never appear, but a gap may be a file that was being replaced.
        before_its_first = warehouse.connection.sql(
            "SELECT season FROM seasons WHERE is_absent AND source = ? "
            "AND season < (SELECT min(season) FROM seasons WHERE NOT is_absent)",
            params=[source.name],
        )
        settled |= {season for (season,) in before_its_first.fetchall()} - requested
    return sorted(needed - settled | graph.edited_seasons(warehouse, "raw_games"), reverse=True)


def _beyond_the_source(request: Request, lacking: set[int], had: set[int]) -> set[int]:
    """The seasons of a range that come before the source's first, and for "all seasons" those after its last."""
    if not had & set(request.seasons):
        return set()
    is_everything = request.seasons[0] == FIRST_SEASON
    return {s for s in lacking & set(request.seasons) if s < min(had) or (is_everything and s > max(had))}


def _ask_until_there(source: Source, replies: dict[int, pl.DataFrame], seasons: set[int]) -> None:
    """The keyless files' producer deletes each file before it uploads the next."""
    from lrmc.sources.feeds.network import retrying  # slow to import, and files need none of it

    for attempt in retrying():
        with attempt:
            replies |= {season: source.games(season) for season in seasons if replies[season].is_empty()}
            if missing := sorted(season for season in seasons if replies[season].is_empty()):
                raise TransientError(
                    f"The source {source.name} has no games of {spans(missing)} just now; nothing was changed. "
                    "Run again later."
                )
