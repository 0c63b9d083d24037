"""Odds for any week, and for results that a user supposes."""

import re
from collections.abc import Sequence

import duckdb
import numpy as np

from lrmc.errors import LrmcError
from lrmc.model.constants import FIRST_PLAYOFF_SEASON
from lrmc.model.games.league import Window, with_window
from lrmc.model.numerics import Bools
from lrmc.model.odds.simulation import Simulation
from lrmc.model.odds.table import MAX_ODDS_TEAMS, Odds, count_odds, has_odds, weekly_odds
from lrmc.model.rating.stored import stored_situations
from lrmc.warehouse.frames import read_seasons, read_strengths, stored_seasons
from lrmc.warehouse.lookup import find_team


def simulate_odds(connection: duckdb.DuckDBPyConnection, year: int, week: int, seed: int) -> Odds:
    return weekly_odds(lambda as_of: simulation_of(connection, year, as_of), week, seed)


def simulate_scenario(
    connection: duckdb.DuckDBPyConnection,
    year: int,
    week: int,
    seed: int,
    win_out: Sequence[str],
    results: Sequence[str],
) -> tuple[Odds, list[str], list[int]]:
    """The odds if these teams win out and these results ("A beats B") come about; what is supposed, and of whom."""
    simulation = simulation_of(connection, year, week)
    scenario = _Scenario(connection, simulation)
    for team in win_out:
        scenario.win_out(team)
    for result in results:
        scenario.beats(result)
    return count_odds(simulation, seed, scenario.home_wins), scenario.said, scenario.team_ids


def simulation_of(connection: duckdb.DuckDBPyConnection, year: int, week: int) -> Simulation:
    window = Window(stored_seasons(connection, with_window([year], 1)), year)
    if not has_odds(window):
        raise LrmcError(
            f"There are no odds for {year}. They start in {FIRST_PLAYOFF_SEASON}, with the twelve-team playoff, "
            f"and need games with classifications and 12 to {MAX_ODDS_TEAMS:,} FBS teams."
        )
    polls, teams, *parts = (
        read_seasons(connection, table, [year]) for table in ("polls", "teams", "game_parts", "models")
    )
    return Simulation(
        window.season, stored_situations(window.season, *parts), week, read_strengths(connection, year), polls, teams
    )


class _Scenario:
    def __init__(self, connection: duckdb.DuckDBPyConnection, simulation: Simulation) -> None:
        self._connection, self._moment, self._season = connection, simulation.moment, simulation.season
        self.home_wins: dict[int, bool] = {}
        self.said: list[str] = []
        self.team_ids: list[int] = []

    def win_out(self, typed: str) -> None:
        name, its_games, is_home = self._team(typed)
        left = its_games & self._moment.is_to_come & self._season.is_regular
        if not left.any():
            raise LrmcError(f'{name} has no regular-season game left. For a playoff game, use --if "A beats B".')
        for row in np.flatnonzero(left):
            self._suppose(int(row), bool(is_home[row]))
        self.said.append(f"{name} wins out")

    def beats(self, text: str) -> None:
        if not (match := re.fullmatch(r"(?i)(.+?)\s+(beats?|over|defeats?|upsets?|loses?\s+to)\s+(.+)", text.strip())):
            raise LrmcError(f'Cannot read {text!r}. Write it as "Georgia beats Texas".')
        typed = (match[3], match[1]) if match[2].lower().startswith("lose") else (match[1], match[3])
        (winner, its_games, is_home), (loser, other_games, _) = map(self._team, typed)
        if winner == loser:
            raise LrmcError(f"{winner} cannot play itself.")
        left = np.flatnonzero(its_games & other_games & self._moment.is_to_come)
        if not len(left):
            why = (
                "have already played"
                if (its_games & other_games & self._moment.is_known).any()
                else "are not due to meet"
            )
            raise LrmcError(f"{winner} and {loser} {why}, so that cannot be supposed. `lrmc whatif` changes a result.")
        self._suppose(int(left[0]), bool(is_home[left[0]]))
        self.said.append(f"{winner} beats {loser}")

    def _team(self, typed: str) -> tuple[str, Bools, Bools]:
        """Its name, its games, and those in which it is the home side."""
        team_id, name = find_team(self._connection, typed)
        self.team_ids.append(team_id)
        is_home, is_away = ((self._season.games[f"{side}_team_id"] == team_id).to_numpy() for side in ("home", "away"))
        return name, is_home | is_away, is_home

    def _suppose(self, row: int, home_wins: bool) -> None:
        if self.home_wins.setdefault(row, home_wins) != home_wins:
            home, away = self._season.games.select("home_team", "away_team").row(row)
            raise LrmcError(f"That cannot happen: {home} and {away} play each other, and cannot both win.")
