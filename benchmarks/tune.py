"""Fit the constants in lrmc/model/constants.py. It reads no season after 2020.

python benchmarks/tune.py GAMES             print the constants: margins' on 2005-2020, totals' on 2000-2014
python benchmarks/tune.py GAMES --ablate    fit margins' on 2005-2016; score 2017-2020 without each part in turn
python benchmarks/tune.py GAMES --only A B  fit these constants of margins, and leave the others
python benchmarks/tune.py GAMES --lines     fit the constants of `lines = true`, on 2015-2020

GAMES is a folder of saved replies with every feed. One set of constants serves a user who has only the
scores of games with an FBS side, so each season is fitted both ways.
"""

import argparse
import logging
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing import get_context
from multiprocessing.pool import Pool
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import least_squares, minimize_scalar
from scipy.special import ndtr

from lrmc.api.inputs import source_feeds
from lrmc.api.rate import sound_seasons
from lrmc.model.constants import TUNED, WINDOW, Constants
from lrmc.model.games.league import Window
from lrmc.model.numerics import Floats, totals
from lrmc.model.rating.in_season import InSeason
from lrmc.model.rating.inputs import game_parts
from lrmc.model.rating.model import Model
from lrmc.model.rating.parts import Feeds
from lrmc.model.rating.predictions import forecast, forecast_games
from lrmc.model.rating.scoring import Scoring, prior_shares
from lrmc.sources import read_games
from lrmc.sources.local import LocalSource

YEARS, HELD_OUT, TOTALS_YEARS = range(2005, 2021), range(2017, 2021), range(2000, 2015)
BOUNDS = {
    "margin_share": (0.8, 1.2),
    "win_bonus": (0, 6),
    "decay": (0.8, 1),
    "home_edge_inertia": (100, 3000),
    "per_yard_a_play": (0, 4),
    "per_turnover": (-2, 3),
    "per_first_down": (-0.5, 1),
    "box_margin_share": (0, 0.6),
    "per_week_of_rest": (0, 3),
    "prior_games": (1, 10),
    "non_fbs_prior_games": (0.5, 10),
    "fcs_prior_games": (0.5, 10),
    "whole_season_prior_games": (0.1, 5),
    "carry": (0.5, 1.2),
    "older_weight": (0.001, 1),
    "older_decay": (0.3, 1),
    "conference_pull": (0, 0.8),
    "non_fbs_level": (-45, -15),
    "non_fbs_carry": (0, 1.2),
    "fcs_level": (-45, -15),
    "fcs_carry": (0.5, 1.2),
    "lower_level": (-80, -30),
    "per_recruiting_sd": (0, 6),
    "recruiting_past_share": (0, 0.5),
    "new_coach": (-8, 2),
    "new_coach_past_share": (-0.2, 0.6),
}
TOTALS_BOUNDS = {
    "share_decay": (0.8, 1),
    "share_prior_games": (2, 30),
    "share_carry": (0.3, 1.3),
    "share_older_decay": (0.05, 0.9),
    "mean_total_games": (20, 3000),
}
LINE_YEARS = range(2015, 2021)
LINE_BOUNDS = {"line_games": (1, 40), "line_decay": (0.2, 0.95), "line_step": (0, 0.6)}
TOTAL_LINE_BOUNDS = {f"total_{name}": bounds for name, bounds in LINE_BOUNDS.items()}
ABLATIONS: dict[str, dict[str, float]] = {
    "nothing": {},
    "box scores": {"most_box_credit": 0},
    "recruiting": {"per_recruiting_sd": 0, "recruiting_past_share": 0},
    "new coaches": {"new_coach": 0, "new_coach_past_share": 0},
    "rest": {"per_week_of_rest": 0},
    "the bowl rule": {"bowl_margin_share": 1, "bowl_weight": 1},
    "the win bonus": {"win_bonus": 0},
    "this season's home edge": {"home_edge_inertia": 1e9},
    "seasons before the last": {"older_weight": 1e-6},
    "the pull to the conference": {"conference_pull": 0},
    "the fading of old games": {"decay": 1},
}


