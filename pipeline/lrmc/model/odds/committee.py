"""A stand-in for the selection committee, which starts from the committee's latest real ranking.

A team moves from its place only by playing, and the doubt about it grows with each game. Before the first ranking,
every team is in doubt alike: a Plackett-Luce model, which adds a standard Gumbel draw to each score.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from lrmc.model.constants import COMMITTEE, COMMITTEE_VARIANCE, FROM_RANKING, HEAD_TO_HEAD
from lrmc.model.games.comparisons import COMMITTEE_POLL
from lrmc.model.games.season import Season
from lrmc.model.numerics import Bools, Floats, Ints, totals
from lrmc.model.odds.conferences import Titles
from lrmc.model.odds.records import records
from lrmc.model.odds.world import World, column
from lrmc.model.rating.in_season import Strengths
from lrmc.model.rating.resume import top_team_loss_chance, top_team_losses

type Features = dict[str, Floats | Bools]

_NEIGHBOURS = 32  # head-to-head counts in this many places, which is well past the largest field


@dataclass(frozen=True)
class Ranking:
    """One of the committee's real rankings, and how the teams stood when it was made."""

    week: int
    place: Floats  # NaN for a team outside it
    features: Features


class Meetings:
    """Who beat whom in the `counted` games and the title games. Of two meetings, the later one decides."""

    def __init__(self, season: Season, counted: Bools, home_wins: Floats, titles: Titles | None = None) -> None:
        self._home, self._home_wins, self._titles = season.schedule.home, home_wins, titles
        rows = np.flatnonzero(counted)
        rows = rows[np.argsort(season.schedule.week[rows], kind="stable")]
        games = season.schedule[rows]
        self._row = np.full((season.size, season.size), -1, dtype=np.int32)
        sides = np.column_stack([games.home, games.away])
        self._row[sides, sides[:, ::-1]] = rows[:, None]

    def have_met(self, team: Ints, other: Ints) -> Bools:
        """At [simulation, pair]."""
        met = self._row[team, other] >= 0
        if self._titles is not None:
            met |= self._titles.opponent[team, np.arange(len(team))[:, None]] == other
        return np.asarray(met)

    def beat(self, team: Ints, other: Ints, simulation: Ints) -> Bools:
        row = self._row[team, other]
        won = (row >= 0) & (self._home_wins[row, simulation] == (self._home[row] == team))
        if self._titles is None:
            return np.asarray(won)
        met_for_title = self._titles.opponent[team, simulation] == other
        return np.where(met_for_title, self._titles.lost_title_game[other, simulation], won)


def final_scores(
    world: World, ranking: Ranking | None, is_final: bool, before_selection: Bools, rating: Floats, titles: Titles
) -> Floats:
    """The order on selection day, at [team, simulation]; higher is better. `is_final` says `ranking` is that day's."""
    season, final = world.season, simulated_features(world, before_selection, rating, titles)
    meetings = Meetings(season, before_selection, world.home_wins, titles)
    if ranking is None:
        score = weighted(final, COMMITTEE)
        score -= np.log(world.random.standard_exponential(score.shape, dtype=np.float32) + np.float32(1e-20))
        return with_head_to_head(season, score, meetings, np.zeros(score.shape, dtype=bool))

    since = changes_since(season, ranking, final)
    if is_final:
        score, place = expected_score(since), column(ranking.place)
        return np.where(np.isnan(place), score, score.max() + season.size - place)
    score = expected_score(since) + np.sqrt(variance(since)) * world.noise(season.size)
    return with_head_to_head(season, score, meetings, is_idle(since))


def latest_ranking(season: Season, week: int, weekly: Sequence[Strengths], polls: pl.DataFrame) -> Ranking | None:
    """The season's latest week takes a ranking of any week, since the committee may meet before a late game."""
    last = season.title_week + 1 if week >= season.last_week and season.stage(week).is_after_selection else week
    made = polls.filter(pl.col("poll") == COMMITTEE_POLL, pl.col("week") <= max(last, week))
    if made.is_empty():
        return None
    latest = made.filter(pl.col("week") == pl.col("week").max())
    team, is_there = season.numbers_of(latest["team_id"].to_numpy())
    place = np.full(season.size, np.nan)
    place[team[is_there]] = latest["poll_rank"].to_numpy()[is_there]
    then = min(latest["week"][0], week)
    return Ranking(latest["week"][0], place, real_features(season, then, weekly[then]))


def real_features(season: Season, week: int, strengths: Strengths) -> Features:
    """As a column for each feature."""
    counts = season.is_decided & (season.schedule.week <= min(week, season.title_week))
    games, finals = season.schedule[counts], season.schedule[counts & season.is_title_game].both_ways()
    sides = games.both_ways()
    losses = totals(sides.home, sides.margin < 0, season.size).astype(np.int64)
    record = top_team_losses(season.is_ranked, games, strengths, int(losses.max()))[losses, np.arange(season.size)]
    won, lost = (totals(finals.home, sign * finals.margin > 0, season.size) for sign in (1, -1))
    played = column(games.games_played(season.size))
    return _features(column(strengths.rating), column(record), played, column(losses), column(won), column(lost))


