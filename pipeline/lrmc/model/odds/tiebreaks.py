"""Placing a conference's teams. Each step scores the teams that are tied, and the best of them go on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrmc.model.numerics import Bools, Floats, Ints


@dataclass(frozen=True)
class Standings:
    """One conference, with its members numbered from 0."""

    hosts: Floats  # at [team, game], 1 for the home side
    guests: Floats
    met: Floats  # at [team, team], their games
    same_division: Floats
    home_wins: Floats
    wins: Floats
    total_wins: Floats  # against anyone
    ranking: Floats  # higher is better

    @property
    def games(self) -> Floats:
        return self.met.sum(axis=1, keepdims=True)

    @property
    def share(self) -> Floats:
        return self.wins / self.games.clip(1)

    def among(self, simulations: Ints) -> Standings:
        by_simulation = "home_wins", "wins", "total_wins", "ranking"
        return replace(self, **{name: _columns(getattr(self, name), simulations) for name in by_simulation})

    def share_against(self, opponents: Bools) -> Floats:
        counts = opponents.astype(np.float32)
        at_home = self.hosts @ (self.guests.T @ counts * self.home_wins)
        away = self.guests @ (self.hosts.T @ counts * (1 - self.home_wins))
        return (at_home + away) / (self.met @ counts).clip(1)

    def tied_teams_met(self, tied: Bools) -> Floats:
        return (self.met > 0).astype(np.float32) @ tied.astype(np.float32)


type TieBreak = Callable[[Standings, Bools], Floats | Bools]


def head_to_head(standings: Standings, tied: Bools) -> Floats:
    """Among three or more, only if all met or one beat all the others."""
    share, met_all = standings.share_against(tied), standings.tied_teams_met(tied) == tied.sum(axis=0) - 1
    return np.where((met_all | ~tied).all(axis=0), share, met_all & (share == 1))


def common_opponents(standings: Standings, tied: Bools) -> Floats:
    return standings.share_against(_common(standings, tied))


def descent(standings: Standings, tied: Bools) -> Floats:
    """The record against the best common opponent, then the next. Opponents that are level count together."""
    score = np.zeros(tied.shape, dtype=np.float32)
    left, simulations = _common(standings, tied), np.arange(tied.shape[1])
    while len(going_on := np.flatnonzero(left.any(axis=0))):
        standings, simulations = standings.among(going_on), simulations[going_on]
        left, tied = _columns(left, going_on), _columns(tied, going_on)
        best = _best(standings.share, left)
        against = standings.share_against(best)
        is_split = (_best(against, tied) != tied).any(axis=0)
        score[:, simulations[is_split]] = against[:, is_split]
        left &= ~best & ~is_split
    return score


def opponents_record(standings: Standings, tied: Bools) -> Floats:
    return standings.met @ standings.wins / (standings.met @ standings.games).clip(1)


def division_record(standings: Standings, tied: Bools) -> Floats:
    return standings.share_against(standings.same_division @ tied.astype(np.float32) > 0)


def total_wins(standings: Standings, tied: Bools) -> Floats:
    return standings.total_wins


def ranking(standings: Standings, tied: Bools) -> Floats:
    return standings.ranking


def between_two(step: TieBreak) -> TieBreak:
    return lambda standings, tied: step(standings, tied) * (tied.sum(axis=0) == 2)


def first_of(standings: Standings, eligible: Bools, steps: Sequence[TieBreak], is_loosely_tied: bool = False) -> Ints:
    """The best eligible team of each simulation. A step that places or removes a team restarts the list."""
    tied = _best(standings.share, eligible)
    if is_loosely_tied:
        for count in standings.wins, standings.games - standings.wins:
            leader = np.take_along_axis(count, _best(standings.share, eligible).argmax(axis=0)[None], axis=0)
            tied |= eligible & (count == leader)

    undecided = np.flatnonzero(tied.sum(axis=0) > 1)
    while len(undecided):
        unsplit = undecided
        for step in (*steps, ranking, _by_number):
            before = _columns(tied, unsplit)
            tied[:, unsplit] = after = _best(step(standings.among(unsplit), before), before)
            if not len(unsplit := unsplit[(after == before).all(axis=0)]):
                break
        undecided = undecided[_columns(tied, undecided).sum(axis=0) > 1]
    return tied.argmax(axis=0)


def _columns(values: NDArray[Any], simulations: Ints) -> NDArray[Any]:
    """Indexing would store them column by column, which makes every sum over the teams several times slower."""
    return values.take(simulations, axis=1)


def _common(standings: Standings, tied: Bools) -> Bools:
    return (standings.tied_teams_met(tied) == tied.sum(axis=0)) & ~tied


def _best(score: Floats | Bools, among: Bools) -> Bools:
    return among & (score == np.where(among, score, -np.inf).max(axis=0))


def _by_number(standings: Standings, tied: Bools) -> Floats:
    """Only so that the list always ends."""
    return np.arange(len(tied), dtype=np.float32)[:, None]