@dataclass(frozen=True)
class Case:
    window: Window
    feeds: Feeds
    lines: bool = False

    def model(self, c: Constants) -> InSeason:
        return InSeason.of(self.window, self.feeds, Model(c, self.lines))


# By season, with every feed and from scores alone. Each worker fills its own.
FULL: dict[int, Case] = {}
BARE: dict[int, Case] = {}


def load(folder: Path) -> None:
    logging.disable(logging.WARNING)
    raw = read_games(folder, lambda years: [year for year in years if year <= YEARS[-1]])
    with_fbs_side = raw.filter(pl.any_horizontal(pl.col("^.*_classification$") == "fbs"))
    for cases, games, feeds in (
        (FULL, raw, source_feeds(LocalSource(folder), raw, YEARS, Model(lines=True))),
        (BARE, with_fbs_side, {}),
    ):
        seasons = sound_seasons(games)
        for year in range(TOTALS_YEARS[0], YEARS[-1] + 1):
            its_feeds = {
                table: rows.filter(pl.col("season").is_between(year - WINDOW, year)) for table, rows in feeds.items()
            }
            cases[year] = Case(Window(seasons, year), its_feeds)


def forecasts(cases: list[Case], c: Constants) -> Floats:
    """Rows of margin, forecast, variance of the rating gap and how many of the sides are FBS."""
    columns = []
    for model in (case.model(c) for case in cases):
        season = model.season
        for week in np.unique(season.results.week):
            rows = season.is_played & (season.schedule.week == week)
            games, known = season.schedule[rows], model.strengths(week - 1, with_totals=False)
            margin, _ = forecast_games(season, model.situations, known, rows)
            variance = known.sd[games.home] ** 2 + known.sd[games.away] ** 2
            columns.append(
                [games.margin, margin, variance, 1 * season.is_ranked[games.home] + season.is_ranked[games.away]]
            )
    return np.hstack(columns)


def margin_errors(c: Constants, years: range) -> Floats:
    """Errors count for less with fewer FBS sides, and from scores alone."""
    errors = []
    for cases, weight in (FULL, 1), (BARE, 0.7):
        margin, expected, _, fbs_sides = forecasts([cases[year] for year in years], c)
        errors.append(weight * (margin - expected) * np.array([0.3, 0.5, 1])[fbs_sides.astype(int)])
    return np.concatenate(errors)


def line_errors(c: Constants, years: range) -> Floats:
    margin, expected, _, fbs_sides = forecasts([replace(FULL[year], lines=True) for year in years], c)
    return (margin - expected)[fbs_sides == 2]


def total_errors(c: Constants, years: range, lines: bool = False) -> Floats:
    errors = []
    for case in (FULL[year] for year in years):
        window, season, games = case.window, case.window.season, case.window.season.results
        parts = game_parts(season, case.feeds, Model(c, lines))
        scoring = Scoring(season, prior_shares(window, c), window.mean_total, parts, c)
        for week in np.unique(games.week):
            shares, mean = scoring.through(week - 1)
            rows = (games.week == week) & season.is_between_ranked[season.is_played]
            errors.append((season.total_points - mean - shares[games.home] - shares[games.away])[rows])
    return np.concatenate(errors)


@dataclass(frozen=True)
class Misfit:
    errors: object
    start: Constants
    names: list[str]
    years: range

    def constants(self, values: Floats) -> Constants:
        return replace(self.start, **dict(zip(self.names, values.tolist(), strict=True)))

    def __call__(self, values: Floats) -> Floats:
        return self.errors(self.constants(values), self.years)


def fit(
    pool: Pool, errors: object, bounds: dict[str, tuple[float, float]], years: range, start: Constants
) -> Constants:
    """Minimise a smoothed absolute error."""
    misfit, (low, high) = Misfit(errors, start, list(bounds), years), np.array(list(bounds.values()), dtype=float).T
    values = [getattr(start, name) for name in bounds]
    options = {"loss": "soft_l1", "f_scale": 12, "ftol": 1e-5, "max_nfev": 8, "workers": pool.map}
    return misfit.constants(least_squares(misfit, values, bounds=(low, high), x_scale=high - low, **options).x)


