"""Odds for any week, and for results that a user supposes."""

import re
from collections.abc import Sequence
from dataclasses import replace

import duckdb

from lrmc.api.outlook import Outlook
from lrmc.errors import LrmcError
from lrmc.model.constants import FIRST_PLAYOFF_SEASON
from lrmc.model.games.league import Window, with_window
from lrmc.model.odds.counting import TooRareError
from lrmc.model.odds.scenarios import Scenario
from lrmc.model.odds.simulation import Simulation
from lrmc.model.odds.table import MAX_ODDS_TEAMS, Odds, count_odds, has_odds, weekly_odds
from lrmc.model.rating.stored import stored_situations
from lrmc.warehouse.frames import read_seasons, read_strengths, stored_seasons
from lrmc.warehouse.lookup import find_conference, find_team
from lrmc.wording import listing

_BEATS = r"(.+?)\s+(beats?|over|defeats?|upsets?|loses?\s+to)\s+(.+?)(\s+in\s+the\s+playoffs?)?"
_PLAYOFF = r"(.+?)\s+(makes?|reach(?:es)?|miss(?:es)?)\s+(?:the\s+)?(?:playoffs?|cfp)"
_TITLE = r"(.+?)\s+wins?\s+(?:it\s+all|(?:the\s+)?(?:national\s+)?(?:title|championship|playoffs?))"
_CONFERENCE = r"(.+?)\s+wins?\s+(?:the\s+|its\s+)?(.+?)(?:\s+(?:title|championship))?"


def simulate_odds(connection: duckdb.DuckDBPyConnection, year: int, week: int, seed: int) -> Outlook:
    return _outlook(weekly_odds(lambda as_of: simulation_of(connection, year, as_of), week, seed))


def simulate_scenario(
    connection: duckdb.DuckDBPyConnection, now: Outlook, seed: int, win_out: Sequence[str], events: Sequence[str]
) -> tuple[Outlook, list[str], list[int]]:
    """The odds if these teams win out and these events come about; what is supposed, and of whom."""
    year, week = (now["season_odds"][0][name] for name in ("season", "week"))
    simulation, named = simulation_of(connection, year, week), []
    scenario = Scenario(simulation, {row["team_id"]: row for row in now["season_odds"]})

    def team(typed: str) -> int:
        named.append(find_team(connection, typed)[0])
        return named[-1]

    for typed in win_out:
        scenario.wins_out(team(typed))
    for text in (event.strip().removesuffix(".") for event in events):
        if match := re.fullmatch(_BEATS, text, re.IGNORECASE):
            winner, loser = (match[3], match[1]) if match[2].lower().startswith("lose") else (match[1], match[3])
            scenario.beats(team(winner), team(loser), is_in_playoff=bool(match[4]))
        elif match := re.fullmatch(_PLAYOFF, text, re.IGNORECASE):
            scenario.makes_playoff(team(match[1]), is_in=not match[2].lower().startswith("miss"))
        elif match := re.fullmatch(_TITLE, text, re.IGNORECASE):
            scenario.wins_title(team(match[1]))
        elif not (match := re.fullmatch(_CONFERENCE, text, re.IGNORECASE)):
            raise LrmcError(
                f'Cannot read {text!r}. Write it as "Georgia beats Texas", "Duke wins the ACC", '
                '"Duke makes the playoff", "Duke misses the playoff" or "Duke wins the title".'
            )
        elif match[2].lower() == "out":
            scenario.wins_out(team(match[1]))
        else:
            is_its_own = match[2].lower() == "conference"
            scenario.wins_conference(
                team(match[1]), None if is_its_own else find_conference(connection, year, match[2])
            )
    try:
        odds = count_odds(simulation, seed, scenario.supposed)
    except TooRareError as error:
        advice = (
            ""
            if win_out or simulation.moment.is_selected
            else " Adding the wins that it needs, with --win-out, may help."
        )
        raise LrmcError(f"Supposing that {listing(scenario.said)}: {error} It may be impossible.{advice}") from None
    return _outlook(replace(odds, season_odds=scenario.with_settled(odds.season_odds))), scenario.said, named


def _outlook(odds: Odds) -> Outlook:
    return Outlook(lambda table: getattr(odds, table).to_dicts())


def simulation_of(connection: duckdb.DuckDBPyConnection, year: int, week: int) -> Simulation:
    window = Window(stored_seasons(connection, with_window([year], 1)), year)
    if not has_odds(window):
        raise LrmcError(
            f"There are no odds for {year}. They start in {FIRST_PLAYOFF_SEASON}, with the twelve-team playoff, "
            f"and need games with classifications and from a full field to {MAX_ODDS_TEAMS:,} FBS teams."
        )
    polls, teams, *parts = (
        read_seasons(connection, table, [year]) for table in ("polls", "teams", "game_parts", "models")
    )
    return Simulation(
        window.season, stored_situations(window.season, *parts), week, read_strengths(connection, year), polls, teams
    )
