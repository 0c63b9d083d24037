"""The simulations, counted: sums that each table of odds is then worked out from."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from lrmc.errors import LrmcError
from lrmc.model.constants import FEWEST_SIMULATIONS
from lrmc.model.numerics import Bools, Ints
from lrmc.model.odds.conferences import counts_in_standings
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
class Tally:
    simulation: Simulation
    count: int
    sums: dict[str, Any]

    def mean(self, name: str) -> Any:
        return self.sums[name] / self.count


def tally(simulation: Simulation, count: int, seed: int, supposed: Supposition) -> Tally:
    """A scenario is played on two threads, since its user is waiting, and again while too few seasons match it."""

    def play(size: int, stream: int | list[int]) -> list[dict[str, Any]]:
        return [_sums(batch, _matching(batch, supposed)) for batch in simulation.batches(size, stream, supposed)]

    if supposed == Supposition():
        return _added(simulation, play(count, seed))
    parts: list[dict[str, Any]] = []
    with ThreadPoolExecutor() as threads:
        for attempt in range(_MOST_ROUNDS):
            halves = threads.map(play, [count // 2, count - count // 2], [[seed, attempt, 0], [seed, attempt, 1]])
            parts += chain.from_iterable(halves)
            if (total := _added(simulation, parts)).count >= min(count, _ENOUGH_MATCHES):
                break
    if total.count < min(count, FEWEST_SIMULATIONS):
        raise TooRareError(
            f"{total.count or 'None'} of {_MOST_ROUNDS * count:,} simulated seasons had all of that, too few for odds."
        )
    return total


def _matching(batch: Batch, supposed: Supposition) -> Ints | slice:
    if not supposed.conditions:
        return slice(None)
    return np.flatnonzero(np.all([holds(batch) for holds in supposed.conditions], axis=0))


def _added(simulation: Simulation, parts: list[dict[str, Any]]) -> Tally:
    sums = {name: sum(part[name] for part in parts) for name in parts[0]}
    return Tally(simulation, sums.pop("count"), sums)


def watched_games(simulation: Simulation) -> Ints:
    moment = simulation.moment
    return np.flatnonzero(moment.is_to_come & moment.season.is_between_ranked)[:_GAMES_WATCHED]


def _sums(batch: Batch, kept: Ints | slice) -> dict[str, Any]:
    world, titles, size = batch.world, batch.titles, batch.world.season.size
    moment, schedule = world.moment, world.season.schedule
    regular = records(world, moment.is_scheduled)
    wins, most = regular.wins[:, kept].astype(np.int64), int((regular.wins + regular.losses).max())
    won = {
        "conference_title": titles.is_first,
        "playoff": batch.is_in_playoff,
        "national_title": batch.is_national_champion,
    }
    won = {prize: values[:, kept] for prize, values in won.items()}
    by_simulation = {
        "expected_losses": regular.losses,
        "expected_conference_wins": records(world, counts_in_standings(moment)).wins,
        "bowl_eligible": is_bowl_eligible(countable_wins(world, moment.is_scheduled), regular.losses),
        "win_out": (records(world, moment.is_to_come & moment.is_scheduled).losses == 0)
        & ~batch.loses_a_title_game_to_come,
        TITLE_GAME: titles.opponent >= 0,
        "is_champion": titles.is_champion,
        "score": batch.score,
    }
    sums: dict[str, Any] = {
        name: values[:, kept].sum(axis=1, dtype=np.float64) for name, values in by_simulation.items()
    }
    sums["count"] = wins.shape[1]
    sums["by_seed"] = np.array([np.bincount(teams, minlength=size) for teams in batch.seeds[:, kept]])

    # At [team, wins]: how often it won that many, and how often each prize came with them.
    cell = wins + (most + 1) * np.arange(size)[:, None]
    for name, cells in ("by_wins", cell.ravel()), *((f"{prize} by_wins", cell[won[prize]]) for prize in PRIZES):
        sums[name] = np.bincount(cells, minlength=size * (most + 1)).reshape(size, -1)

    # How often a game's home side won, and a prize then went to that side, to the other, or to any team.
    left, home_wins = schedule[moment.is_to_come], world.home_wins[moment.is_to_come][:, kept] == 1
    watched = world.home_wins[watched_games(batch.simulation)][:, kept]
    sums["home_wins"] = _often(home_wins)
    for prize in PRIZES:
        sums[prize] = _often(won[prize])
        sums[f"{prize} of the sides"] = np.array(
            [_often(home_wins & won[prize][side]) for side in (left.home, left.away)]
        )
        sums[f"{prize} of any team"] = won[prize].astype(np.float32) @ watched.T

    team, simulation = np.nonzero(titles.opponent[:, kept] >= 0)
    sums[f"{TITLE_GAME} pairs"] = _pairs(team, titles.opponent[:, kept][team, simulation], size)
    for played in batch.rounds:
        home, away = played.home[:, kept].ravel(), played.away[:, kept].ravel()
        sums[f"{played.name} pairs"] = _pairs(np.append(home, away), np.append(away, home), size)
    return sums


def _often(happened: Bools) -> Ints:
    return np.count_nonzero(happened, axis=1)


def _pairs(team: Ints, opponent: Ints, size: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(team)), (team, opponent)), shape=(size, size))
