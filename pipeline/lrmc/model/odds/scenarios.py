"""What a user may suppose, and why some things cannot be."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from lrmc.errors import LrmcError
from lrmc.model.numerics import Bools
from lrmc.model.odds.simulation import Batch, Simulation
from lrmc.model.odds.world import Supposition


class Scenario:
    """Teams are given by id. `now` has each FBS team's row of `season_odds`, which says what is settled."""

    def __init__(self, simulation: Simulation, now: Mapping[int, Mapping[str, Any]]) -> None:
        self._moment, self._season, self._now = simulation.moment, simulation.season, now
        self.supposed = Supposition()
        self.said: list[str] = []
        self._settled: list[tuple[str, pl.Expr]] = []  # a flag, and the teams for which it now holds

    def wins_out(self, team_id: int) -> None:
        team, name = self._team(team_id)
        left, row = self._games_of(team) & self._moment.is_to_come & self._season.is_regular, self._now.get(team_id)
        if not (left.any() or (row and row["win_out"] is not None)):
            is_alive = self._may_win(team_id, "national_title")
            advice = f' Try --if "{name} wins the title", or name a playoff game.' if is_alive else ""
            raise LrmcError(f"{name} has no regular-season game or title game left.{advice}")
        for game in np.flatnonzero(left).tolist():
            self._fix(game, team)
        self.supposed = replace(self.supposed, title_winners=(*self.supposed.title_winners, team))
        # Two teams that win out cannot meet in a title game.
        words = f"{name} wins out (the regular season, and any conference title game)"
        self._require(words, lambda batch: ~batch.loses_a_title_game_to_come[team])

    def beats(self, winner_id: int, loser_id: int, is_in_playoff: bool = False) -> None:
        """In their next meeting: a listed game, or else their title game if they can reach it, or else the playoff."""
        (winner, name), (loser, other) = self._team(winner_id), self._team(loser_id)
        if winner == loser:
            raise LrmcError(f"{name} cannot play itself.")
        meetings = self._games_of(winner) & self._games_of(loser) & self._moment.is_listed
        left = np.flatnonzero(meetings & self._moment.is_to_come & ~(self._season.is_regular & is_in_playoff))
        has_met = (meetings & self._moment.is_known).any()
        conference, both = self._season.conferences[winner], (winner_id, loser_id)
        is_race_open = all(
            self._may_win(each, "conference_title") and not self._now[each]["is_conference_settled"] for each in both
        )
        if len(left):
            self._fix(int(left[0]), winner)
            self.said.append(f"{name} beats {other}")
        elif is_race_open and conference == self._season.conferences[loser] and not is_in_playoff:
            self._require(
                f"{name} beats {other} in the {conference} title game",
                lambda batch: (batch.titles.opponent[winner] == loser) & batch.titles.is_first[winner],
            )
            self._settled += [(flag, pl.col("conference") == conference) for flag in ("conference", "title_game")]
        elif out := [self._team(each)[1] for each in both if not self._may_win(each, "national_title")]:
            if has_met:
                raise LrmcError(
                    f"{name} and {other} have already played, and {out[0]} cannot now be in a playoff game. "
                    "`lrmc whatif` changes a result."
                )
            raise LrmcError(f"{name} and {other} are not due to meet, and {out[0]} cannot now be in a playoff game.")
        else:
            where = "a playoff rematch" if has_met else "the playoff"
            self._require(f"{name} beats {other} in {where}", lambda batch: batch.beats_in_playoff(winner, loser))
            self._settled += [
                ("playoff", pl.col("team_id").is_in(both)),
                ("national_title", pl.col("team_id") == loser_id),
            ]

    def wins_conference(self, team_id: int, conference: str | None) -> None:
        team, name = self._team(team_id)
        its = self._season.conferences[team]
        if team_id not in self._now or not self._now[team_id]["has_title_race"]:
            raise LrmcError(f"{name} is in no conference that has a champion.")
        if conference not in (None, its):
            raise LrmcError(f"{name} is in the {its}, so it cannot win the {conference}.")
        self._allow(team_id, "conference_title", f"win the {its}")
        self._require(f"{name} wins the {its}", lambda batch: batch.titles.is_first[team])
        self._settled += [("conference", pl.col("conference") == its), ("title_game", pl.col("team_id") == team_id)]

    def makes_playoff(self, team_id: int, is_in: bool = True) -> None:
        team, name = self._team(team_id)
        if is_in:
            self._allow(team_id, "playoff", "make the playoff")
        elif team_id in self._now and self._now[team_id]["is_playoff_settled"] and self._now[team_id]["playoff"]:
            raise LrmcError(f"{name} is already in the playoff.")
        self._require(
            f"{name} {'makes' if is_in else 'misses'} the playoff", lambda batch: batch.is_in_playoff[team] == is_in
        )
        self._settled += [
            (flag, pl.col("team_id") == team_id)
            for flag in (["playoff"] if is_in else ["playoff", "bye", "national_title"])
        ]

    def wins_title(self, team_id: int) -> None:
        team, name = self._team(team_id)
        self._allow(team_id, "national_title", "win the title")
        self._require(f"{name} wins the title", lambda batch: batch.is_national_champion[team])
        self._settled += [("national_title", pl.lit(True)), ("playoff", pl.col("team_id") == team_id)]

    def with_settled(self, teams: pl.DataFrame) -> pl.DataFrame:
        """What is supposed is certain, and so reads 100%."""
        for flag, holds in self._settled:
            teams = teams.with_columns(pl.col(f"is_{flag}_settled") | holds.fill_null(False))
        return teams

    def _may_win(self, team_id: int, prize: str) -> bool:
        row = self._now.get(team_id)
        return bool(row and (row[prize] or not row[f"is_{prize.replace('conference_title', 'conference')}_settled"]))

    def _allow(self, team_id: int, prize: str, words: str) -> None:
        if not self._may_win(team_id, prize):
            raise LrmcError(f"{self._team(team_id)[1]} can no longer {words}.")

    def _team(self, team_id: int) -> tuple[int, str]:
        (team,), (is_there,) = self._season.numbers_of(np.array([team_id]))
        if not is_there:
            raise LrmcError(f"That team has no game against the FBS in {self._season.year}, so it is in no odds.")
        return int(team), self._season.teams["team"][int(team)]

    def _games_of(self, team: int) -> Bools:
        return (self._season.schedule.home == team) | (self._season.schedule.away == team)

    def _fix(self, row: int, winner: int) -> None:
        home_wins = bool(self._season.schedule.home[row] == winner)
        if self.supposed.home_wins.get(row, home_wins) != home_wins:
            home, away = self._season.games.select("home_team", "away_team").row(row)
            raise LrmcError(f"That cannot happen: {home} and {away} play each other, and cannot both win.")
        self.supposed = replace(self.supposed, home_wins={**self.supposed.home_wins, row: home_wins})
        # The loser of a title game or of a game after it is out of that race.
        loser = self._season.team_ids[(self._season.schedule.away if home_wins else self._season.schedule.home)[row]]
        if self._season.is_title_game[row]:
            self._settled.append(("conference", pl.col("conference") == self._season.conferences[winner]))
        elif not self._season.is_regular[row]:
            self._settled.append(("national_title", pl.col("team_id") == loser))

    def _require(self, words: str, holds: Callable[[Batch], Bools]) -> None:
        self.supposed = replace(self.supposed, conditions=(*self.supposed.conditions, holds))
        self.said.append(words)
