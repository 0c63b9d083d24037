"""Which games are conference title games. Sources rarely say."""

from statistics import median

import numpy as np
import polars as pl

from lrmc.model.numerics import Bools, Ints

_EARLIEST_TITLE_WEEK = 12
ALL_HOLD_TITLE_GAMES = 2018


def find_title_week(games: pl.DataFrame, week: Ints, is_regular: Bools) -> int:
    """The week after the last in which half of the ranked teams play."""
    ranked = [games[f"{side}_team_id"].to_numpy()[games[f"{side}_is_fbs"].to_numpy()] for side in ("home", "away")]
    full_weeks = np.flatnonzero(np.bincount(week[is_regular], minlength=1) >= len(np.unique(np.hstack(ranked))) / 4)
    return max(int(full_weeks.max(initial=0)) + 1, _EARLIEST_TITLE_WEEK)


def find_title_games(games: pl.DataFrame, week: Ints, title_week: int, counts: Bools) -> Bools:
    """Each conference's extra game in the title week. Between two teams that are a game short, it is a make-up."""
    is_within = games["is_within_conference"].to_numpy()
    is_title_game = np.zeros(games.height, dtype=bool)
    candidates = np.flatnonzero(is_within & counts & (week == title_week)).tolist()
    if not candidates:
        return is_title_game

    ids, sides = np.unique([games["home_team_id"].to_numpy(), games["away_team_id"].to_numpy()], return_inverse=True)
    (home, away), is_earlier = sides, is_within & (week < title_week)
    slate, with_title_week = (
        np.bincount(sides[:, rows].ravel(), minlength=len(ids))
        for rows in (is_earlier, is_within & (week <= title_week))
    )
    conferences, is_neutral = games["home_conference"].to_numpy(), games["neutral_site"].to_numpy()
    conference_of = np.full(len(ids), None)
    conference_of[sides[:, is_within]] = conferences[is_within]
    met = set(zip(home[is_earlier].tolist(), away[is_earlier].tolist(), strict=True))

    best: dict[str, tuple[tuple[bool, bool, int, int], int]] = {}
    for game in candidates:
        conference, (fewer, more) = conferences[game], sorted(slate[sides[:, game]].tolist())
        is_member = conference_of == conference
        is_rematch = (home[game], away[game]) in met or (away[game], home[game]) in met
        # While some conferences held none, only a game beyond the full slate of both sides is one.
        if games["season"][0] < ALL_HOLD_TITLE_GAMES:
            is_extra = fewer >= median(with_title_week[is_member].tolist())
        else:
            is_extra = is_neutral[game] or is_rematch or more >= median(slate[is_member].tolist())
        # The id settles a tie, so that the order of a reply's rows never does.
        likelihood = is_neutral[game], is_rematch, fewer, games["game_id"][game]
        if is_extra and (conference not in best or likelihood >= best[conference][0]):
            best[conference] = likelihood, game
    is_title_game[[game for _, game in best.values()]] = True
    return is_title_game
