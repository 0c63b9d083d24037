"""The ways to turn a game into r, the chance that the home team is the better."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import expit, ndtr

from lrmc.errors import LrmcError
from lrmc.model.constants import FEWEST_GAMES, POST_HOME_EDGE, POST_SLOPE
from lrmc.model.games.regression import least_squares
from lrmc.model.games.results import Results
from lrmc.model.games.season import Season
from lrmc.model.lrmc.training import common_records, training_games
from lrmc.model.numerics import Floats


class CannotFitError(LrmcError):
    def __init__(self, reason: str) -> None:
        self.reason = reason
        super().__init__(
            f"Cannot fit the model: {reason}. Add games, or give --slope and --home-edge (slope= and "
            "home_edge= in Python) with a logistic method; college football's are about 0.024 and 4."
        )


class Rule(Protocol):
    def r(self, games: Results) -> Floats: ...


@dataclass(frozen=True)
class Logistic:
    slope: float
    intercept: float
    home_edge: float
    games: int = 0

    @classmethod
    def of(cls, slope: float, home_edge: float) -> Logistic:
        return cls(slope, -slope * home_edge, home_edge)

    def r(self, games: Results) -> Floats:
        return expit(self.slope * (games.margin - self.home_edge * games.at_home))


@dataclass(frozen=True)
class Bayes:
    strength_sd: float
    game_sd: float
    home_edge: float

    def r(self, games: Results) -> Floats:
        """The chance of winning a neutral rematch, for a pair whose m meetings have the net margin S.

        After Brown and Sokol, "An improved LRMC method for NCAA basketball prediction" (2010), derived
        from their model: r = Φ(2τ²S / sqrt(σ²(σ² + 2mτ²)(σ² + 2(m + 1)τ²))).
        """
        if not len(games):
            return np.zeros(0)
        sides = games.both_ways()
        pair = sides.home, sides.away
        meetings = sparse.csr_array((np.ones(len(sides)), pair))[games.home, games.away]
        net = sparse.csr_array((sides.margin - self.home_edge * games.site, pair))[games.home, games.away]
        gap, noise = 2 * self.strength_sd**2, self.game_sd**2
        return ndtr(gap * net / np.sqrt(noise * (noise + meetings * gap) * (noise + (meetings + 1) * gap)))


@dataclass(frozen=True)
class RandomWalker:
    """Callaghan, Mucha and Porter's random walkers: r = p for a win and 1 - p for a loss."""

    p: float = 0.75

    def r(self, games: Results) -> Floats:
        return 0.5 + (self.p - 0.5) * np.sign(games.margin)


POST_FIT = Logistic.of(POST_SLOPE, POST_HOME_EDGE)


def fit_training_games(training: pl.DataFrame) -> Logistic:
    """From "Applying LRMC Rankings to College Football", part two: logit(r) = a·x + b, by weighted least squares."""
    margin, r, weight = (training[name].to_numpy().astype(np.float64) for name in ("margin", "r", "weight"))
    terms = _terms(margin, has_sites=not training["neutral_site"].all(), of="games with common opponents")
    return _line(np.linalg.solve((terms.T * weight) @ terms, (terms.T * weight) @ np.log(r / (1 - r))), margin)


def common_opponents(seasons: list[Season]) -> Logistic:
    return fit_training_games(pl.concat(training_games(season) for season in seasons))


def binomial(seasons: list[Season]) -> Logistic:
    """Kolbush and Sokol, "A logistic regression/Markov chain model for American college football" (2017).

    Each game against a common opponent is a trial that speaks for one side:
    successes ~ Binomial(trials, expit(a·x + b)).
    """
    has_sites = any(season.schedule.at_home.any() for season in seasons)
    rows = []
    for season in seasons:
        games = season.schedule[season.is_played & season.is_regular & season.has_ranked_side]
        common = common_records(games, season.size)
        successes = common.home_wins + common.away_games - common.away_wins
        columns = np.vstack([games.margin, successes, common.home_games + common.away_games])
        rows.append(columns[:, (common.opponents > 0) & (games.at_home | (not has_sites))])
    margin, successes, trials = np.hstack(rows)
    terms = _terms(margin, has_sites, of="games with common opponents")
    return _line(_logistic_regression(terms, successes, trials), margin)


