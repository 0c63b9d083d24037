"""Least squares on games, with a term for each side and one that all games share."""

import numpy as np

from lrmc.model.games.results import Results
from lrmc.model.numerics import Entries, Floats, solve, totals


class Regression:
    """y = β[home] + away_sign · β[away] + shared · β[-1], where β has a place for each team and one more."""

    def __init__(self, games: Results, teams: int, away_sign: float, shared: Floats) -> None:
        self._size, ones = teams + 1, np.ones(len(games))
        # A game's row of X has three entries. At [term, game]: the column of each, and its value.
        self._columns = np.array([games.home, games.away, np.full(len(games), teams)])
        self._values = np.array([ones, away_sign * ones, shared])
        # Each pair of them adds to an entry of XᵀX.
        one, other = np.indices((3, 3)).reshape(2, -1)
        self._pairs = self._columns[one].ravel(), self._columns[other].ravel()
        self._products = self._values[one] * self._values[other]

    def fit(self, y: Floats, weight: Floats, prior: Floats, prior_weight: Floats) -> Floats:
        """β, from (XᵀWX + diag(prior_weight)) β = XᵀWy + prior_weight · prior."""
        normal = Entries(*self._pairs, (self._products * weight).ravel(), self._size)
        right = totals(self._columns.ravel(), (self._values * (weight * y)).ravel(), self._size)
        return solve(normal, prior_weight, right + prior_weight * prior, is_positive_definite=True)


def least_squares(games: Results, size: int) -> tuple[Floats, float]:
    """The simple rating system: the strengths and home edge that best explain the margins.

    The slight pull toward zero settles what the games leave open, such as each group's mean.
    """
    regression = Regression(games, size, away_sign=-1, shared=1.0 * games.at_home)
    pull = np.append(np.full(size, 0.01), 1.0)
    solution = regression.fit(games.margin, np.ones(len(games)), prior=np.zeros(size + 1), prior_weight=pull)
    return solution[:size], float(solution[size])
