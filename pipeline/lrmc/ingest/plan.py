"""Which parts to ask for. That follows from what is rated and what is held, not from a run's range."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from lrmc.clock import running_season, season_closes
from lrmc.model.games.league import with_window
from lrmc.model.rating.inputs import feeds_read
from lrmc.sources import Source
from lrmc.sources.feeds.optional import FEEDS
from lrmc.warehouse.fetches import Fetch, Holdings, Part
from lrmc.warehouse.working import Warehouse

GAMES = "raw_games"
A_DAY = timedelta(hours=20)  # so that one morning's run is a day after the last one's
CALLS_A_REFRESH = 10
_WEEK_CLOSES = timedelta(days=7)  # after its last kickoff: statistics come in late, and are corrected


@dataclass(frozen=True)
class Request:
    seasons: list[int]
    reload: bool = False
    allow_shrink: bool = False
    corrections: Path | None = None
    model: Path | None = None


def needed_parts(rated: set[int], held: Holdings, source: Source) -> dict[Part, datetime]:
    """Each part, with the time at which it closes: from then on, the source should not change it."""

    def closes(season: int) -> datetime:
        return season_closes(season) if season in held.finished else datetime.max

    parts = {Part(GAMES, season): closes(season) for season in sorted(with_window(rated)) if source.has(season)}
    for feed, reach in ((feed, feeds_read().get(feed.table, 0)) for feed in FEEDS):
        # A season's feeds come from the source of its games. One that this source lacks is left as it is.
        for season in sorted(each for each in with_window(rated, reach) if held.sources.get(each) == source.name):
            if source.has(season, feed) and feed.is_by_week and source.charges_by_week:
                parts |= {Part(feed.table, season, *week): last + _WEEK_CLOSES for week, last in held.weeks[season]}
            elif source.has(season, feed) or Part(feed.table, season) in held.with_rows:
                parts[Part(feed.table, season)] = closes(season)
    return parts


def due_parts(needed: dict[Part, datetime], held: Holdings, source: Source, request: Request) -> list[Part]:
    """Those to ask for, the run's own seasons first in case the quota runs out."""

    def is_due(part: Part) -> bool:
        last = held.fetches.get(part, Fetch())
        is_open = not last.is_confirmed and (last.answered_at or datetime.min) < needed[part]
        is_free_to_read = source.is_local and part.season in request.seasons
        return last.is_due or last.source != source.name or is_open or is_free_to_read

    return sorted(filter(is_due, needed), key=lambda part: part.season not in request.seasons)


def note_reload(warehouse: Warehouse, table: str, request: Request) -> None:
    """Committed before the fetch, so that a reload that fails is still owed. The games' feeds follow them."""
    # The weeks of a season under way would cost each refresh 17 calls.
    if request.reload:
        past = [season for season in warehouse.seasons_where("is_finished") if season < running_season()]
        warehouse.connection.execute(
            "UPDATE fetches SET is_due = true "
            "WHERE season IN $seasons AND (week IS NULL OR season IN $past) AND $table IN (table_name, 'raw_games')",
            {"seasons": request.seasons, "past": past, "table": table},
        )


def second_looks(needed: Iterable[Part], due: list[Part], held: Holdings, source: Source, now: datetime) -> list[Part]:
    """The closed parts to ask for again, because they were empty or rest on one reply, which may have been bad.

    A run that has nothing due asks for none. From the API, they get only the calls that the due parts leave over.
    """
    if not due:
        return []
    unsure = {part: held.fetches[part] for part in needed if part not in due and not held.fetches[part].is_confirmed}
    waited = {part: now - (last.answered_at or now) for part, last in unsure.items()}
    ready = [part for part, last in unsure.items() if last.problem or waited[part] >= A_DAY]
    ready.sort(key=lambda part: (part.table_name != GAMES, -waited[part]))
    spare_calls = max(CALLS_A_REFRESH - len(due), 0)
    return ready[:spare_calls] if source.charges_by_week else ready
