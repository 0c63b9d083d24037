"""What a team has earned: its record, its schedule, and how hard that record was to get."""

import numpy as np

from lrmc.model.constants import TOP_TEAMS
from lrmc.model.games.results import Results
from lrmc.model.games.season import Season
from lrmc.model.numerics import Bools, Floats, Ints, totals
from lrmc.model.rating.in_season import Strengths


def resume(season: Season, week: int, strengths: Strengths, among: Bools) -> dict[str, Floats]:
    """Columns of `weekly_ratings` for every team; NaN where there are no games to judge."""
    games, record = season.results[season.results.week <= week], season.schedule[season.is_known(week)].both_ways()
    sides = games.both_ways()
    team, opponent = sides.home, sides.away
    wins, losses, ties = (
        totals(record.home, outcome, season.size)
        for outcome in (record.margin > 0, record.margin < 0, record.margin == 0)
    )

    # Title games and bowls are earned, so in an earlier week they were not on the schedule yet.
    ahead = season.schedule[~season.is_known(week) & season.is_regular & ~season.is_title_game].both_ways()
    whole_losses = totals(team, (1 - np.sign(sides.margin)) / 2, season.size).astype(np.int64)
    at_most = top_team_losses(among, games, strengths, whole_losses.max())
    matched = at_most[whole_losses, np.arange(season.size)]
    return {
        "wins": wins,
        "losses": losses,
        "ties": ties,
        "sos_played": _mean_by_team(team, strengths.rating[opponent], season.size),
        "sos_remaining": _mean_by_team(ahead.home, strengths.rating[ahead.away], season.size),
        "strength_of_record": np.where(games.games_played(season.size) > 0, matched, np.nan),
    }


def top_team_loss_chance(among: Bools, strengths: Strengths, opponent: Ints, site: Floats | float) -> Floats:
    """The chance that a team with the mean rating of the best 25 `among` these loses to each opponent."""
    top_rating = np.sort(strengths.rating[among])[-TOP_TEAMS:].mean()
    margin = top_rating - strengths.rating[opponent] + strengths.home_edge * site
    return strengths.win_probability(-margin, strengths.sd[opponent] ** 2)


def top_team_losses(among: Bools, games: Results, strengths: Strengths, most: int) -> Floats:
    """At [k, team], the chance that such a team loses at most k of that team's games."""
    sides = games.both_ways()
    order = np.argsort(sides.home, kind="stable")
    team = sides.home[order]
    game_number = np.arange(len(team)) - np.searchsorted(team, team)
    chances = np.zeros((game_number.max(initial=0) + 1, len(among)))
    chances[game_number, team] = top_team_loss_chance(among, strengths, sides.away, games.site)[order]

    exactly = np.zeros((most + 1, len(among)))
    exactly[0] = 1
    for chance in chances:
        lost = exactly * chance
        exactly -= lost
        exactly[1:] += lost[:-1]
    return exactly.cumsum(axis=0).clip(0, 1)


def _mean_by_team(team: Ints, values: Floats, size: int) -> Floats:
    games = np.bincount(team, minlength=size)
    return np.divide(totals(team, values, size), games, out=np.full(size, np.nan), where=games > 0)
