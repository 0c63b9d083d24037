"""The week in which each game of one season is played, or now scheduled."""

import numpy as np

from lrmc.model.games.listing import Listing
from lrmc.model.numerics import Floats, Ints

_A_TUESDAY = 5  # 6 January 1970, in days since that year began
_EARLIEST_IN_WEEK = 5  # days before a week's middle game: Monday, for a Saturday
_FARTHEST_MOVE = 200  # days; a date beyond this is a slip, and the listed week is the better guide


def find_weeks(games: Listing) -> Ints:
    is_fbs, week = games.has_fbs_side, np.zeros(len(games), dtype=np.int64)
    week[is_fbs] = _fbs_weeks(games[is_fbs])
    if not is_fbs.all():
        week[~is_fbs] = _fcs_weeks(week[is_fbs], games.day[is_fbs], games.source_week[~is_fbs], games.day[~is_fbs])
    return week


def _fbs_weeks(games: Listing) -> Ints:
    """The source's week until the postseason starts, and calendar weeks after that or without one."""
    calendar = _calendar_week(games.day)
    is_late = games.is_postseason | (games.kickoff >= np.nanmin(games.kickoff[games.is_postseason], initial=np.inf))
    week = _moved_to_their_dates(np.where(is_late, np.nan, games.source_week), games.day)
    week = np.where(np.isnan(week), calendar - np.nanmin(calendar, initial=np.inf) + 1, week)
    # With neither a week nor a date, all that is known is that results come before fixtures.
    week = np.where(np.isnan(week), np.where(games.is_decided | ~games.is_decided.any(), 1, 2), week).clip(1)

    since_bowls_began = np.nan_to_num(calendar - np.nanmin(calendar[is_late], initial=np.inf), neginf=0)
    return np.where(is_late, week[~is_late].max(initial=0) + 1 + since_bowls_began, week).astype(np.int64)


def _calendar_week(day: Floats) -> Floats:
    """Weeks start on Tuesday."""
    return np.floor((day - _A_TUESDAY) / 7)


def _moved_to_their_dates(listed: Floats, day: Floats) -> Floats:
    """A postponed game, or one brought forward, often keeps the week that it was first listed in."""
    middles = _middle_days(listed, day)
    if not middles:
        return listed
    weeks, days = np.array(sorted(middles.items())).T
    own = np.searchsorted(weeks, listed).clip(max=len(weeks) - 1)
    offset = day - days[own]
    is_astray = (weeks[own] != listed) | (offset < -_EARLIEST_IN_WEEK)
    is_astray |= (offset > 2) & (_calendar_week(day) > _calendar_week(days[own]))
    rows = np.flatnonzero(is_astray & ~np.isnan(listed) & (np.abs(offset) <= _FARTHEST_MOVE))

    nearest = np.abs(day[rows, None] - days).argmin(axis=1)
    moved = listed.copy()
    # "Week zero" is part of the first week.
    moved[rows] = (weeks[nearest] + _calendar_week(day[rows]) - _calendar_week(days[nearest])).clip(weeks[0])
    return moved


def _middle_days(listed: Floats, day: Floats) -> dict[float, float]:
    """The day of each week's middle game. A small week that is out of order among the larger ones has none."""
    is_known = ~np.isnan(listed + day)
    order = np.lexsort((day[is_known], listed[is_known]))
    weeks, first, counts = np.unique(listed[is_known][order], return_index=True, return_counts=True)
    middle = day[is_known][order][first + counts // 2]
    kept: dict[float, float] = {}
    for _, week, its_day in sorted(zip((-counts).tolist(), weeks.tolist(), middle.tolist(), strict=True)):
        if all((week - other) * (its_day - other_day) >= 0 for other, other_day in kept.items()):
            kept[week] = its_day
    return kept


def _fcs_weeks(fbs_week: Ints, fbs_day: Floats, listed: Floats, day: Floats) -> Ints:
    """The FBS week of each FCS game, by its date. The FCS's own playoffs start in November, and renumber nothing."""
    is_dated = ~np.isnan(fbs_day)
    if not is_dated.any():
        return np.nan_to_num(listed, nan=1).clip(1).astype(np.int64)
    calendars, of_game = np.unique(_calendar_week(fbs_day[is_dated]), return_inverse=True)
    # Where two weeks share a calendar week, the later: a game then comes after none that it helps to predict.
    weeks = np.zeros(len(calendars))
    np.maximum.at(weeks, of_game, fbs_week[is_dated])
    before = (np.searchsorted(calendars, _calendar_week(day), side="right") - 1).clip(0)
    week = weeks[before] + (_calendar_week(day) - calendars[before]).clip(0, _FARTHEST_MOVE // 7)
    return np.nan_to_num(np.where(np.isnan(day), listed, week), nan=1).clip(1).astype(np.int64)
