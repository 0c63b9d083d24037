"""Fit the committee's stand-in to its rankings of 2014-23, and print the constants and their error on unseen seasons.

python benchmarks/fit_committee.py WAREHOUSE
"""

import sys
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_ndtr

import lrmc
from lrmc.model.constants import COMMITTEE, COMMITTEE_VARIANCE, FROM_RANKING
from lrmc.model.games.comparisons import COMMITTEE_POLL
from lrmc.model.games.season import Season
from lrmc.model.numerics import Floats
from lrmc.model.odds.committee import (
    Features,
    Meetings,
    Ranking,
    changes_since,
    expected_score,
    is_idle,
    latest_ranking,
    variance,
    with_head_to_head,
)
from lrmc.model.odds.world import column
from lrmc.warehouse.frames import read_seasons, read_strengths, stored_seasons

YEARS = range(2014, 2024)
PLACES_THAT_MATTER = 16  # a pair counts if either team was this high in the earlier ranking
PLACES_IN_REACH = 40  # and the other this high
TOP, DRAWS = 12, 10_000

Seasons = list[tuple[Season, list[Ranking]]]


@dataclass(frozen=True)
class Fit:
    alone: dict[str, float]
    onward: dict[str, float]
    variance: dict[str, float]
    head_to_head: float


def rankings(db: str) -> Seasons:
    with lrmc.connect(db) as connection:
        found = []
        for year, season in stored_seasons(connection, YEARS).items():
            polls, weekly = read_seasons(connection, "polls", [year]), read_strengths(connection, year)
            weeks = polls.filter(poll=COMMITTEE_POLL)["week"].unique().sort()
            found.append((season, [latest_ranking(season, week, weekly, polls) for week in weeks]))
    return [(season, made) for season, made in found if made]


def with_final_ranking(seasons: Seasons) -> Seasons:
    return [(season, made) for season, made in seasons if made[-1].week >= season.title_week]


def real_meetings(season: Season, count: int) -> Meetings:
    home_wins = column((np.sign(season.schedule.margin) + 1) / 2)
    counted = season.is_decided & (season.schedule.week <= season.title_week)
    return Meetings(season, counted, np.broadcast_to(home_wins, (len(home_wins), count)))


def named(names: Iterable[str], weights: Floats) -> dict[str, float]:
    return dict(zip(names, weights.tolist(), strict=True))


def fit_alone(seasons: Seasons) -> dict[str, float]:
    """Plackett-Luce: each of the 25 places goes to one of the teams left, in proportion to exp(score)."""
    cases = [
        np.hstack([each.features[name] for name in COMMITTEE])[season.is_ranked][
            np.argsort(each.place[season.is_ranked])
        ].astype(np.float64)
        for season, made in seasons
        for each in made
    ]

    def surprise(weights: Floats) -> float:
        scores = (teams @ weights for teams in cases)
        return sum(np.sum((np.logaddexp.accumulate(score[::-1])[::-1] - score)[:25]) for score in scores)

    return named(COMMITTEE, minimize(surprise, np.zeros(len(COMMITTEE))).x.round(3))


def pairs(
    season: Season, earlier: Ranking, final: Ranking, alone: dict[str, float]
) -> tuple[Features, Features, Floats]:
    """The team that ended ahead, the one behind, and 1 or -1 if the first beat or lost to the second."""
    since = changes_since(season, earlier, final.features, alone)
    was, ended = np.exp(-since["place"][:, 0]).round(), np.nan_to_num(final.place, nan=np.inf)
    idle = is_idle(since)[:, 0]
    ahead, behind = np.nonzero(
        (ended[:, None] < ended)
        & (np.minimum.outer(was, was) <= PLACES_THAT_MATTER)
        & (np.maximum.outer(was, was) <= PLACES_IN_REACH)
        & ~(idle[:, None] & idle)
    )
    meetings, only = real_meetings(season, 1), np.zeros_like(ahead)
    one, other = ({name: values[team, 0].astype(float) for name, values in since.items()} for team in (ahead, behind))
    return one, other, 1.0 * meetings.beat(ahead, behind, only) - meetings.beat(behind, ahead, only)


def fit(seasons: Seasons) -> Fit:
    """From each earlier ranking to that of selection day, by the chance of each pair's ending in the order it did."""
    alone = fit_alone(seasons)
    *sides, results = zip(
        *(pairs(season, each, made[-1], alone) for season, made in with_final_ranking(seasons) for each in made[:-1]),
        strict=True,
    )
    ahead, behind = ({name: np.concatenate([each[name] for each in side]) for name in side[0]} for side in sides)
    beat = np.concatenate(results)

    def unpacked(values: Floats) -> Fit:
        onward, spread, (head_to_head,) = np.split(values, [len(FROM_RANKING), -1])
        return Fit(alone, named(FROM_RANKING, onward), named(COMMITTEE_VARIANCE, spread), head_to_head)

    def surprise(values: Floats) -> float:
        tried = unpacked(values)
        lead = expected_score(ahead, tried.onward) - expected_score(behind, tried.onward) + tried.head_to_head * beat
        return -log_ndtr(lead / np.sqrt(variance(ahead, tried.variance) + variance(behind, tried.variance))).sum()

    # A place's weight must be above zero for idle teams to keep their order. The step is wide for single precision.
    bounds = [(0.01 if name == "place" else None, None) for name in FROM_RANKING]
    bounds += [(0.001, None)] * (len(COMMITTEE_VARIANCE) + 1)
    best = minimize(
        surprise, np.full(len(bounds), 0.5), bounds=bounds, jac="3-point", options={"finite_diff_rel_step": 1e-3}
    )
    return unpacked(best.x.round(3))


def squared_error(fitted: Fit, season: Season, earlier: Ranking, final: Ranking) -> float:
    """Of each team's chance to end in the top 12, given the real results of the games between."""
    since = changes_since(season, earlier, final.features, fitted.alone)
    noise = np.random.default_rng(0).standard_normal((season.size, DRAWS))
    score = expected_score(since, fitted.onward) + np.sqrt(variance(since, fitted.variance)) * noise
    idle = np.broadcast_to(is_idle(since), score.shape)
    score = with_head_to_head(season, score, real_meetings(season, DRAWS), idle, fitted.head_to_head)[season.is_ranked]
    chance = (score >= np.sort(score, axis=0)[-TOP]).mean(axis=1)
    return np.sum((chance - (final.place[season.is_ranked] <= TOP)) ** 2)


if __name__ == "__main__":
    seasons = rankings(sys.argv[1])
    fitted = fit(seasons)
    print(f"COMMITTEE = {fitted.alone}\nFROM_RANKING = {fitted.onward}")
    print(f"COMMITTEE_VARIANCE = {fitted.variance}\nHEAD_TO_HEAD = {fitted.head_to_head}")
    print(f"From {sum(len(made) for _, made in seasons)} rankings.")

    errors: dict[int, list[float]] = {1: [], 3: []}
    for season, (*earlier, final) in with_final_ranking(seasons):
        without = fit([each for each in seasons if each[0] is not season])
        for each in earlier:
            if (weeks := season.title_week - each.week) in errors:
                errors[weeks].append(squared_error(without, season, each, final))
    for weeks, found in errors.items():
        print(f"top {TOP} squared error, season left out, weeks left {weeks}: {np.mean(found):.3f}", np.round(found, 2))
