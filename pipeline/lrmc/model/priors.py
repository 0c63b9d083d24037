"""Preseason ratings, from the window's stand-alone ratings."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from lrmc.model.anchored import anchored_chain, points
from lrmc.model.constants import TUNED, WINDOW, Constants
from lrmc.model.numerics import Floats, totals
from lrmc.model.params import margin_scale
from lrmc.model.season import Season, seasons_before


def priors(seasons: dict[int, Season], years: Iterable[int], c: Constants = TUNED) -> dict[int, pl.DataFrame]:
    """For each year, a row for every team of that season in order of id."""
    histories = {year: seasons_before(seasons, year, WINDOW) for year in years}
    earlier = {season.year: season for history in histories.values() for season in history}
    alone = {year: _stand_alone(season, c) for year, season in earlier.items()}
    return {year: _priors(seasons[year], history, alone, c) for year, history in histories.items()}


def _stand_alone(season: Season, c: Constants) -> Floats:
    """Ratings from the season's own games only, so that a prior never reaches past the window."""
    games = season.results
    scale = margin_scale(season, [season]) or 1.0
    slope = c.slope / scale
    chain = anchored_chain(
        season,
        games,
        credit=c.credit(games.margin, scale) - season.home_edge * games.at_home,
        weight=np.ones(len(games)),
        prior=np.where(season.is_fbs, 0, c.non_fbs_level),
        prior_weight=np.where(season.is_fbs, c.stand_alone_games, 1),
        slope=slope,
    )
    return points(season, chain, slope)[0]


def _priors(season: Season, history: list[Season], alone: dict[int, Floats], c: Constants) -> pl.DataFrame:
    is_fbs, scale = season.is_fbs, margin_scale(season, history) or 1.0
    total, weight = np.zeros((2, season.size))
    was_fbs = np.zeros(season.size, dtype=bool)
    for age, earlier in enumerate(reversed(history)):
        then = np.searchsorted(earlier.team_ids, season.team_ids).clip(max=earlier.size - 1)
        was_there = earlier.team_ids[then] == season.team_ids
        # A non-FBS team shows a game or two a season, so its older seasons count for more.
        age_weight = was_there * np.where(is_fbs & (age > 0), c.older_weight / c.older_decay, 1)
        age_weight *= c.older_decay**age
        total += age_weight * alone[earlier.year][then]
        weight += age_weight
        if age == 0:
            was_fbs = was_there & earlier.is_fbs[then]

    unseen = np.where(is_fbs, c.newcomer * scale, c.non_fbs_level)
    mean = np.divide(total, weight, out=unseen, where=weight > 0)
    fbs = _toward_conference(season, c.carry * mean + c.promotion * scale * ~was_fbs, c)
    others = c.non_fbs_level + c.non_fbs_carry * (mean - c.non_fbs_level)

    sd = np.where(is_fbs, c.prior_sd if history else c.unknown_sd, c.non_fbs_sd)
    return season.teams.with_columns(
        season=season.year,
        is_fbs=is_fbs,
        prior=np.where(is_fbs, fbs - fbs[is_fbs].mean(), others),
        prior_games=np.where(is_fbs, c.prior_games * (c.prior_sd / sd) ** 2, c.non_fbs_prior_games),
        prior_precision=sd**-2,
    )


def _toward_conference(season: Season, ratings: Floats, c: Constants) -> Floats:
    conference = season.conference_numbers
    members = np.bincount(conference)
    mean = totals(conference, ratings, len(members))[conference] / members[conference]
    return np.where(conference > 0, ratings + c.conference_pull * (mean - ratings), ratings)
