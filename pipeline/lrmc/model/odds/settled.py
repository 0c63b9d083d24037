"""What can no longer change. No simulation reaching it does not make a thing impossible."""

import numpy as np

from lrmc.model.constants import RANKING_SD
from lrmc.model.numerics import Bools, totals
from lrmc.model.odds.conferences import Race
from lrmc.model.odds.records import is_bowl_eligible
from lrmc.model.odds.world import Moment

_MOST_GAMES_TRIED = 10  # every outcome of this many games is tried
_FEWEST_RANKINGS_TRIED, _FEWEST_TRIES = 4, 64  # for each outcome, and in all


def bowl_is_settled(moment: Moment) -> Bools:
    season = moment.season
    sides = season.schedule.both_ways()
    is_fbs, is_left = season.is_ranked[sides.away], np.tile(moment.is_to_come & moment.is_scheduled, 2)
    is_in = np.tile(moment.is_known & moment.is_scheduled, 2)

    def eligible(wins_the_rest: bool) -> Bools:
        is_win = is_in & (sides.margin > 0) | is_left & wins_the_rest
        fbs, others, losses = (
            totals(sides.home, games, season.size)
            for games in (is_win & is_fbs, is_win & ~is_fbs, (is_in | is_left) & ~is_win)
        )
        return is_bowl_eligible(fbs + others.clip(max=1), losses)

    return eligible(True) == eligible(False)


def races_settled(moment: Moment, races: list[Race]) -> tuple[Bools, Bools]:
    """Whose place in the title game is settled either way, and whose conference title is."""
    place, title = np.ones((2, moment.season.size), dtype=bool)
    for race in races:
        if race.is_title_game.any():
            to_play = moment.season.schedule[race.is_title_game & moment.is_to_come]
            title[to_play.both_ways().home] = False
            continue
        may, must = _may_and_must_qualify(moment, race)
        place[race.members] = (may == must) | (not race.has_title_game)
        title[race.members] = ~may if race.has_title_game else may == must
    return place, title


def _may_and_must_qualify(moment: Moment, race: Race) -> tuple[Bools, Bools]:
    is_left = moment.is_to_come[race.rows]
    results = (np.sign(moment.season.schedule.margin[race.rows]) + 1) / 2
    if is_left.sum() > _MOST_GAMES_TRIED:
        known = ~is_left
        fewest = race.hosts @ np.where(known, results, 0) + race.guests @ np.where(known, 1 - results, 0)
        most, games = fewest + (race.hosts + race.guests) @ is_left, race.met.sum(axis=1).clip(1)
        if race.rules.is_loosely_tied:
            most = most + 1
        is_rival = (race.in_first_division[:, None] == race.in_first_division) & ~np.eye(len(games), dtype=bool)
        surely_ahead = (is_rival & (fewest / games > (most / games)[:, None])).sum(axis=1)
        maybe_ahead = (is_rival & (most / games >= (fewest / games)[:, None])).sum(axis=1)
        places = 2 if race.has_title_game and not race.in_first_division.any() else 1
        return surely_ahead < places, maybe_ahead < places

    # Each outcome is a number, whose bits say which home sides win.
    ways = 2 ** int(is_left.sum())
    outcomes = np.tile(np.arange(ways), max(_FEWEST_RANKINGS_TRIED, _FEWEST_TRIES // ways))
    home_wins = np.repeat(results[:, None], len(outcomes), axis=1).astype(np.float32)
    home_wins[is_left] = outcomes >> np.arange(is_left.sum())[:, None] & 1
    # Steps beyond the conference's own games may fall any way.
    total_wins, ranking = np.random.default_rng(0).normal(0, RANKING_SD, (2, len(race.members), len(outcomes)))
    first, second = race.leaders(home_wins, total_wins, ranking)
    place = np.arange(len(race.members))[:, None]
    qualifies = (place == first) | (place == second) & race.has_title_game
    return qualifies.any(axis=1), qualifies.all(axis=1)
