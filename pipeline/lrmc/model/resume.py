"""What a team has earned: its record, its schedule, and how hard that record was to get."""

import numpy as np

from lrmc.model.in_season import Strengths
from lrmc.model.numerics import Floats, Ints, totals
from lrmc.model.season import Season

TOP_TEAMS = 25


def typical_top_rating(season: Season, strengths: Strengths) -> float:
    return float(np.sort(strengths.rating[season.is_fbs])[-TOP_TEAMS:].mean())


def resume(season: Season, week: int, strengths: Strengths) -> dict[str, Floats]:
    """Columns of `weekly_ratings` for every team; NaN where there are no games to judge."""
    games = season.results[season.results.week <= week]
    sides = games.both_ways()
    team, opponent = sides.home, sides.away
    wins, losses, ties = (
        totals(team, outcome, season.size) for outcome in (sides.margin > 0, sides.margin < 0, sides.margin == 0)
    )

    # Title games and bowls are earned, so in an earlier week they were not on the schedule yet.
    ahead = season.schedule[season.is_to_come(week) & season.is_regular & ~season.is_title_game].both_ways()
    top_margin = typical_top_rating(season, strengths) - strengths.rating[opponent]
    top_wins = strengths.win_probability(
        top_margin + strengths.home_edge * games.site, strengths.sd[opponent] ** 2
    )
    matched = _chance_of_at_most(np.floor(losses + ties / 2), team, 1 - top_wins)
    return {
        "wins": wins,
        "losses": losses,
        "ties": ties,
        "sos_played": _mean_by_team(team, strengths.rating[opponent], season.size),
        "sos_remaining": _mean_by_team(ahead.home, strengths.rating[ahead.away], season.size),
        "strength_of_record": np.where(wins + losses + ties > 0, matched, np.nan),
    }


def _mean_by_team(team: Ints, values: Floats, size: int) -> Floats:
    games = np.bincount(team, minlength=size)
    return np.divide(totals(team, values, size), games, out=np.full(size, np.nan), where=games > 0)


def _chance_of_at_most(losses: Floats, team: Ints, loss_chance: Floats) -> Floats:
    """For each team, the chance of no more than `losses`, given each game's own chance of a loss."""
    order = np.argsort(team, kind="stable")
    team = team[order]
    game_number = np.arange(len(team)) - np.searchsorted(team, team)
    chances = np.zeros((game_number.max(initial=0) + 1, len(losses)))
    chances[game_number, team] = loss_chance[order]

    exactly = np.zeros((int(losses.max()) + 1, len(losses)))
    exactly[0] = 1
    for chance in chances:
        lost = exactly * chance
        exactly -= lost
        exactly[1:] += lost[:-1]
    return exactly.cumsum(axis=0)[losses.astype(np.int64), np.arange(len(losses))].clip(0, 1)
