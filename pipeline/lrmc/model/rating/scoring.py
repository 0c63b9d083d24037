"""Totals: each team has a share of its games' points, so that total = mean + home share + away share.

With the rating, that splits a team in two: offense = (rating + share) / 2 and defense = (rating - share) / 2.
"""

import numpy as np

from lrmc.model.constants import SHARE_SWEEPS, Constants
from lrmc.model.games.league import Window
from lrmc.model.games.regression import Regression
from lrmc.model.games.season import Season
from lrmc.model.numerics import Floats, totals
from lrmc.model.rating.parts import Kind, RatingPart, weighed


def prior_shares(window: Window, c: Constants) -> Floats:
    """A weighted mean of each team's shares in the window's seasons, drawn toward 0."""
    season = window.season
    total, weight = np.zeros((2, season.size))
    for age, earlier in enumerate(reversed(window.history)):
        then, is_there = earlier.numbers_of(season.team_ids)
        total += is_there * c.share_older_decay**age * _season_shares(earlier)[then]
        weight += is_there * c.share_older_decay**age
    return c.share_carry * np.divide(total, weight, out=total, where=weight > 0)


class Scoring:
    """One season's shares through each week, by weighted least squares with the priors as pseudo-games."""

    def __init__(
        self, season: Season, shares: Floats, mean_total: float | None, parts: list[RatingPart], c: Constants
    ) -> None:
        self._season, self._parts, self._c = season, parts, c
        # The unknowns are the shares and then the mean.
        self._regression = Regression(season.results, season.size, away_sign=1, shared=np.ones(len(season.results)))
        self._prior = np.append(shares, mean_total or 0)
        self._is_mean_known = mean_total is not None

    def through(self, week: int) -> tuple[Floats, float]:
        """The shares, about the ranked teams' mean, and the total of a game between two average teams."""
        season, c = self._season, self._c
        age = (week - season.results.week).clip(0).astype(np.float64)
        evidence, weight = weighed(self._parts, Kind.TOTAL, season.is_played, age, c.share_decay**age)
        weight *= season.results.week <= week
        if not (self._is_mean_known or weight.any()):
            return self._prior[:-1], np.nan
        prior_games = np.append(np.full(season.size, c.share_prior_games), c.mean_total_games * self._is_mean_known)
        prior_games *= c.share_decay**week
        solution = self._regression.fit(season.total_points + evidence, weight, self._prior, prior_games)
        middle = solution[:-1][season.is_ranked].mean()
        return solution[:-1] - middle, float(solution[-1] + 2 * middle)


def _season_shares(season: Season) -> Floats:
    """Near enough for a prior: each team's mean excess, less its opponents' shares, a few times over."""
    sides = season.results.both_ways()
    excess = np.tile(season.total_points - season.mean_total, 2)
    shares, games = np.zeros(season.size), season.results.games_played(season.size) + 2
    for _ in range(SHARE_SWEEPS):
        shares = totals(sides.home, excess - shares[sides.away], season.size) / games
    return shares
