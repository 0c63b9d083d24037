"""Where a season stands, as docs/method.md tells it under that heading. Nothing else works this out.

It all follows from the games and the time at which they were fetched.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

import numpy as np

from lrmc.model.constants import FIRST_PLAYOFF_SEASON, USUAL_CANCELLATIONS
from lrmc.model.games.football import is_college_football
from lrmc.model.games.listing import Listing
from lrmc.model.games.titles import find_title_games, find_title_week
from lrmc.model.games.weeks import find_weeks
from lrmc.model.numerics import Bools, Ints, totals


class State(StrEnum):
    FINAL = "final"
    FORFEIT = "forfeit"
    TO_COME = "to_come"
    NOT_PLAYED = "not_played"


class Stage(StrEnum):
    PRESEASON = "preseason"
    REGULAR = "regular"
    POSTSEASON = "postseason"  # from selection day
    OVER = "over"

    @property
    def is_after_selection(self) -> bool:
        return self in (Stage.POSTSEASON, Stage.OVER)


# In days.
_LONGEST_GAME = 8 / 24
_STILL_LIVE = 14  # a fetch this soon after the last result is of a season in progress
_LONG_OVER = 30

# This many results in a week are not just a game or two entered early.
_RESULTS_OF_A_REAL_WEEK = 5
# More of a week's games than this without a result is a source running late, not cancellations.
_USUAL_CANCELLED_SHARE = 1 / 3


@dataclass(frozen=True)
class Timeline:
    week_reached: int
    title_week: int
    stage: Stage
    # For each game:
    week: Ints
    known_week: Ints
    is_moved_past: Bools
    is_title_game: Bools
    is_next: Bools


def timeline(games: Listing, fetched_at: datetime, has_placeholders: bool) -> Timeline:
    """Of one season. The games with an FBS side set the calendar, and the FCS's own follow it."""
    now, is_fbs = days(fetched_at), games.has_fbs_side
    sets_calendar = is_fbs & ~games.is_called_off
    week = find_weeks(games)
    week_reached = _week_reached(week[sets_calendar], games.is_decided[sets_calendar])

    is_moved_past = np.zeros(len(games), dtype=bool)
    for division in is_fbs, ~is_fbs:
        is_moved_past[division] = _is_moved_past(games[division], week[division], week_reached, now)
    is_to_come = ~games.is_called_off & ~games.is_decided & ~is_moved_past

    title_week = find_title_week(games, week, sets_calendar & ~games.is_postseason)
    is_title_game = find_title_games(games, week, title_week, games.is_decided | is_to_come)

    is_left = is_fbs & is_to_come
    is_selection_awaited = (is_left & ~games.is_postseason & (week <= title_week)).any()
    lists_title_games_or_bowls = (is_title_game | (is_fbs & games.is_postseason)).any()
    if not is_left.any() and _is_over(games, week, now, has_placeholders):
        stage = Stage.OVER
        week[~is_fbs] = week[~is_fbs].clip(max=week_reached)  # the FCS's final may be the last game of all
    elif lists_title_games_or_bowls and not is_selection_awaited:
        stage = Stage.POSTSEASON
    else:
        stage = Stage.REGULAR if (is_fbs & games.is_decided).any() else Stage.PRESEASON

    coming_week = week[is_left & (week > week_reached)].min(initial=week.max())
    is_next = is_to_come & ((week <= coming_week) | (stage == Stage.POSTSEASON))
    known_week = _known_weeks(games, week, title_week, is_title_game)
    return Timeline(week_reached, title_week, stage, week, known_week, is_moved_past, is_title_game, is_next)


def days(moment: datetime) -> float:
    """Since 1970 began."""
    return moment.replace(tzinfo=UTC).timestamp() / 86_400


def _week_reached(week: Ints, is_decided: Bools) -> int:
    """The last week with most of its results in. A stray result beyond unplayed weeks moves nothing."""
    weeks = int(week.max(initial=0)) + 1
    decided, undecided = totals(week, is_decided, weeks), totals(week, ~is_decided, weeks)
    reached = 0
    for each in np.flatnonzero(decided > undecided).tolist():
        since = slice(reached + 1, each + 1)
        if decided[each] >= _RESULTS_OF_A_REAL_WEEK or decided[since].sum() > undecided[since].sum():
            reached = each
    return reached


def _is_moved_past(games: Listing, week: Ints, week_reached: int, now: float) -> Bools:
    """The unplayed games of earlier weeks, and those of the latest week that are postponed or should have ended."""
    is_unplayed, in_latest_week = ~games.is_called_off & ~games.is_decided, week == week_reached
    last_result = np.nanmax(games.kickoff[games.is_decided & (week <= week_reached)], initial=-np.inf)
    if now < last_result + _STILL_LIVE:
        # A kickoff that is not set may be at any hour of its day.
        latest_start = np.where(games.has_time, games.kickoff, games.kickoff + 1)
        may_yet_end = latest_start + _LONGEST_GAME > now
    else:
        # Long afterwards the clock says nothing of where the games stop, but the last result does.
        may_yet_end = games.kickoff > last_result

    should_have_ended = is_unplayed & in_latest_week & ~may_yet_end
    is_source_late = should_have_ended.sum() > max(USUAL_CANCELLATIONS, _USUAL_CANCELLED_SHARE * in_latest_week.sum())
    is_given_up = games.is_postponed if is_source_late else games.is_postponed | should_have_ended
    return is_unplayed & ((week < week_reached) | (in_latest_week & is_given_up))


def _is_over(games: Listing, week: Ints, now: float, has_placeholders: bool) -> bool:
    """For a season with no game left on its list, which between the playoff's rounds is not the end."""
    is_result = games.has_fbs_side & games.is_decided
    if not is_result.any():
        return False
    last_day = np.nanmax(games.day[is_result], initial=-np.inf)
    if not is_college_football(games.home_is_fbs, games.away_is_fbs):
        return bool(now > last_day + _LONG_OVER)

    in_last_week = is_result & (week == week[is_result].max())
    if not games.is_postseason[in_last_week].any():
        return False
    # The final is the only game of its week, and is never before 28 December.
    is_too_early = np.isfinite(last_day) and last_day < days(datetime(games.year, 12, 28))
    has_had_final = bool(in_last_week.sum() == 1 and not is_too_early)
    if now >= days(datetime(games.year + 1, 2, 1)):
        return has_had_final or games.year < FIRST_PLAYOFF_SEASON
    return has_had_final and not has_placeholders


def _known_weeks(games: Listing, week: Ints, title_week: int, is_title_game: Bools) -> Ints:
    """The week after which each pairing was known. A playoff game follows from both sides' rounds before."""
    known = np.where(is_title_game, title_week - 1, 0)
    postseason = np.flatnonzero(games.is_postseason)
    last_played: dict[int, int] = {}
    for game in postseason[np.argsort(week[postseason], kind="stable")].tolist():
        home, away, its_week = games.home_id.item(game), games.away_id.item(game), week.item(game)
        earlier = max(last_played.get(home, title_week), last_played.get(away, title_week))
        known[game] = min(earlier, its_week - 1)
        last_played[home] = last_played[away] = its_week
    return known
