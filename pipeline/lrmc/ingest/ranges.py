"""Which seasons a run can be for. Dagster counts a run's whole range as done, so that is settled first."""

import logging
from datetime import datetime

from lrmc.clock import FIRST_SEASON, running_season, utc_now
from lrmc.errors import RefusedError
from lrmc.sources import Source
from lrmc.warehouse.working import Tables
from lrmc.wording import spans

log = logging.getLogger(__name__)


def may_be_unscheduled(season: int) -> bool:
    """The keyless files of a new season start on 15 August."""
    return utc_now() < datetime(season, 8, 20)


def clipped(tables: Tables, source: Source, seasons: list[int]) -> list[int]:
    """Without the seasons before the source's first. A new season with no schedule gives way to the last one rated."""
    held, last = tables.seasons_where("NOT is_absent"), seasons[-1]
    first = next((season for season in seasons if season in held or source.has(season)), seasons[0])
    if first > seasons[0]:
        log.warning("The source %s starts in %s, so earlier seasons were passed over.", source.name, first)
    if last not in held and may_be_unscheduled(last) and source.games(last).is_empty():
        log.warning("The source %s has no schedule yet for %s.", source.name, last)
        return list(range(first, last)) or sorted(tables.seasons_where("is_rated"))[-1:]
    return list(range(first, last + 1))


def refusal(source: Source, lacking: list[int]) -> RefusedError:
    offered = [
        season for season in range(FIRST_SEASON, running_season() + 1) if source.has(season) and season not in lacking
    ]
    choice = f" Choose seasons within {spans(offered)}." if offered else ""
    return RefusedError(f"The source {source.name} has no games of {spans(lacking)}; nothing was changed.{choice}")
