"""`rating`: the chain for use in season, with a prior, every game, and older games fading."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy.special import ndtr

from lrmc.model.chain import Chain
from lrmc.model.constants import TUNED
from lrmc.model.games.league import Window
from lrmc.model.games.season import Season
from lrmc.model.numerics import Bools, Floats, totals
from lrmc.model.rating.anchored import anchored_chain, blank_prior_share, credited, game_weights, points
from lrmc.model.rating.inputs import game_parts
from lrmc.model.rating.model import DEFAULT_MODEL, Model
from lrmc.model.rating.parts import Feeds, Kind, RatingPart, weighed
from lrmc.model.rating.priors import priors
from lrmc.model.rating.scoring import Scoring
from lrmc.model.rating.situations import Situations


@dataclass(frozen=True)
class Strengths:
    """Every team's rating through one week, non-FBS teams included, and what a forecast needs besides."""

    rating: Floats
    sd: Floats
    home_edge: float
    game_sd: float
    average_team_rating: float
    total_share: Floats
    mean_total: float
    sharpness: float = TUNED.sharpness

    @property
    def offense(self) -> Floats:
        return (self.rating + self.total_share) / 2

    @property
    def defense(self) -> Floats:
        return (self.rating - self.total_share) / 2

    def win_probability(self, margin: Floats, rating_variance: Floats) -> Floats:
        return ndtr(self.sharpness * margin / np.sqrt(self.game_sd**2 + rating_variance))


@dataclass(frozen=True)
class Start:
    """What a season takes from its window. With no scale, its own margins give one."""

    home_edge: float
    margin_scale: float | None
    mean_total: float | None

    @classmethod
    def of(cls, window: Window) -> Start:
        return cls(window.home_edge, window.league.margin_scale, window.mean_total)


class InSeason:
    """One season's in-season chains. Whatever it says of a week uses no later game.

    `of` works the priors and parts out from the games. The pipeline stores them, and `stored_season` reads them back.
    """

    def __init__(
        self, season: Season, priors: pl.DataFrame, parts: list[RatingPart], start: Start, model: Model
    ) -> None:
        self.season, self._parts, self.c = season, parts, model.constants
        self.situations = Situations.of(season, parts, model)
        home_edge, scale = start.home_edge, start.margin_scale
        self._priors, self._mean_total = priors, start.mean_total
        self.prior, self._prior_games, self._prior_precision = (
            priors[name].to_numpy() for name in ("prior", "prior_games", "prior_precision")
        )
        sides, weeks = season.results.both_ways(), season.last_week + 1
        games = np.zeros((weeks, season.size), dtype=np.int64)
        np.add.at(games, (sides.week, sides.home), 1)
        self._games_played = games.cumsum(axis=0)
        self._is_prior_blank = scale is None
        self.scale = self._own_scales() if scale is None else np.full(weeks, scale)
        self.home_edge = self._home_edges(home_edge * self.scale if scale is None else home_edge)
        self.slope = self.c.slope / self.scale

    @classmethod
    def of(cls, window: Window, feeds: Feeds | None = None, model: Model = DEFAULT_MODEL) -> InSeason:
        rows, _ = priors(window, feeds or {}, model)
        return cls(window.season, rows, game_parts(window.season, feeds or {}, model), Start.of(window), model)

    @cached_property
    def _scoring(self) -> Scoring:
        shares = self._priors["prior_total_share"].to_numpy()
        return Scoring(self.season, shares, self._mean_total, self._parts, self.c)

    def credits(self, week: int) -> tuple[Bools, Floats, Floats]:
        """Which games of the schedule count in this week, and the home side's credit and the weight of each."""
        c, season = self.c, self.season
        counts = season.is_played & (season.schedule.week <= week)
        games = season.schedule[counts]
        age = (week - games.week).astype(np.float64)
        own_weight = c.decay**age * game_weights(season, c)[counts]
        evidence, weight = weighed(self._parts, Kind.EVIDENCE, counts, age, own_weight)
        situation = self.home_edge[week] * games.at_home + self.situations.points[counts]
        return counts, credited(games.margin, self.scale[week], c) + evidence - situation, weight

    def chain(self, week: int) -> Chain:
        counts, credit, weight = self.credits(week)
        # The prior ages like a game, so a week without games moves nobody.
        prior_weight = self._prior_games * self.c.decay**week
        if self._is_prior_blank:
            prior_weight *= blank_prior_share(self._games_played[week], self.c)
        games = self.season.schedule[counts]
        return anchored_chain(self.season, games, credit, weight, self.prior, prior_weight, self.slope[week])

    def strengths(self, week: int, chain: Chain | None = None, with_totals: bool = True) -> Strengths:
        """Solve the week's chain, which the caller may have kept."""
        rating, average = points(self.season, chain or self.chain(week), self.slope[week])
        precision = self._prior_precision + self._games_played[week] / self.c.evidence_sd**2
        sd, game_sd = self.scale[week] / np.sqrt(precision), self.scale[week] * self.c.game_sd
        shares, mean_total = self._scoring.through(week) if with_totals else (np.zeros(len(rating)), np.nan)
        return Strengths(rating, sd, self.home_edge[week], game_sd, average, shares, mean_total, self.c.sharpness)

    def _through_each_week(self, values: Floats) -> Floats:
        return totals(self.season.results.week, values, self.season.last_week + 1).cumsum()

    def _own_scales(self) -> Floats:
        """For a league with no history: the size of its margins so far, against college football's."""
        margin = self.season.results.margin
        squares, games = self._through_each_week(margin**2), self._through_each_week(np.ones(len(margin)))
        return np.where(squares > 0, np.sqrt(squares / games.clip(1)) / self.c.margin_rms, 1)

    def _home_edges(self, start: Floats | float) -> Floats:
        """The window's edge, drawn toward how far this season's home teams have beaten their priors."""
        games, is_ranked = self.season.results, self.season.is_ranked
        counts = 1.0 * (games.at_home & is_ranked[games.home] & is_ranked[games.away])
        margin = games.margin - self.situations.points[self.season.is_played]
        excess = counts * (margin - self.prior[games.home] + self.prior[games.away])
        inertia = self.c.home_edge_inertia
        return (inertia * start + self._through_each_week(excess)) / (inertia + self._through_each_week(counts))
