"""Where a season stands: each game's state, and what was known when. Nothing else works these out.

It all follows from the games and the time at which they were fetched.
"""

from datetime import UTC, datetime
from enum import StrEnum

import numpy as np
import polars as pl

from lrmc.model.constants import FIRST_PLAYOFF_SEASON, USUAL_CANCELLATIONS
from lrmc.model.games.titles import find_title_games, find_title_week
from lrmc.model.games.weeks import weeks_beside, weeks_in_time_order
from lrmc.model.numerics import Bools, Floats, Ints, totals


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

# This many results are a slate, not a game or two entered early.
_A_SLATE = 5
# More of a week's games than this without a result is a source running late, not cancellations.
_USUAL_CANCELLED_SHARE = 1 / 3


def timeline(games: pl.DataFrame, fetched_at: datetime, has_placeholders: bool) -> pl.DataFrame:
    """The columns of time for one season's games, whose `state` so far holds only what the source says.

    The games with an FBS side set the calendar, and the FCS's own follow it.
    """
    is_fbs = games["home_is_fbs"].to_numpy() | games["away_is_fbs"].to_numpy()
    year, now = games["season"][0], days(fetched_at)
    kickoff, day = (games[name].to_numpy().astype(np.float64) for name in ("kickoff_day", "day"))
    is_decided, is_listed = games["completed"].to_numpy(), (games["state"] != State.NOT_PLAYED).to_numpy()
    is_postseason = (games["season_type"] == "postseason").to_numpy()
    listed_week = games["week"].to_numpy().astype(np.float64)
    week = np.zeros(games.height, dtype=np.int64)
    week[is_fbs] = weeks_in_time_order(
        *(each[is_fbs] for each in (listed_week, day, kickoff, is_postseason, is_decided))
    )
    if not is_fbs.all():
        week[~is_fbs] = weeks_beside(week[is_fbs], day[is_fbs], listed_week[~is_fbs], day[~is_fbs])

    through = _week_reached(week[is_fbs & is_listed], is_decided[is_fbs & is_listed])
    # A kickoff that is not set may be at any hour of its day.
    latest_start = np.where(games["game_time"].is_null().to_numpy(), kickoff + 1, kickoff)
    is_open = is_listed & ~is_decided
    is_passed = np.zeros(games.height, dtype=bool)
    for rows in is_fbs, ~is_fbs:
        is_passed[rows] = _is_passed(
            through, now, *(each[rows] for each in (week, kickoff, latest_start, is_open, is_decided))
        )
    is_passed |= is_open & games["is_postponed"].to_numpy() & (week <= through)
    is_to_come = is_open & ~is_passed

    is_football = not (games["home_is_fbs"].all() and games["away_is_fbs"].all())
    title_week = find_title_week(games, week, is_fbs & is_listed & ~is_postseason)
    is_title_game = find_title_games(games, week, title_week, is_decided | is_to_come)
    is_left, is_in = is_fbs & is_to_come, is_fbs & is_decided
    stage = Stage.REGULAR if is_in.any() else Stage.PRESEASON
    if not (is_left & (week <= title_week) & ~is_postseason).any() and (is_title_game | is_fbs & is_postseason).any():
        stage = Stage.POSTSEASON
    if is_in.any() and not is_left.any():
        last_day = np.nanmax(day[is_in], initial=-np.inf)
        if not is_football:
            stage = Stage.OVER if now > last_day + _LONG_OVER else stage
        elif _has_champion(year, week[is_in], is_postseason[is_in], last_day, now, has_placeholders):
            stage = Stage.OVER
    if stage == Stage.OVER:
        week[~is_fbs] = week[~is_fbs].clip(max=through)  # the FCS's final may be the last game of all

    coming_week = week[is_left & (week > through)].min(initial=week.max())
    return pl.DataFrame(
        {
            "state": games["state"].clone().scatter(np.flatnonzero(is_passed), State.NOT_PLAYED.value),
            "week": week.astype(np.int32),
            "is_title_game": is_title_game,
            "is_next": is_to_come & ((week <= coming_week) | (stage == Stage.POSTSEASON)),
            "known_week": _known_weeks(games, week, title_week, is_title_game, is_postseason).astype(np.int32),
            "season_week": np.full(len(week), through, dtype=np.int32),
            "title_week": np.full(len(week), title_week, dtype=np.int32),
            "season_stage": pl.Series([stage.value]).new_from_index(0, len(week)),
        }
    )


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
        if decided[each] >= _A_SLATE or decided[since].sum() > undecided[since].sum():
            reached = each
    return reached


def _is_passed(
    through: int, now: float, week: Ints, kickoff: Floats, latest_start: Floats, is_open: Bools, is_decided: Bools
) -> Bools:
    """The games without a result that the season has moved past."""
    last_result = np.nanmax(kickoff[is_decided & (week <= through)], initial=-np.inf)
    is_live = now < last_result + _STILL_LIVE
    # Long afterwards the clock says nothing of where the games stop, but the last result does.
    is_ahead = latest_start + _LONGEST_GAME > now if is_live else kickoff > last_result
    in_latest = is_open & (week == through) & ~is_ahead
    if in_latest.sum() > max(USUAL_CANCELLATIONS, _USUAL_CANCELLED_SHARE * (week == through).sum()):
        in_latest[:] = False
    return in_latest | (is_open & (week < through))


def _has_champion(
    year: int, week: Ints, is_postseason: Bools, last_day: float, now: float, has_placeholders: bool
) -> bool:
    """For a football season with no game left on its list, which between rounds is not the end."""
    in_last_week = is_postseason[week == week.max()]
    if not in_last_week.any():
        return False
    is_final = len(in_last_week) == 1 and not -np.inf < last_day < days(datetime(year, 12, 28))
    if now >= days(datetime(year + 1, 2, 1)):
        return is_final or year < FIRST_PLAYOFF_SEASON
    return is_final and not has_placeholders


def _known_weeks(games: pl.DataFrame, week: Ints, title_week: int, is_title_game: Bools, is_postseason: Bools) -> Ints:
    """The week after which each pairing was known. A playoff game follows from both sides' rounds before."""
    known = np.where(is_title_game, title_week - 1, 0)
    home, away = games["home_team_id"].to_numpy(), games["away_team_id"].to_numpy()
    last_played: dict[int, int] = {}
    for game in sorted(np.flatnonzero(is_postseason).tolist(), key=week.__getitem__):
        earlier = max(last_played.get(team, title_week) for team in (home[game], away[game]))
        known[game] = min(earlier, week[game] - 1)
        last_played[home[game]] = last_played[away[game]] = week[game]
    return known
