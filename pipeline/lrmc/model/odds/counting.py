"""The simulations, counted: sums that each table of odds is then worked out from."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np
from scipy import sparse

from lrmc.errors import LrmcError
from lrmc.model.constants import FEWEST_SIMULATIONS
from lrmc.model.numerics import Bools, Floats, Ints
from lrmc.model.odds.records import countable_wins, is_bowl_eligible, records
from lrmc.model.odds.simulation import Batch, Simulation
from lrmc.model.odds.world import Supposition

PRIZES = "conference_title", "playoff", "national_title"
TITLE_GAME = "title_game"
_ENOUGH_MATCHES, _MOST_ROUNDS = 1_000, 3  # a rare scenario is given up to this many times the simulations
_GAMES_WATCHED = 300  # the soonest, for what they mean to teams that do not play in them


class TooRareError(LrmcError):
    """A scenario that almost no simulated season matched."""


@dataclass(frozen=True)
class PrizeSums:
    """How often each team won a prize: in all, and together with something else."""

    won: Ints
    by_wins: Ints  # at [team, wins]
    with_own_home_win: Ints  # at [side, game to come], the home side first: the game's home side won, too
    with_other_home_win: Floats  # at [team, watched game]


@dataclass(frozen=True)
class Sums:
    """Over the simulations that count. An array is by team, unless it says otherwise."""

    count: int
    losses: Floats
    conference_wins: Floats
    bowl_eligible: Floats
    wins_out: Floats
    title_game: Floats
    is_champion: Floats
    score: Floats
    by_seed: Ints  # at [seed, team]
    by_wins: Ints  # at [team, wins]
    home_wins: Ints  # by game to come
    prizes: dict[str, PrizeSums]
    pairs: dict[str, sparse.csr_array]  # how often two teams met, for the title games and each round


@dataclass(frozen=True)
class Tally:
    simulation: Simulation
    sums: Sums

    @property
    def count(self) -> int:
        return self.sums.count

    def chance(self, prize: str) -> Floats:
        return self.sums.prizes[prize].won / self.count


def tally(simulation: Simulation, count: int, seed: int, supposed: Supposition) -> Tally:
    """A scenario is played on two threads, since its user is waiting, and again while too few seasons match it."""

    def play(size: int, stream: int | list[int]) -> Sums:
        # Unlike a loop, `map` lets go of a batch before it plays the next.
        return reduce(_added, map(partial(_sums, supposed=supposed), simulation.batches(size, stream, supposed)))

    if supposed == Supposition():
        return Tally(simulation, play(count, seed))
    parts: list[Sums] = []
    with ThreadPoolExecutor() as threads:
        for attempt in range(_MOST_ROUNDS):
            parts += threads.map(play, [count // 2, count - count // 2], [[seed, attempt, 0], [seed, attempt, 1]])
            if (total := reduce(_added, parts)).count >= min(count, _ENOUGH_MATCHES):
                break
    if total.count < min(count, FEWEST_SIMULATIONS):
        raise TooRareError(
            f"{total.count or 'None'} of {_MOST_ROUNDS * count:,} simulated seasons had all of that, too few for odds."
        )
    return Tally(simulation, total)


def _added(one: Any, other: Any) -> Any:
    if isinstance(one, dict):
        return {name: _added(one[name], other[name]) for name in one}
    return type(one)(**_added(vars(one), vars(other))) if isinstance(one, Sums | PrizeSums) else one + other


def watched_games(simulation: Simulation) -> Ints:
    moment = simulation.moment
    return np.flatnonzero(moment.is_to_come & moment.season.is_between_ranked)[:_GAMES_WATCHED]


def _matching(batch: Batch, supposed: Supposition) -> Ints | slice:
    if not supposed.conditions:
        return slice(None)
    return np.flatnonzero(np.all([holds(batch) for holds in supposed.conditions], axis=0))


def _sums(batch: Batch, supposed: Supposition) -> Sums:
    world, titles, kept = batch.world, batch.titles, _matching(batch, supposed)
    moment, schedule, size = world.moment, world.season.schedule, world.season.size

    def total(values: Floats | Bools) -> Floats:
        return values[:, kept].sum(axis=1, dtype=np.float64)

    regular = records(world, moment.is_scheduled)
    most_wins = int(schedule[moment.is_scheduled].games_played(size).max())
    team_and_wins = np.ravel_multi_index(
        (np.arange(size)[:, None], regular.wins[:, kept].astype(np.int64)), (size, most_wins + 1)
    )
    left, home_wins = schedule[moment.is_to_come], world.home_wins[moment.is_to_come][:, kept] == 1
    watched = world.home_wins[watched_games(batch.simulation)][:, kept]

    def by_wins(cells: Ints) -> Ints:
        return np.bincount(cells, minlength=size * (most_wins + 1)).reshape(size, -1)

    def prize_sums(won: Bools) -> PrizeSums:
        of_the_sides = np.array([_often(home_wins & won[side]) for side in (left.home, left.away)])
        # Most teams never win a given prize, and this product is the dearest sum.
        ever_won, of_any_team = won.any(axis=1), np.zeros((size, len(watched)), dtype=np.float32)
        of_any_team[ever_won] = won[ever_won].astype(np.float32) @ watched.T
        return PrizeSums(_often(won), by_wins(team_and_wins[won]), of_the_sides, of_any_team)

    finalist, simulation = np.nonzero(titles.opponent[:, kept] >= 0)
    pairs = {TITLE_GAME: _pairs(finalist, titles.opponent[:, kept][finalist, simulation], size)}
    for played in batch.rounds:
        home, away = played.home[:, kept].ravel(), played.away[:, kept].ravel()
        pairs[played.name] = _pairs(np.append(home, away), np.append(away, home), size)

    winners = titles.is_first, batch.is_in_playoff, batch.is_national_champion
    is_unbeaten_from_here = records(world, moment.is_to_come & moment.is_scheduled).losses == 0
    return Sums(
        count=home_wins.shape[1],
        losses=total(regular.losses),
        conference_wins=total(records(world, batch.simulation.is_in_standings).wins),
        bowl_eligible=total(is_bowl_eligible(countable_wins(world, moment.is_scheduled), regular.losses)),
        wins_out=total(is_unbeaten_from_here & ~batch.loses_a_title_game_to_come),
        title_game=total(titles.opponent >= 0),
        is_champion=total(titles.is_champion),
        score=total(batch.score),
        by_seed=np.array([np.bincount(teams, minlength=size) for teams in batch.seeds[:, kept]]),
        by_wins=by_wins(team_and_wins.ravel()),
        home_wins=_often(home_wins),
        prizes={prize: prize_sums(won[:, kept]) for prize, won in zip(PRIZES, winners, strict=True)},
        pairs=pairs,
    )


def _often(happened: Bools) -> Ints:
    """In each row. NumPy counts packed bits several times faster than booleans."""
    return np.bitwise_count(np.packbits(happened, axis=1)).sum(axis=1, dtype=np.int64)


def _pairs(team: Ints, opponent: Ints, size: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(team)), (team, opponent)), shape=(size, size))
