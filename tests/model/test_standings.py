"""Which games between two members count in their conference's standings."""

import shutil
from datetime import datetime, timedelta

import polars as pl
import pytest

from lrmc.model.games.corrections import correct_games
from lrmc.model.odds.conferences import counts_in_standings
from lrmc.model.odds.world import AsOf
from support import game, raw, rows, seasons_of, set_clock

ROUND_ROBIN = "12 34 13 24 14 23"


def left_out(pairs, mark=True, marks=None, corrections=None):
    """The places in `pairs`, from 0, of the games that do not count. "12" is 1 at home to 2."""
    games = raw(
        *(
            game(place, int(pair[0]), int(pair[1]), 20, 10, season=2024, week=place // 2 + 1)
            | dict.fromkeys(["home_conference", "away_conference"], "Trees")
            | {"conference_game": (marks or {}).get(place, mark), "kickoff": kickoff(place)}
            for place, pair in enumerate(pairs.split())
        ),
        game(99, 1, 99, 20, 10, season=2024, week=13, away_classification="fcs"),
    )
    given = games.filter(pl.col("game_id").is_in(list(corrections or {})))
    given = given.with_columns(conference_game=pl.Series([corrections[id] for id in given["game_id"]], dtype=bool))
    season = seasons_of(correct_games(games, given))[2024]
    counts = counts_in_standings(AsOf(season, season.last_week))
    return sorted(set(season.games.filter(~counts)["game_id"]) - {99})


def kickoff(place):
    return datetime(2024, 8, 30, 19) + timedelta(weeks=place // 2, days=place % 2)


@pytest.mark.parametrize("mark", [True, False, None])
@pytest.mark.parametrize(("counts", "expected"), [(True, []), (False, [2])])
def test_a_correction_changes_only_its_game_whatever_the_source_marks(mark, counts, expected):
    assert left_out(ROUND_ROBIN, mark, corrections={2: counts}) == expected


def test_a_correction_puts_back_a_game_that_the_source_leaves_out():
    assert left_out(ROUND_ROBIN, marks={2: False, 3: False}, corrections={2: True}) == [3]


@pytest.mark.parametrize("mark", [True, False, None])
def test_a_week_of_second_meetings_is_outside_the_standings(mark):
    assert left_out(f"{ROUND_ROBIN} 21 34", mark) == [6, 7]
    assert left_out(f"{ROUND_ROBIN} 21 34", mark, corrections={6: True}) == [7]


@pytest.mark.parametrize("first", [False, None])
def test_the_second_meeting_counts_if_it_alone_is_marked(first):
    assert left_out(f"{ROUND_ROBIN} 21", marks={0: first}) == [0]


@pytest.mark.parametrize("mark", [True, False, None])
def test_the_second_meeting_takes_the_place_of_a_first_that_is_corrected_away(mark):
    assert left_out(f"{ROUND_ROBIN} 21", mark, corrections={0: False}) == [0]
    assert left_out(f"{ROUND_ROBIN} 21", mark, corrections={0: True}) == [6]


@pytest.mark.parametrize("pairs", [f"{ROUND_ROBIN} 21 43 31 42 41 32", f"{ROUND_ROBIN} 21 43 31 42", "12 21"])
def test_a_conference_that_meets_twice_by_design_counts_both(pairs):
    assert left_out(pairs) == []
    assert left_out(pairs, corrections={1: False}) == [1]


def test_the_saved_case_of_games_between_members(real_data, cli, monkeypatch):
    def standing(team):
        row = next(row for row in cli.json("odds") if row["team"] == team)
        return row["conference_wins"], row["conference_losses"], row["title_game"]

    set_clock(monkeypatch, datetime(2026, 11, 29, 15))
    refresh = "refresh", "--source", real_data / "cases" / "member_games"
    cli(*refresh).succeeds()
    assert standing("Birch") == (5, 2, 1)
    cli(*refresh, "--corrections", real_data / "cases" / "member_games_corrections.csv").succeeds()
    assert standing("Birch") == standing("Juniper") == (5, 2, 1)


def test_a_run_applies_the_correction_until_it_is_withdrawn(published, league_source, tmp_path):
    def wins():
        return rows(published.db, "SELECT sum(conference_wins)::INT FROM season_odds WHERE season = 2025").item()

    before, file = wins(), tmp_path / "corrections.csv"
    played = "SELECT min(game_id) FROM games WHERE season = 2025 AND conference_game AND completed"
    game_id = rows(published.db, played).item()
    for line, expected in (f"{game_id},false\n", False), ("", True):
        file.write_text(f"game_id,conference_game\n{line}")
        published("refresh", "--season", 2025, "--source", league_source, "--corrections", file).succeeds()
        stored = rows(published.db, f"FROM games WHERE game_id = {game_id}")
        assert stored.select("conference_game", "is_conference_game_corrected").row(0) == (expected, not expected)
        assert wins() == before - (not expected)


def test_the_real_game_between_members_that_is_not_conference_play(real_data, cli, tmp_path, monkeypatch):
    set_clock(monkeypatch, datetime(2026, 11, 9, 15))
    source, file = tmp_path / "source", tmp_path / "corrections.csv"
    source.mkdir()
    shutil.copyfile(real_data / "snapshots" / "games_2026_week10.json", source / "games_2026.json")
    file.write_text("game_id,conference_game\n401864549,false\n")
    cli("refresh", "--source", source, "--corrections", file).succeeds()
    members = cli.json("odds", "--conference", "Mountain West")
    assert [round(row["expected_conference_wins"] + row["expected_conference_losses"]) for row in members] == [8] * 10
