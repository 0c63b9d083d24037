"""Preseason ratings: a weighted mean of how each team did in the window's seasons, moved by its offseason."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lrmc.model.constants import Constants
from lrmc.model.games.league import League, Window
from lrmc.model.games.season import Season
from lrmc.model.numerics import Bools, Floats, totals
from lrmc.model.rating.anchored import anchored_chain, blank_prior_share, credited, points
from lrmc.model.rating.inputs import parts_of
from lrmc.model.rating.model import Model
from lrmc.model.rating.parts import Feeds, Given, Kind, Part, summed
from lrmc.model.rating.scoring import prior_shares
from lrmc.model.rating.situations import adjusted

# The parts that also have a column of `priors`.
_COLUMNS = {"from_past_seasons": "past_seasons", "from_recruiting": "recruiting", "from_new_coach": "coaches"}


@dataclass(frozen=True)
class _Rated:
    season: Season
    ratings: Floats


def priors(window: Window, feeds: Feeds, model: Model) -> tuple[pl.DataFrame, list[Part]]:
    """A row for every team of the season, in order of id, and the parts that add up to its prior.

    The walk starts afresh at the window's oldest season, so nothing before it can matter.
    """
    season, league, c = window.season, window.league, model.constants
    rated: list[_Rated] = []
    for earlier in window.history:
        rated.append(_Rated(earlier, _whole_season(earlier, rated, league, model)))
    past = _expected(season, rated, league.margin_scale or 1.0, c)

    added = parts_of(Kind.OFFSEASON, Given(season, feeds, model, past))
    centred = past - season.is_ranked * summed(added, season.size)[season.is_ranked].mean()
    parts = [Part("past_seasons", "Last season, and those before", Kind.OFFSEASON, centred), *added]
    parts += parts_of(Kind.PRESEASON, Given(season, feeds, model, summed(parts, season.size)))
    points = {part.name: part.points for part in parts}

    sd = np.where(season.is_ranked, c.prior_sd if rated else c.unknown_sd, c.non_fbs_sd)
    others_games = np.where(season.is_rated_fcs, c.fcs_prior_games, c.non_fbs_prior_games)
    columns = {
        "season": np.full(season.size, season.year),
        "is_fbs": season.is_ranked,
        "division": season.divisions,
        "prior": summed(parts, season.size),
        **{column: pl.Series(points.get(part, past * np.nan), nan_to_null=True) for column, part in _COLUMNS.items()},
        "prior_games": np.where(season.is_ranked, c.prior_games * (c.prior_sd / sd) ** 2, others_games),
        "prior_precision": sd**-2,
        "prior_total_share": prior_shares(window, c),
    }
    return season.teams.hstack(pl.DataFrame(columns)), parts


def _whole_season(season: Season, rated: list[_Rated], league: League, model: Model) -> Floats:
    """Ratings from all of a season's games alike. What was expected places groups that never met."""
    scale, c = league.margin_scale or 1.0, model.constants
    games, slope = season.results, c.slope / scale
    prior_weight = np.full(season.size, c.whole_season_prior_games)
    if not rated and not league.is_college_football:
        prior_weight *= blank_prior_share(games.games_played(season.size), c)
    credit = credited(games.margin, scale, c) - season.home_edge * games.at_home
    for adjustment in (each for each in model.adjustments if each.season == season.year):
        home, away = np.nan_to_num(adjusted(adjustment, Given(season, {}, model)))
        credit -= (home - away)[season.is_played]
    chain = anchored_chain(
        season,
        games,
        credit=credit,
        weight=np.ones(len(games)),
        prior=_expected(season, rated, scale, c),
        prior_weight=prior_weight,
        slope=slope,
    )
    return points(season, chain, slope)[0]


def _expected(season: Season, rated: list[_Rated], scale: float, c: Constants) -> Floats:
    total, weight = np.zeros((2, season.size))
    for age, earlier in enumerate(reversed(rated)):
        then, is_there = earlier.season.numbers_of(season.team_ids)
        # A team's last season counts for far more than the older ones, unless it shows only a game or two a season.
        is_well_known = (season.is_ranked | season.is_rated_fcs) & (age > 0)
        by_age = is_there * np.where(is_well_known, c.older_weight / c.older_decay, 1) * c.older_decay**age
        total += by_age * earlier.ratings[then]
        weight += by_age

    # Once the FCS has its own games, the remaining opponents are from the divisions below it.
    is_lower = ~season.is_rated_fcs & season.is_rated_fcs.any()
    level = np.where(season.is_rated_fcs, c.fcs_level, np.where(is_lower, c.lower_level, c.non_fbs_level))
    mean = np.divide(total, weight, out=np.where(season.is_ranked, c.newcomer * scale, level), where=weight > 0)
    mean = _toward_conference(season, mean, season.is_ranked | season.is_rated_fcs, c)
    ranked = c.carry * (mean - mean[season.is_ranked].mean())
    others = level + np.where(season.is_rated_fcs, c.fcs_carry, c.non_fbs_carry) * (mean - level)
    return np.where(season.is_ranked, ranked, others)


def _toward_conference(season: Season, ratings: Floats, among: Bools, c: Constants) -> Floats:
    conference = season.all_conference_numbers * among
    members = np.bincount(conference)
    mean = totals(conference, ratings, len(members))[conference] / members[conference]
    return np.where(conference > 0, ratings + c.conference_pull * (mean - ratings), ratings)
