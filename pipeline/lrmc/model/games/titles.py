"""Which games are conference title games. Sources rarely say."""

from statistics import median
from typing import NamedTuple

import numpy as np

from lrmc.model.games.listing import Listing
from lrmc.model.numerics import Bools, Ints

_EARLIEST_TITLE_WEEK = 12
ALL_HOLD_TITLE_GAMES = 2018
# Before this season, only a conference of this many members could hold a title game.
_ANY_MAY_HOLD_TITLE_GAMES, _MEMBERS_FOR_A_TITLE_GAME = 2016, 12


class _Candidate(NamedTuple):
    """A conference game of the title week. A side's games are its conference games."""

    row: int
    is_neutral: bool
    is_rematch: bool
    fewer_games_before: int
    has_a_side_done: bool  # It has played as many games before this week as most members have.
    is_extra_for_both: bool  # Each has played as many before this week as most members have after it.


def find_title_week(games: Listing, week: Ints, is_regular: Bools) -> int:
    """The week after the last in which half of the ranked teams play."""
    ranked_teams = len({*games.home_id[games.home_is_fbs].tolist(), *games.away_id[games.away_is_fbs].tolist()})
    full_weeks = np.flatnonzero(2 * np.bincount(week[is_regular], minlength=1) >= ranked_teams / 2)
    return max(int(full_weeks.max(initial=0)) + 1, _EARLIEST_TITLE_WEEK)


def find_title_games(games: Listing, week: Ints, title_week: int, counts: Bools) -> Bools:
    """Each conference's extra game in the title week. Between two teams that are a game short, it is a make-up."""
    candidates = _candidates(games, week, title_week, counts)
    if games.year >= ALL_HOLD_TITLE_GAMES:
        return _likeliest(games, [one for one in candidates if one.is_neutral or one.is_rematch or one.has_a_side_done])

    # While some conferences held none, title games fell in either of two weeks, and some are filed as bowls.
    # So the game that a large conference plays alone at its end is one too.
    is_title_game = _likeliest(games, [one for one in candidates if one.is_extra_for_both])
    is_late = games.is_within_conference & counts & ((week == title_week) | (week == title_week + 1))
    for conference in set(games.home_conference[is_late]):
        is_its = games.is_within_conference & (games.home_conference == conference)
        is_large = len(np.union1d(games.home_id[is_its], games.away_id[is_its])) >= _MEMBERS_FOR_A_TITLE_GAME
        is_last = is_its & is_late & (week == week[is_its & is_late].max())
        if is_large and is_last.sum() == 1:
            is_title_game[is_its] = is_last[is_its]
        elif not is_large and games.year < _ANY_MAY_HOLD_TITLE_GAMES:
            is_title_game[is_its] = False
    return is_title_game


def _candidates(games: Listing, week: Ints, title_week: int, counts: Bools) -> list[_Candidate]:
    is_within = games.is_within_conference
    rows = np.flatnonzero(is_within & counts & (week == title_week)).tolist()
    if not rows:
        return []

    ids, sides = np.unique([games.home_id, games.away_id], return_inverse=True)
    earlier = sides[:, is_within & (week < title_week)]
    # Each team's conference games.
    before_title_week = np.bincount(earlier.ravel(), minlength=len(ids))
    with_title_week = np.bincount(sides[:, is_within & (week <= title_week)].ravel(), minlength=len(ids))
    conference_of = np.full(len(ids), None)
    conference_of[sides[:, is_within]] = games.home_conference[is_within]
    met = set(zip(*earlier.tolist(), strict=True))

    candidates = []
    for row in rows:
        home, away = sides[:, row].tolist()
        fewer, more = sorted([before_title_week[home], before_title_week[away]])
        is_member = conference_of == games.home_conference[row]
        candidates.append(
            _Candidate(
                row=row,
                is_neutral=games.is_neutral[row],
                is_rematch=(home, away) in met or (away, home) in met,
                fewer_games_before=fewer,
                has_a_side_done=more >= median(before_title_week[is_member].tolist()),
                is_extra_for_both=fewer >= median(with_title_week[is_member].tolist()),
            )
        )
    return candidates


def _likeliest(games: Listing, candidates: list[_Candidate]) -> Bools:
    """One for each conference. The id settles a tie, so that the order of a reply's rows never does."""
    least_likely_first = sorted(
        candidates, key=lambda one: (one.is_neutral, one.is_rematch, one.fewer_games_before, games.game_id[one.row])
    )
    by_conference = {games.home_conference[one.row]: one.row for one in least_likely_first}
    return np.isin(np.arange(len(games)), list(by_conference.values()))