def simulated_features(world: World, before_selection: Bools, rating: Floats, titles: Titles) -> Features:
    """On selection day. Strength of record is judged by the opponents' ratings as they stand."""
    season, strengths = world.season, world.moment.strengths
    losses = records(world, before_selection).losses + titles.lost_title_game
    whole, teams = losses.astype(np.int32), np.arange(season.size)[:, None]
    at_most = top_team_losses(season.is_ranked, season.schedule[before_selection], strengths, int(whole.max()))
    record = at_most.astype(np.float32)[whole, teams]

    # The title game is one more chance to lose.
    team, simulation = np.nonzero(titles.opponent >= 0)
    lost = whole[team, simulation]
    loss_chance = top_team_loss_chance(season.is_ranked, strengths, titles.opponent[team, simulation], 0.0)
    record[team, simulation] -= loss_chance * (at_most[lost, team] - (lost > 0) * at_most[lost - 1, team])
    games = column(season.schedule[before_selection].games_played(season.size)) + (titles.opponent >= 0)
    return _features(rating, record, games, losses, titles.is_champion, titles.lost_title_game)


def changes_since(
    season: Season, ranking: Ranking, final: Features, weights: Mapping[str, float] = COMMITTEE
) -> Features:
    """Where each team stood in a real ranking, and what it has done since. The unranked follow in our order."""
    score = np.where(season.is_ranked, weighted(ranking.features, weights)[:, 0], -np.inf)
    order = np.lexsort((-score, np.nan_to_num(ranking.place, nan=np.inf)))
    place = np.argsort(order)
    # The score that we would give a team in that place.
    worth = np.sort(np.where(season.is_ranked, score, score[season.is_ranked].min()))[::-1][place]
    since = {name: values - ranking.features[name] for name, values in final.items()}
    return {"worth": column(worth), "place": column(-np.log(place + 1)), **since}


def is_idle(since: Features) -> Bools:
    return since["games"] <= 0


def expected_score(since: Features, weights: Mapping[str, float] = FROM_RANKING) -> Floats:
    """An idle team's rating and record drift with its opponents' results, but the committee leaves it where it was."""
    moved = weighted(since, {name: weight for name, weight in weights.items() if name != "place"})
    return np.asarray(since["worth"] + np.float32(weights["place"]) * since["place"] + moved * ~is_idle(since))


def variance(since: Features, weights: Mapping[str, float] = COMMITTEE_VARIANCE) -> Floats:
    return np.asarray(weighted(since, weights).clip(min=0) * ~is_idle(since))


def with_head_to_head(
    season: Season, score: Floats, meetings: Meetings, idle: Bools, reach: float = HEAD_TO_HEAD
) -> Floats:
    """Neighbours near the top trade scores if the lower one beat the higher and is within `reach` of it.

    Two idle teams never do, since the committee knew their result when it ordered them.
    """
    order, traded = _leaders(season, score), score.copy()
    for first in 0, 1:  # odd places and then even ones, so that no team is in two trades at once
        higher, lower = order[:, first:-1:2], order[:, first + 1 :: 2]
        simulation, pair = np.nonzero(meetings.have_met(higher, lower))
        one, other = higher[simulation, pair], lower[simulation, pair]
        trades = (
            meetings.beat(other, one, simulation)
            & (traded[one, simulation] - traded[other, simulation] < reach)
            & ~(idle[one, simulation] & idle[other, simulation])
        )
        simulation, pair, one, other = (each[trades] for each in (simulation, pair, one, other))
        higher[simulation, pair], lower[simulation, pair] = other, one
        traded[one, simulation], traded[other, simulation] = traded[other, simulation], traded[one, simulation]
    return traded


def _leaders(season: Season, score: Floats) -> Ints:
    """The teams in the top places, at [simulation, place]. For speed, those that never get there are not sorted."""
    count = min(_NEIGHBOURS, int(season.is_ranked.sum()))
    lowest = np.sort(score.min(axis=1)[season.is_ranked])[-count]
    teams = np.flatnonzero(season.is_ranked & (score.max(axis=1) >= lowest))
    behind = np.negative(score[teams].T, order="C")
    if len(teams) <= 4 * count:  # so few that one sort is quicker than a partition and a sort
        return teams[np.argsort(behind, axis=1)[:, :count]]
    top = np.argpartition(behind, count - 1, axis=1)[:, :count]
    return teams[np.take_along_axis(top, np.argsort(np.take_along_axis(behind, top, 1), axis=1), 1)]


def weighted(features: Features, weights: Mapping[str, float]) -> Floats:
    return np.asarray(sum(np.float32(weight) * features[name] for name, weight in weights.items()))


def _features(
    rating: Floats, record: Floats, games: Floats, losses: Floats, title: Floats | Bools, lost: Floats | Bools
) -> Features:
    chance = record.clip(1e-4, 1 - 1e-4)
    return {
        "rating": rating,
        "record": np.log((1 - chance) / chance),
        "games": games,
        "losses": losses,
        "title": title,
        "lost_title_game": lost,
    }
