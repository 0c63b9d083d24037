"""A batch of simulations: every team's true strength, drawn once, and the result of every listed game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import log_ndtr, ndtri_exp

from lrmc.model.constants import GIBBS_SWEEPS
from lrmc.model.games.season import Season
from lrmc.model.numerics import Bools, Floats, Ints
from lrmc.model.rating.in_season import Strengths
from lrmc.model.rating.predictions import forecast, forecast_games
from lrmc.model.rating.situations import Situations


@dataclass(frozen=True)
class AsOf:
    """A season as of one week. No result or pairing from after it is looked at."""

    season: Season
    week: int

    @cached_property
    def is_listed(self) -> Bools:
        return (self.season.games["known_week"].to_numpy() <= self.week) | (self.week >= self.season.last_week)

    @cached_property
    def is_known(self) -> Bools:
        return self.season.is_known(self.week)

    @cached_property
    def is_to_come(self) -> Bools:
        return self.is_listed & ~self.is_known

    @cached_property
    def is_scheduled(self) -> Bools:
        """The regular season's games, which a team need not earn."""
        return self.season.is_regular & ~self.season.is_title_game

    @cached_property
    def is_selected(self) -> bool:
        return self.season.stage(self.week).is_after_selection


@dataclass(frozen=True)
class Moment(AsOf):
    """With the ratings of that week."""

    strengths: Strengths
    situations: Situations

    def forecast_unlisted(self, home: Ints, away: Ints, at_home: bool, week: int) -> tuple[Floats, Floats]:
        adjusted = self.situations.model.adjusted(self.season.team_ids, self.season.year, week)
        return forecast(self.strengths, home, away, np.full(len(home), at_home), adjusted[home] - adjusted[away])


@dataclass(frozen=True)
class Supposition:
    home_wins: Mapping[int, bool] = field(default_factory=dict)  # for games to come, by their row
    title_winners: tuple[int, ...] = ()  # teams that win their title game, if they reach it
    conditions: tuple[Callable[[Any], Bools], ...] = ()  # each says which of a batch's simulations count


class World:
    def __init__(self, moment: Moment, count: int, random: np.random.Generator, supposed: Mapping[int, bool]) -> None:
        """`supposed` is a supposition's `home_wins`."""
        self.moment, self.season, self.count, self.random = moment, moment.season, count, random
        self.columns = np.arange(count)
        strengths, rows = moment.strengths, np.flatnonzero(moment.is_to_come)
        left = self.season.schedule[rows]
        # How much better than its rating each team really is.
        self.error = column(strengths.sd) * self.noise(self.season.size)
        luck = np.float32(strengths.game_sd) * self.noise(len(left))
        if supposed:
            at = np.searchsorted(rows, list(supposed))
            self._suppose(rows[at], np.array(list(supposed.values())), luck, at)

        # How far each margin is beyond its forecast.
        self.surprise = left.sides(self.season.size) @ self.error + luck
        self.home_wins = np.empty((len(self.season.schedule), count), dtype=np.float32)
        self.home_wins[:] = column((np.sign(self.season.schedule.margin) + 1) / 2)
        self.home_wins[rows] = self.surprise > -column(self._lead(rows))

    def noise(self, rows: int) -> Floats:
        """Standard normal draws. Half are the mirror of the rest, which halves the cost and steadies the odds."""
        half = self.random.standard_normal((rows, (self.count + 1) // 2), dtype=np.float32)
        return np.hstack([half, -half])[:, : self.count]

    def play(self, home: Ints, away: Ints, at_home: bool, week: int, listed: Bools) -> tuple[Ints, Ints]:
        """Each simulation's winner and loser. Where the pairing is among the `listed` games, that game decides."""
        surprise = self.error[home, self.columns] - self.error[away, self.columns]
        surprise += self.moment.strengths.game_sd * self.noise(1)[0]
        wins = surprise > -self.moment.strengths.sharpness * self.moment.forecast_unlisted(home, away, at_home, week)[0]
        for row in np.flatnonzero(listed & self.moment.is_listed):
            one, other = self.season.schedule.home[row], self.season.schedule.away[row]
            wins = np.where((home == one) & (away == other), self.home_wins[row] == 1, wins)
            wins = np.where((home == other) & (away == one), self.home_wins[row] == 0, wins)
        return np.where(wins, home, away), np.where(wins, away, home)

    def _lead(self, rows: Ints) -> Floats:
        """The surprise that the home side can afford, set so that it wins exactly as often as predicted."""
        moment = self.moment
        return moment.strengths.sharpness * forecast_games(self.season, moment.situations, moment.strengths, rows)[0]

    def _suppose(self, rows: Ints, home_wins: Bools, luck: Floats, at: Ints) -> None:
        """Draw the strengths given these results, however unlikely: a team that wins out is better than rated.

        The games' surprises are jointly normal, so Gibbs sampling draws them within the bounds that the results
        set. Matheron's rule then moves each strength to agree: e += Σ Aᵀ (A Σ Aᵀ + σ² I)⁻¹ (drawn - before).
        """
        games = self.season.schedule[rows]
        strengths, sides = self.moment.strengths, games.sides(self.season.size).toarray()
        covariance = strengths.sd[:, None] ** 2 * sides.T
        precision = np.linalg.inv(sides @ covariance + strengths.game_sd**2 * np.eye(len(games)))
        before = sides @ self.error + luck[at]
        bound, sign = -self._lead(rows), np.where(home_wins, 1, -1)

        drawn = before.astype(np.float64)
        for game in np.tile(np.arange(len(games)), GIBBS_SWEEPS):
            sd = precision[game, game] ** -0.5
            mean = drawn[game] - sd**2 * precision[game] @ drawn
            log_tail = log_ndtr(sign[game] * (mean - bound[game]) / sd) - self.random.standard_exponential(self.count)
            drawn[game] = mean - sign[game] * sd * ndtri_exp(log_tail)
        self.error += covariance @ precision @ (drawn - before)
        # A little beyond the bound, so that single precision cannot undo a result.
        luck[at] = drawn + 1e-3 * sign[:, None] - sides @ self.error


def column(values: Floats | Ints | Bools) -> Floats:
    """Single precision halves the time, and is far finer than the simulation's own noise."""
    return values.astype(np.float32)[:, None]
