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
from lrmc.model.rating.parts import Feeds, Given, Kind, RatingPart, summed
from lrmc.model.rating.scoring import prior_shares
from lrmc.model.rating.situations import adjusted

# The parts that also have a column of `priors`.
_COLUMNS = {"from_past_seasons": "past_seasons", "from_recruiting": "recruiting", "from_new_coach": "coaches"}


@dataclass(frozen=True)
class _RatedSeason:
    season: Season
    ratings: Floats


def priors(window: Window, feeds: Feeds, model: Model) -> tuple[pl.DataFrame, list[RatingPart]]:
    """A row for every team of the season, in order of id, and the parts that add up to its prior.

    The window's seasons are rated in order. The oldest starts from nothing, so nothing before it can matter.
    """
    season, league, c = window.season, window.league, model.constants
    rated: list[_RatedSeason] = []
    for earlier in window.history:
        rated.append(_RatedSeason(earlier, _rate_whole_season(earlier, rated, league, model)))
    past = _from_past_seasons(season, rated, league.margin_scale or 1.0, c)

    added = parts_of(Kind.OFFSEASON, Given(season, feeds, model, past))
    centred = past - season.is_ranked * summed(added, season.size)[season.is_ranked].mean()
    parts = [RatingPart("past_seasons", "Last season, and those before", Kind.OFFSEASON, centred), *added]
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


def _rate_whole_season(season: Season, rated: list[_RatedSeason], league: League, model: Model) -> Floats:
    """All its games weigh the same. A light prior from the seasons `rated` before it places groups that never met."""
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
        prior=_from_past_seasons(season, rated, scale, c),
        prior_weight=prior_weight,
        slope=slope,
    )
    return points(season, chain, slope)[0]


def _from_past_seasons(season: Season, rated: list[_RatedSeason], scale: float, c: Constants) -> Floats:
    """The mean of a team's past ratings, pulled toward its conference's, and then toward its division's level."""
    is_fbs, is_fcs = season.is_ranked, season.is_rated_fcs
    has_whole_seasons = is_fbs | is_fcs  # any other team shows only a game or two a year
    # Once the FCS has its own games, the remaining opponents are from the divisions below it.
    others_level = c.lower_level if is_fcs.any() else c.non_fbs_level
    level = np.where(is_fbs, 0, np.where(is_fcs, c.fcs_level, others_level))
    carry = np.where(is_fbs, c.carry, np.where(is_fcs, c.fcs_carry, c.non_fbs_carry))

    mean = _mean_past_rating(season, rated, has_whole_seasons, c)
    mean = np.where(np.isnan(mean), np.where(is_fbs, c.newcomer * scale, level), mean)
    mean = _toward_conference(season, mean, has_whole_seasons, c)
    mean[is_fbs] -= mean[is_fbs].mean()
    return level + carry * (mean - level)


def _mean_past_rating(season: Season, rated: list[_RatedSeason], has_whole_seasons: Bools, c: Constants) -> Floats:
    """NaN for a team that is in none of those seasons.

    Last season weighs 1, and each before it `older_decay` of the next. Where a whole last season is there to go
    by, the older ones start from only `older_weight`.
    """
    season_before_last = np.where(has_whole_seasons, c.older_weight, c.older_decay)
    total, weights = np.zeros((2, season.size))
    for age, earlier in enumerate(reversed(rated)):
        number_then, was_there = earlier.season.numbers_of(season.team_ids)
        weight = was_there * (season_before_last * c.older_decay ** (age - 1) if age else 1)
        total += weight * earlier.ratings[number_then]
        weights += weight
    return np.divide(total, weights, out=np.full(season.size, np.nan), where=weights > 0)


def _toward_conference(season: Season, ratings: Floats, among: Bools, c: Constants) -> Floats:
    conference = season.all_conference_numbers * among
    members = np.bincount(conference)
    mean = totals(conference, ratings, len(members))[conference] / members[conference]
    return np.where(conference > 0, ratings + c.conference_pull * (mean - ratings), ratings)