def home_and_home(seasons: list[Season]) -> Logistic:
    """Kvam and Sokol, "A logistic regression/Markov chain model for NCAA basketball" (2006).

    A team that wins at home by x wins the return game with chance expit(a·x + b), and h = -b / 2a.
    """
    hosted = pl.concat(
        pl.DataFrame({"season": season.year, "host": games.home, "guest": games.away, "margin": games.margin})
        for season in seasons
        for games in [season.ranked_results[season.ranked_results.at_home]]
    )
    pairs = hosted.join(hosted, left_on=["season", "host", "guest"], right_on=["season", "guest", "host"])
    margin, road_win = pairs["margin"].to_numpy(), (1 - np.sign(pairs["margin_right"].to_numpy())) / 2
    terms = _terms(margin, has_sites=True, of="games in home-and-home pairs", fewest=5 * FEWEST_GAMES)
    fit = _line(_logistic_regression(terms, road_win, np.ones(len(margin))), margin)
    # Going from home to away loses the edge twice.
    return replace(fit, home_edge=fit.home_edge / 2)


def bayes(seasons: list[Season]) -> Bayes:
    """After Brown and Sokol: normal strengths and margins, with variances from a least-squares fit."""
    count = freedom = 0
    squares = residual_squares = edges = 0.0
    for season in seasons:
        games = season.ranked_results
        strengths, home_edge = least_squares(games, season.size)
        net = games.margin - home_edge * games.at_home
        squares += net @ net
        residual_squares += np.sum((net - strengths[games.home] + strengths[games.away]) ** 2)
        edges += home_edge * len(games)
        count += len(games)
        freedom += len(games) - len(np.union1d(games.home, games.away))
    if freedom < FEWEST_GAMES:
        raise CannotFitError(f"{count} games are too few for this many teams")
    noise = residual_squares / freedom
    if not 0 < noise < squares / count:
        raise CannotFitError("the margins do not tell the teams apart")
    return Bayes(math.sqrt((squares / count - noise) / 2), math.sqrt(noise), edges / count)


@dataclass(frozen=True)
class Method:
    fit: Callable[[list[Season]], Rule]
    non_fbs: str = "ignored"  # or "apart", a state each, or "pooled" into one
    is_logistic: bool = True


DEFAULT_METHOD = "common-opponents"
METHODS = {
    DEFAULT_METHOD: Method(common_opponents),
    "binomial": Method(binomial, non_fbs="apart"),
    "home-and-home": Method(home_and_home),
    "bayes": Method(bayes, is_logistic=False),
    "random-walker": Method(lambda _: RandomWalker(), non_fbs="pooled", is_logistic=False),
}


def fit_method(name: str, seasons: list[Season], slope: float | None = None, home_edge: float | None = None) -> Rule:
    """Fit a method, keeping whichever coefficients the caller gives."""
    if name not in METHODS:
        raise LrmcError(f"Unknown method {name!r}. Choose from: {', '.join(METHODS)}.")
    if (slope, home_edge) != (None, None) and not METHODS[name].is_logistic:
        raise LrmcError(f"The {name} method is not a logistic curve, so it takes no --slope or --home-edge.")
    if slope is not None and not 0 < slope < math.inf:
        raise LrmcError(f"--slope must be a positive number, not {slope}.")
    if home_edge is not None and not math.isfinite(home_edge):
        raise LrmcError(f"--home-edge must be a number of points, not {home_edge}.")
    if slope is not None and home_edge is not None:
        return Logistic.of(slope, home_edge)

    rule = METHODS[name].fit(seasons)
    if not isinstance(rule, Logistic) or (rule.slope > 0 and (slope, home_edge) == (None, None)):
        return rule
    if not rule.slope > 0:
        raise CannotFitError("in these games a bigger margin does not mark the better team")
    return Logistic.of(slope or rule.slope, rule.home_edge if home_edge is None else home_edge)


def _terms(margin: Floats, has_sites: bool, of: str, fewest: int = FEWEST_GAMES) -> Floats:
    """The regression's columns. With no home teams there is no edge, so the line goes through zero."""
    if len(margin) < fewest:
        raise CannotFitError(f"it needs {fewest} {of}, and there are {len(margin)}")
    if np.ptp(margin) == 0:
        raise CannotFitError("every game has the same margin")
    return np.column_stack([margin, np.ones(len(margin))] if has_sites else [margin])


def _line(coefficients: Floats, margin: Floats) -> Logistic:
    slope, intercept = float(coefficients[0]), float(coefficients[1:].sum())
    return Logistic(slope, intercept, -intercept / slope if slope else 0.0, len(margin))


def _logistic_regression(terms: Floats, successes: Floats, trials: Floats) -> Floats:
    """Maximum likelihood by Newton's method."""
    coefficients = np.zeros(terms.shape[1])
    for _ in range(15):
        p = expit(terms @ coefficients).clip(1e-12, 1 - 1e-12)
        step = np.linalg.solve((terms.T * trials * p * (1 - p)) @ terms, terms.T @ (successes - trials * p))
        coefficients += step
        if np.abs(step).max() < 1e-10:
            return coefficients
    raise CannotFitError("the margins predict these results perfectly, so the slope has no limit")
