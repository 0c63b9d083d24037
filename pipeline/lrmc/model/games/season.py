"""One season's games as arrays, with teams numbered in the order of their ids."""

from functools import cached_property

import numpy as np
import polars as pl

from lrmc.errors import LrmcError
from lrmc.model.games.regression import least_squares
from lrmc.model.games.results import Results
from lrmc.model.games.timeline import Stage, State
from lrmc.model.numerics import Bools, Floats, Ints, totals

MAX_TEAMS = 100_000
MAX_GAMES_A_TEAM = 250
MAX_WEEK = 100


class Season:
    """Built from one season's rows of the `games` table, which it keeps in order, but for those not played."""

    def __init__(self, games: pl.DataFrame) -> None:
        self.games = games = _without_unplayed(games)
        self.year: int = games["season"][0]
        self.team_ids, self._side_team = np.unique(self._sides("team_id").to_numpy(), return_inverse=True)
        self.size = len(self.team_ids)
        self.is_ranked: Bools = totals(self._side_team, self._sides("is_fbs").to_numpy(), self.size) > 0
        self.schedule = Results(
            self._side_team[: games.height],
            self._side_team[games.height :],
            games["home_points"].to_numpy().astype(np.float64) - games["away_points"].to_numpy(),
            ~games["neutral_site"].to_numpy(),
            games["week"].to_numpy().astype(np.int64),
        )
        self.last_week: int = games["season_week"][0]
        self.title_week: int = games["title_week"][0]
        self.is_title_game: Bools = games["is_title_game"].to_numpy()
        self.is_decided: Bools = games["completed"].to_numpy()
        self.is_final: Bools = (games["state"] == State.FINAL).to_numpy()
        # The evidence of strength: no forfeit, and nothing from a week that the season has not reached.
        self.is_played: Bools = self.is_final & (self.schedule.week <= self.last_week)
        self.is_between_ranked: Bools = self.is_ranked[self.schedule.home] & self.is_ranked[self.schedule.away]
        self.has_ranked_side: Bools = self.is_ranked[self.schedule.home] | self.is_ranked[self.schedule.away]
        self.results = self.schedule[self.is_played]
        self.ranked_results = self.schedule[self.is_played & self.is_between_ranked]
        self._require_within_limits()

    @cached_property
    def teams(self) -> pl.DataFrame:
        """Each team's id, with the name and conference in its latest game."""
        return pl.DataFrame({"team_id": self.team_ids, "team": self._latest("team"), "conference": self.conferences})

    @cached_property
    def conferences(self) -> pl.Series:
        return self._latest("conference")

    @cached_property
    def divisions(self) -> pl.Series:
        return self._latest("division")

    @cached_property
    def all_conference_numbers(self) -> Ints:
        """From 1; 0 for independents."""
        names = self.conferences.to_list()
        real = sorted({name for name in names if name and "independent" not in name.lower()})
        number_of = {name: number for number, name in enumerate(real, start=1)}
        return np.array([number_of.get(name, 0) for name in names], dtype=np.int64)

    @cached_property
    def conference_numbers(self) -> Ints:
        """0 for any team outside the ranked division too."""
        return self.all_conference_numbers * self.is_ranked

    @cached_property
    def is_rated_fcs(self) -> Bools:
        """The FCS teams, if the season has their own games as well."""
        if self.has_ranked_side.all():
            return np.zeros(self.size, dtype=bool)
        return self.divisions.eq_missing("fcs").to_numpy()

    @cached_property
    def total_points(self) -> Floats:
        """Of each game of `results`."""
        return (self.games["home_points"].to_numpy() + self.games["away_points"].to_numpy())[self.is_played] * 1.0

    @cached_property
    def mean_total(self) -> float:
        counted = self.has_ranked_side[self.is_played]
        return float(self.total_points[counted].mean() if counted.any() else self.total_points.mean())

    def numbers_of(self, team_ids: Ints) -> tuple[Ints, Bools]:
        """These teams' numbers in this season, and which of them it has at all."""
        numbers = np.searchsorted(self.team_ids, team_ids).clip(max=self.size - 1)
        return numbers, self.team_ids[numbers] == team_ids

    @cached_property
    def is_regular(self) -> Bools:
        return (self.games["season_type"] == "regular").to_numpy()

    @cached_property
    def is_exhibition(self) -> Bools:
        """The bowls outside the playoff, in a season whose source says which games start the playoff."""
        rounds, is_bowl = self.games["playoff_round"], ~self.is_regular & self.is_between_ranked
        has_playoff = not {"first_round", "semifinal"}.isdisjoint(rounds.filter(is_bowl))
        return is_bowl & rounds.is_null().to_numpy() if has_playoff else np.zeros_like(is_bowl)

    @cached_property
    def is_within_conference(self) -> Bools:
        home, away = self.conference_numbers[self.schedule.home], self.conference_numbers[self.schedule.away]
        return (home == away) & (home > 0)

    def is_known(self, week: int) -> Bools:
        """The results in as of `week`. The latest week also knows any that have come in since."""
        return self.is_decided & ((self.schedule.week <= week) | (week >= self.last_week))

    def stage(self, week: int) -> Stage:
        if week >= self.last_week:
            return Stage(self.games["season_stage"][0])
        return Stage.POSTSEASON if week >= self.title_week else Stage.REGULAR if week else Stage.PRESEASON

    @cached_property
    def home_edge(self) -> float:
        """The least-squares home edge in this season's FBS games."""
        return least_squares(self.ranked_results, self.size)[1]

    def _sides(self, name: str) -> pl.Series:
        return pl.concat([self.games[f"home_{name}"], self.games[f"away_{name}"]])

    def _latest(self, name: str) -> pl.Series:
        """Each team's value in the last of its games that has one."""
        values = self._sides(name)
        rows = self._sides_in_time_order
        rows = rows[np.argsort(values.is_not_null().to_numpy()[rows], kind="stable")] if values.has_nulls() else rows
        latest = np.zeros(self.size, dtype=np.int64)
        latest[self._side_team[rows]] = rows  # of several for one team, the last is assigned
        return values[latest]

    @cached_property
    def _sides_in_time_order(self) -> Ints:
        return np.arange(2 * self.games.height).reshape(2, -1).T.ravel()

    def _require_within_limits(self) -> None:
        for count, limit, what in (
            (self.size, MAX_TEAMS, "teams"),
            (np.bincount(self._side_team).max(), MAX_GAMES_A_TEAM, "games for one team"),
            (self.schedule.week.max(), MAX_WEEK, "weeks"),
        ):
            if count > limit:
                raise LrmcError(
                    f"One season has {count:,} {what}; the limit is {limit:,}. "
                    "If these games are of several seasons, add a season column."
                )


def split_seasons(games: pl.DataFrame) -> dict[int, Season]:
    """`games` must be in order of season, as `clean_games` and the warehouse give them."""
    games = _without_unplayed(games)
    years, starts, counts = np.unique(games["season"].to_numpy(), return_index=True, return_counts=True)
    spans = zip(years.tolist(), starts.tolist(), counts.tolist(), strict=True)
    return {year: Season(games.slice(start, count)) for year, start, count in spans}


def _without_unplayed(games: pl.DataFrame) -> pl.DataFrame:
    is_unplayed = games["state"] == State.NOT_PLAYED
    return games.filter(~is_unplayed) if is_unplayed.any() else games