def fit_rating_sd(cases: list[Case], c: Constants) -> Constants:
    """Two later games of a team share its rating's error and nothing else, so their covariance measures it."""
    rows = []
    for model in (case.model(c) for case in cases):
        season = model.season
        for week in range(11):
            later = season.ranked_results[season.ranked_results.week > week]
            error = later.margin - forecast(model.strengths(week), later.home, later.away, later.at_home)[0]
            team, error = later.both_ways().home, np.concatenate([error, -error])
            count = np.bincount(team, minlength=season.size)
            products = totals(team, error, season.size) ** 2 - totals(team, error**2, season.size)
            played = season.results[season.results.week <= week].games_played(season.size)
            rows.append(np.array([played, count * (count - 1), products])[:, count > 1])
    played, pairs, products = np.hstack(rows)

    def misfit(sd: Floats) -> Floats:
        return np.sqrt(pairs) * (products / pairs - 1 / (sd[0] ** -2 + played / sd[1] ** 2))

    prior_sd, evidence_sd = least_squares(misfit, [c.prior_sd, c.evidence_sd]).x
    return replace(c, prior_sd=prior_sd, evidence_sd=evidence_sd)


def fit_game_sd(cases: list[Case], c: Constants) -> Constants:
    margin, expected, variance, fbs_sides = forecasts(cases, c)
    game_sd = np.sqrt(np.average((margin - expected) ** 2 - variance, weights=fbs_sides == 2))
    toward_winner = (np.sign(margin) * expected / np.sqrt(game_sd**2 + variance))[fbs_sides > 0]
    best = minimize_scalar(lambda sharpness: -np.log(ndtr(sharpness * toward_winner)).sum(), bounds=(0.5, 2))
    return replace(c, game_sd=game_sd, sharpness=best.x)


def mean_absolute_error(cases: dict[int, Case], c: Constants) -> float:
    margin, expected, _, fbs_sides = forecasts([cases[year] for year in HELD_OUT], c)
    return float(np.abs(margin - expected)[fbs_sides == 2].mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", type=Path)
    parser.add_argument("--ablate", action="store_true")
    parser.add_argument("--only", nargs="+", choices=BOUNDS)
    parser.add_argument("--lines", action="store_true")
    arguments = parser.parse_args()
    load(arguments.games)
    # polars hangs in a forked process.
    pool = get_context("spawn").Pool(initializer=load, initargs=[arguments.games])

    if arguments.lines:
        fitted = fit(pool, line_errors, LINE_BOUNDS, LINE_YEARS, TUNED)
        fitted = fit(pool, partial(total_errors, lines=True), TOTAL_LINE_BOUNDS, LINE_YEARS, fitted)
    elif arguments.only:
        fitted = fit(pool, margin_errors, {name: BOUNDS[name] for name in arguments.only}, YEARS, TUNED)
    elif arguments.ablate:
        fitted = fit(pool, margin_errors, BOUNDS, range(YEARS[0], HELD_OUT[0]), TUNED)
        for part, neutral in ABLATIONS.items():
            full, bare = (mean_absolute_error(cases, replace(fitted, **neutral)) for cases in (FULL, BARE))
            print(f"without {part}: MAE {full:.3f} with every feed, {bare:.3f} from scores alone")
    else:
        cases, fitted = (
            [each[year] for each in (FULL, BARE) for year in YEARS],
            fit(pool, margin_errors, BOUNDS, YEARS, TUNED),
        )
        fitted = fit(pool, total_errors, TOTALS_BOUNDS, TOTALS_YEARS, fit_game_sd(cases, fit_rating_sd(cases, fitted)))
    for name, value in vars(fitted).items():
        if value != getattr(TUNED, name):
            print(f"{name} = {value:.4g}")


if __name__ == "__main__":
    main()
