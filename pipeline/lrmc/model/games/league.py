"""What kind of league a season belongs to, and the earlier seasons that it may learn from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lrmc.model.constants import FIRST_PLAYOFF_SEASON, TUNED, WINDOW
from lrmc.model.games.football import is_college_football
from lrmc.model.games.season import Season


@dataclass(frozen=True)
class League:
    is_college_football: bool  # in any other league, every team is ranked
    margin_scale: float | None  # its margins against college football's; None until it has had some
    has_playoff: bool


class Window:
    """A season, and those of the eight before it that have a result, oldest first."""

    def __init__(self, seasons: Mapping[int, Season], year: int) -> None:
        self.season = seasons[year]
        self.history = seasons_before(seasons, year, WINDOW)

    @cached_property
    def league(self) -> League:
        if is_college_football(*(season.is_ranked for season in (self.season, *self.history))):
            has_playoff = self.season.year >= FIRST_PLAYOFF_SEASON
            return League(is_college_football=True, margin_scale=1.0, has_playoff=has_playoff)
        margins = np.concatenate([[], *(earlier.results.margin for earlier in self.history)])
        scale = float(np.sqrt(np.mean(margins**2)) / TUNED.margin_rms) if margins.any() else None
        return League(is_college_football=False, margin_scale=scale, has_playoff=False)

    @cached_property
    def home_edge(self) -> float:
        """The least-squares home edge of the earlier seasons, in points."""
        home_games = [earlier.ranked_results.at_home.sum() for earlier in self.history]
        if not sum(home_games):
            return TUNED.default_home_edge * (self.league.margin_scale or 1)
        return float(np.average([earlier.home_edge for earlier in self.history], weights=home_games))

    @property
    def mean_total(self) -> float | None:
        """The latest earlier season's points a game; None for a league of which nothing is known."""
        if self.history:
            return self.history[-1].mean_total
        return TUNED.default_total if self.league.is_college_football else None


def seasons_before(seasons: Mapping[int, Season], year: int, count: int) -> list[Season]:
    """Those of the `count` seasons before `year` that have a result, oldest first."""
    return [seasons[y] for y in range(year - count, year) if y in seasons and len(seasons[y].results)]


def with_window(years: Iterable[int], window: int = WINDOW) -> set[int]:
    """These years, and the `window` before each."""
    return {year - back for year in years for back in range(window + 1)}
