import pytest

from support import Cli, rows

pytestmark = [pytest.mark.usefixtures("all_simulations"), pytest.mark.xdist_group("odds")]


@pytest.fixture
def read(odds_db):
    return Cli(odds_db)


def test_stored_and_simulated_odds_agree_and_know_last_weeks(read):
    stored, again = ({row["team"]: row for row in read.json("odds", "--seed", seed)} for seed in (0, 1))
    assert again != stored
    assert all(again[team]["playoff"] == pytest.approx(row["playoff"], abs=0.03) for team, row in stored.items())
    for row in read.json("odds", "--week", 8):
        assert stored[row["team"]]["playoff"] - row["playoff"] == pytest.approx(stored[row["team"]]["playoff_change"])


def test_only_what_is_settled_reads_0_or_100(read):
    last = read("odds", "-n", 134).succeeds().out.splitlines()[-2]
    assert last.split()[-3:] == ["<1%"] * 3
    outcome = read("odds", "--season", 2024)
    assert "its outcome" in outcome.err
    assert "<1%" not in outcome.out


def test_a_conference_race(read):
    race = read.json("odds", "--conference", "tidewater")
    assert [row["conference_title"] for row in race] == sorted((row["conference_title"] for row in race), reverse=True)
    assert (len(race), sum(row["title_game"] for row in race)) == (16, pytest.approx(2))
    assert "Title game" in read("odds", "--conference", "tidewater").out


def test_the_bracket(read):
    field = read.json("odds", "--bracket")
    assert [row["likely_seed"] for row in field] == list(range(1, 13))
    assert field[4]["first_round"] == f"hosts {field[11]['team']}"
    assert {row["team"] for row in read.json("odds") if row["playoff"] > 0.7} <= {row["team"] for row in field}


def test_the_games_that_matter(read, odds_db):
    games = read.json("odds", "--games")
    assert games == rows(odds_db, "FROM game_odds").to_dicts()
    assert {game["game_id"] for game in games} == {game["game_id"] for game in read.json("predict")}
    assert "if loss" in read("odds", "--games").succeeds().out


def test_scenarios_combine_work_for_long_shots_and_show_the_unchanged_odds(read):
    now, game = read.json("odds"), read.json("odds", "--games")[0]
    worst = now[-1]
    supposed = read.json("odds", "--win-out", worst["team"], "--if", f"{game['away_team']} beats {game['home_team']}")
    teams = {row["team"]: row for row in supposed[:3]}
    assert teams[worst["team"]]["win_out"] == 1
    assert teams[worst["team"]]["expected_wins"] > teams[worst["team"]]["expected_wins_before"] + 1
    alone = {row["team"]: row for row in read.json("odds", "--if", f"{game['home_team']} loses to {game['away_team']}")}
    assert alone[game["away_team"]]["playoff"] == pytest.approx(game["away_playoff_if_win"], abs=0.02)
    assert teams[game["away_team"]]["playoff"] > game["away_playoff"]
    assert teams[game["away_team"]]["playoff_before"] == game["away_playoff"]


def test_an_impossible_scenario_is_explained(read):
    coming, past = read.json("predict")[0], read.json("predict", "--week", 2)[0]
    read("odds", "--win-out", coming["home_team"], "--win-out", coming["away_team"]).fails("cannot both win")
    read("odds", "--if", f"{past['home_team']} beats {past['away_team']}").fails("already played")
    read("odds", "--if", coming["home_team"]).fails("Georgia beats Texas")
    read("odds", "--season", 2024, "--win-out", coming["home_team"]).fails("no regular-season game left")


def test_whatif_takes_names_with_the_score_in_their_order(read):
    game = read.json("predict")[0]
    by_id = read.json("whatif", "--game", game["game_id"], "--score", "3-40")
    assert read.json("whatif", "--game", f"{game['away_team']} at {game['home_team']}", "--score", "40-3") == by_id
    assert read.json("whatif", "--game", game["home_team"], "--score", "3-40") == by_id
