"""Which games are conference title games. Sources rarely say."""

from statistics import median

import numpy as np

from lrmc.model.games.listing import Listing
from lrmc.model.numerics import Bools, Ints

_EARLIEST_TITLE_WEEK = 12
ALL_HOLD_TITLE_GAMES = 2018
# Before this season, only a conference of this many members could hold a title game.
_ANY_MAY_HOLD_TITLE_GAMES, _MEMBERS_FOR_A_TITLE_GAME = 2016, 12


def find_title_week(games: Listing, week: Ints, is_regular: Bools) -> int:
    """The week after the last in which half of the ranked teams play."""
    ranked_teams = len({*games.home_id[games.home_is_fbs].tolist(), *games.away_id[games.away_is_fbs].tolist()})
    full_weeks = np.flatnonzero(2 * np.bincount(week[is_regular], minlength=1) >= ranked_teams / 2)
    return max(int(full_weeks.max(initial=0)) + 1, _EARLIEST_TITLE_WEEK)


def find_title_games(games: Listing, week: Ints, title_week: int, counts: Bools) -> Bools:
    """While some conferences held none, title games fell in either of two weeks, and some are filed as bowls.

    In those years, the game that a large conference plays alone at its end is one.
    """
    is_title_game = _extra_games(games, week, title_week, counts)
    if games.year >= ALL_HOLD_TITLE_GAMES:
        return is_title_game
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


def _extra_games(games: Listing, week: Ints, title_week: int, counts: Bools) -> Bools:
    """Each conference's extra game in the title week. Between two teams that are a game short, it is a make-up."""
    is_within, is_title_game = games.is_within_conference, np.zeros(len(games), dtype=bool)
    candidates = np.flatnonzero(is_within & counts & (week == title_week)).tolist()
    if not candidates:
        return is_title_game

    ids, sides = np.unique([games.home_id, games.away_id], return_inverse=True)
    earlier = sides[:, is_within & (week < title_week)]
    # Each team's conference games.
    before_title_week = np.bincount(earlier.ravel(), minlength=len(ids))
    with_title_week = np.bincount(sides[:, is_within & (week <= title_week)].ravel(), minlength=len(ids))
    conference_of = np.full(len(ids), None)
    conference_of[sides[:, is_within]] = games.home_conference[is_within]
    met = set(zip(*earlier.tolist(), strict=True))

    best: dict[str, tuple[tuple[bool, bool, int, int], int]] = {}
    for game in candidates:
        conference, is_neutral = games.home_conference[game], games.is_neutral[game]
        home, away = sides[:, game].tolist()
        fewer, more = sorted([before_title_week[home], before_title_week[away]])
        is_member = conference_of == conference
        is_rematch = (home, away) in met or (away, home) in met
        # In the early years, only a game beyond the full schedule of both sides is one.
        if games.year < ALL_HOLD_TITLE_GAMES:
            is_extra = fewer >= median(with_title_week[is_member].tolist())
        else:
            is_extra = is_neutral or is_rematch or more >= median(before_title_week[is_member].tolist())
        # The id settles a tie, so that the order of a reply's rows never does.
        likelihood = is_neutral, is_rematch, fewer, games.game_id[game]
        if is_extra and (conference not in best or likelihood >= best[conference][0]):
            best[conference] = likelihood, game
    is_title_game[[game for _, game in best.values()]] = True
    return is_title_game
