"""Each team's record and rating by the end of the simulated regular season."""

from dataclasses import dataclass

import numpy as np

from lrmc.model.constants import BOWL_WINS
from lrmc.model.numerics import Bools, Floats
from lrmc.model.odds.world import World, column


@dataclass(frozen=True)
class Records:
    wins: Floats  # a tie is a half
    losses: Floats


def records(world: World, rows: Bools) -> Records:
    schedule, size = world.season.schedule, world.season.size

    def wins_in(games: Bools, home_wins: Floats) -> Floats:
        away_games = np.bincount(schedule.away[games], minlength=size)
        return schedule[games].sides(size).T @ home_wins[games] + column(away_games)

    # A result that is in is the same in every simulation, so the first one will do.
    is_left = world.moment.is_to_come
    wins = wins_in(rows & is_left, world.home_wins) + wins_in(rows & ~is_left, world.home_wins[:, :1])
    return Records(wins, column(schedule[rows].games_played(size)) - wins)


def countable_wins(world: World, rows: Bools) -> Floats:
    """Wins over FBS teams, and one over any other."""
    between = world.season.is_between_ranked
    return records(world, rows & between).wins + records(world, rows & ~between).wins.clip(max=1)


def is_bowl_eligible(wins: Floats, losses: Floats) -> Bools:
    return (wins >= BOWL_WINS) & (wins >= losses)


def later_ratings(world: World, rows: Bools) -> Floats:
    """About what the ratings will be once these games are in: each shows a team's strength through its luck."""
    moment, size = world.moment, world.season.size
    left, strengths = world.season.schedule[rows & moment.is_to_come], moment.strengths
    sides = left.sides(size)
    luck = world.surprise[rows[moment.is_to_come]] - sides @ world.error
    games = column(left.games_played(size))
    shown = games * world.error + sides.T @ luck
    return column(strengths.rating) + shown / (games + column((strengths.game_sd / strengths.sd) ** 2))
