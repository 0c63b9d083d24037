"""What a team has earned: its record, its schedule, and how hard that record was to get."""

from collections.abc import Mapping

import numpy as np

from lrmc.model.constants import TOP_TEAMS
from lrmc.model.games.results import Results
from lrmc.model.games.season import Season
from lrmc.model.numerics import Bools, Floats, Ints, totals
from lrmc.model.rating.in_season import Strengths


def resumes(season: Season, strengths: Mapping[int, Strengths], among: Bools) -> dict[str, Floats]:
    """Columns of `weekly_ratings`, at [week, team], for the weeks of `strengths`. NaN is with no games to judge."""
    weeks, games = list(strengths), season.schedule
    rating = np.array([each.rating for each in strengths.values()])
    # At [week, game].
    is_known = np.array([season.is_known(week) for week in weeks])
    is_rated = season.is_played & (games.week <= np.array(weeks)[:, None])
    # Title games and bowls are earned, so in an earlier week they were not on the schedule yet.
    is_ahead = ~is_known & season.is_regular & ~season.is_title_game
    # The place of each side's team in an array by week and team.
    home, away = (np.arange(len(weeks))[:, None] * season.size + side for side in (games.home, games.away))

    def by_team(of_home: Floats | Bools, of_away: Floats | Bools) -> Floats:
        sums = totals(home.ravel(), of_home.ravel(), rating.size) + totals(away.ravel(), of_away.ravel(), rating.size)
        return sums.reshape(rating.shape)

    def opponents_mean(counts: Bools) -> Floats:
        total = by_team(counts * rating[:, games.away], counts * rating[:, games.home])
        count = by_team(counts, counts)
        return np.divide(total, count, out=np.full(count.shape, np.nan), where=count > 0)

    home_won, away_won, tied = games.margin > 0, games.margin < 0, games.margin == 0
    sos_played = opponents_mean(is_rated)
    # Two ties count as a loss.
    losses = by_team(is_rated * (away_won + tied / 2), is_rated * (home_won + tied / 2)).astype(np.int64)
    matched = [
        top_team_losses(among, games[rows], its_strengths, lost.max())[lost, np.arange(season.size)]
        for its_strengths, rows, lost in zip(strengths.values(), is_rated, losses, strict=True)
    ]
    return {
        "wins": by_team(is_known & home_won, is_known & away_won),
        "losses": by_team(is_known & away_won, is_known & home_won),
        "ties": by_team(is_known & tied, is_known & tied),
        "sos_played": sos_played,
        "sos_remaining": opponents_mean(is_ahead),
        "strength_of_record": np.where(np.isnan(sos_played), np.nan, matched),
    }


def top_team_loss_chance(among: Bools, strengths: Strengths, opponent: Ints, site: Floats | float) -> Floats:
    """The chance that a team with the mean rating of the best 25 `among` these loses to each opponent."""
    top_rating = np.sort(strengths.rating[among])[-TOP_TEAMS:].mean()
    margin = top_rating - strengths.rating[opponent] + strengths.home_edge * site
    return strengths.win_probability(-margin, strengths.sd[opponent] ** 2)


def top_team_losses(among: Bools, games: Results, strengths: Strengths, most: int) -> Floats:
    """At [k, team], the chance that such a team loses at most k of that team's games."""
    sides, played = games.both_ways(), games.games_played(len(among))
    order = np.argsort(sides.home.astype(np.min_scalar_type(len(among))), kind="stable")  # small types sort faster
    team = sides.home[order]
    game_number = np.arange(len(team)) - (np.cumsum(played) - played)[team]
    chances = np.zeros((played.max(), len(among)))
    chances[game_number, team] = top_team_loss_chance(among, strengths, sides.away, games.site)[order]

    exactly = np.zeros((most + 1, len(among)))
    exactly[0] = 1
    for chance in chances:
        lost = exactly * chance
        exactly -= lost
        exactly[1:] += lost[:-1]
    return exactly.cumsum(axis=0).clip(0, 1)
