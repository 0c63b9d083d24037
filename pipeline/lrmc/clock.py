"""The time, and the season that it falls in."""

from datetime import UTC, date, datetime, timedelta

FIRST_SEASON = 1978  # when Division I split into what are now FBS and FCS
SEASON_START_MONTH = 8


def utc_now() -> datetime:
    """Without a zone, as the warehouse stores times."""
    return datetime.now(UTC).replace(tzinfo=None)


def running_season(now: datetime | None = None) -> int:
    """A season runs from 1 August to the end of July."""
    now = now or utc_now()
    return now.year - (now.month < SEASON_START_MONTH)


def season_closes(season: int) -> datetime:
    """Sources go on mending a season through January."""
    return datetime(season + 1, 2, 1)


def results_due_before() -> date:
    """A week's results are due by the end of its Sunday, so one refresh a week is enough."""
    today = utc_now().date()
    return today - timedelta(days=today.isoweekday())
