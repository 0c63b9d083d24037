"""Conference races, on standings small enough to work out by hand."""

import numpy as np
import polars as pl
import pytest

from lrmc.model.odds.simulation import Simulation
from lrmc.model.odds.table import count_odds
from lrmc.model.rating.in_season import Strengths
from lrmc.model.rating.model import DEFAULT_MODEL
from lrmc.model.rating.situations import Situations
from support import NO_POLLS, game, raw, seasons_of


def race(results, conference="Big Ten", year=2024, teams=None, extra=(), better=()):
    """`results` is such as "12 31": 1 beat 2, and 3 beat 1. Twelve others fill the playoff."""
    sides = {"home_conference": conference, "away_conference": conference, "conference_game": True, "season": year}
    games = [game(n, int(pair[0]), int(pair[1]), 20, 10, **sides) for n, pair in enumerate(results.split())]
    games += [game(100 + team, team, 99, 20, 10, season=year, away_classification="fcs") for team in range(20, 32)]
    season = seasons_of(raw(*games, *(sides | row for row in extra)))[year]
    rating = 20.0 * np.isin(season.team_ids, better)
    known = Strengths(rating, np.full(season.size, 3.0), 5, 14, 0, np.zeros(season.size), 50)
    simulation = Simulation(
        season,
        Situations.of(season, [], DEFAULT_MODEL),
        1,
        [known] * 2,
        NO_POLLS,
        pl.DataFrame() if teams is None else teams,
    )
    return {row["team_id"]: row for row in count_odds(simulation, count=2000).season_odds.to_dicts()}


def finalists(table):
    return {team: round(row["title_game"], 1) for team, row in table.items() if row["title_game"]}


def test_head_to_head_breaks_a_tie_whatever_the_ratings():
    assert finalists(race("12 13 14 15 23 24 52 34 35 45", better=[3])) == {1: 1, 2: 1}


def test_common_opponents_decide_between_two_that_never_met():
    # 2 and 3 are 2-1. Both met only 4, whom 2 beat and 3 did not.
    assert finalists(race("12 15 16 24 25 36 37 43 14 54 76", better=[3])) == {1: 1, 2: 1}


def test_once_a_team_is_placed_the_list_restarts():
    # 1, 2 and 3 are 3-2, and beat each other in a circle. Of their common opponents, only 3 lost to one.
    # With 3 removed, head-to-head places 1; and with 1 placed, it puts 2 above 3.
    assert finalists(race("12 23 31 14 15 24 25 34 53 36 71 72 47 57 67", better=[3])) == {1: 1, 2: 1}


def test_a_ranking_that_we_cannot_know_leaves_the_place_uncertain():
    assert finalists(race("12 13 14 24 34", "American Athletic")) == pytest.approx({1: 1, 2: 0.5, 3: 0.5}, abs=0.11)
    assert not race("12 13 14 24 34", "American Athletic", better=[3])[2]["is_title_game_settled"]


def test_each_division_sends_one_team():
    teams = pl.DataFrame({"team_id": [1, 2, 3, 4], "conference_division": ["East", "East", "West", "West"]})
    assert finalists(race("12 13 14 23 24 34", teams=teams)) == {1: 1, 3: 1}


def test_a_game_outside_the_standings_does_not_count():
    outside = game(50, 2, 1, 30, 3, season=2024) | {"conference_game": False}
    table = race("12 13 14 32 34 24", extra=[outside])
    assert (table[2]["conference_wins"], finalists(table)) == (1, {1: 1, 3: 1})


@pytest.mark.parametrize(
    ("conference", "year", "is_hosted"), [("Mountain West", 2024, True), ("SEC", 2024, False), ("Pac-12", 2026, True)]
)
def test_some_title_games_are_at_the_top_seeds_home(conference, year, is_hosted):
    assert race("12 13 14 23 24 34", conference, year)[1]["conference_title"] == pytest.approx(
        0.64 if is_hosted else 0.5, abs=0.04
    )


def test_from_2026_the_acc_ties_teams_that_are_level_on_wins():
    # 1 is 3-0; 2 is 2-0 and so level on losses; 3 is 2-1 and level with 2 on wins.
    assert finalists(race("14 15 13 24 25 34 35", "ACC", 2025, better=[3])) == {1: 1, 2: 1}
    assert 3 in finalists(race("14 15 13 24 25 34 35 16", "ACC", 2026, better=[1, 3]))


def test_only_one_win_over_the_fcs_counts_toward_a_bowl():
    def easy(number, opponent):
        return game(number, 1, opponent, 40, 3, season=2024, away_classification="fcs") | {"away_conference": None}

    assert race("12 13 14 15 23", extra=[easy(50, 98), easy(51, 97)])[1]["bowl_eligible"] == 0
    assert race("12 13 14 15 16", extra=[easy(50, 98), easy(51, 97)])[1]["bowl_eligible"] == 1
