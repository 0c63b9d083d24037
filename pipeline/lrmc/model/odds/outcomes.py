"""What happened in each simulated season, for a reader who counts them in a way of their own."""

import math
from dataclasses import dataclass

import numpy as np

from lrmc.model.constants import FEWEST_MEMBERS
from lrmc.model.numerics import Bools, Ints
from lrmc.model.odds.conferences import Race
from lrmc.model.odds.simulation import Batch, Simulation
from lrmc.model.odds.world import Supposition

MAX_GAMES = 1_000  # the soonest; a season of college football has fewer


@dataclass(frozen=True)
class Outcomes:
    """Each array is at [row, simulation], and a team is its number in the season."""

    home_wins: Bools  # a row for each of `games_before_selection`
    seeds: Ints  # from the first seed down
    conference_winners: Ints  # a row for each of `title_races`
    title_game_losers: Ints  # the winner again, in a conference that has no title game
    playoff_winners: Ints  # round by round, from the top of the bracket down
    playoff_losers: Ints


def games_before_selection(simulation: Simulation) -> Ints:
    """The rows of the games to come that the committee will see, without the title games."""
    season, moment = simulation.season, simulation.moment
    is_seen = moment.is_to_come & moment.is_scheduled & (season.schedule.week <= season.title_week)
    return np.flatnonzero(is_seen & ~np.bool_(moment.is_selected))[:MAX_GAMES]


def title_races(simulation: Simulation) -> list[Race]:
    """Of each conference that has a champion."""
    return [race for race in simulation.races if len(race.members) >= FEWEST_MEMBERS]


def simulate_outcomes(simulation: Simulation, count: int, enough: float = math.inf) -> Outcomes:
    """Of the same `count` seasons as the published odds, or of their first batches once those are `enough`."""
    parts = []
    for outcomes in map(_outcomes, simulation.batches(count, 0, Supposition())):
        parts.append(vars(outcomes))
        if len(parts) * outcomes.seeds.shape[1] >= enough:
            break
    return Outcomes(**{name: np.hstack([part[name] for part in parts]) for name in parts[0]})


def _outcomes(batch: Batch) -> Outcomes:
    world, titles = batch.world, batch.titles
    first = [race.members[titles.is_first[race.members].argmax(axis=0)] for race in title_races(batch.simulation)]
    winners = np.array(first, dtype=np.int64).reshape(-1, world.count)
    opponents = titles.opponent[winners, world.columns]
    return Outcomes(
        world.home_wins[games_before_selection(batch.simulation)] == 1,
        batch.seeds,
        winners,
        np.where(opponents < 0, winners, opponents),
        np.vstack([each.winner for each in batch.rounds]),
        np.vstack([np.where(each.winner == each.home, each.away, each.home) for each in batch.rounds]),
    )
