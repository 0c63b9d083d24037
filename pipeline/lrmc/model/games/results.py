"""Games as arrays and matrices, with teams known by number."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lrmc.model.numerics import Bools, Floats, Ints, Matrix


@dataclass(frozen=True)
class Results:
    """`margin` is the home side's, and NaN until the game is played."""

    home: Ints
    away: Ints
    margin: Floats
    at_home: Bools
    week: Ints

    def __getitem__(self, rows: Bools | Ints) -> Results:
        return Results(self.home[rows], self.away[rows], self.margin[rows], self.at_home[rows], self.week[rows])

    def __len__(self) -> int:
        return len(self.home)

    def both_ways(self) -> Results:
        """Every game from each side: `home` is then the team, `away` its opponent."""
        return Results(
            np.concatenate([self.home, self.away]),
            np.concatenate([self.away, self.home]),
            np.concatenate([self.margin, -self.margin]),
            np.concatenate([self.at_home, self.at_home]),
            np.concatenate([self.week, self.week]),
        )

    @property
    def site(self) -> Floats:
        """For `both_ways()` of these games: 1 at home, -1 away and 0 at a neutral site."""
        return np.concatenate([self.at_home * 1.0, self.at_home * -1.0])

    def games_played(self, size: int) -> Ints:
        return np.bincount(np.concatenate([self.home, self.away]), minlength=size)

    def sides(self, size: int) -> Matrix:
        """A row for each game and a column for each team: 1 for the home side, -1 for the away side."""
        game = np.tile(np.arange(len(self)), 2)
        sign = np.repeat(np.array([1, -1], dtype=np.float32), len(self))
        return sparse.csr_array((sign, (game, np.concatenate([self.home, self.away]))), shape=(len(self), size))
