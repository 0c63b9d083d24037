import pytest

from lrmc.model.constants import FEWEST_SIMULATIONS
from support import ALL_SIMULATIONS, Cli, rows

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
    shares = [row["conference_wins"] / (row["conference_wins"] + row["conference_losses"]) for row in race]
    assert shares == sorted(shares, reverse=True)
    assert [row["place"] for row in race] == [shares.index(share) + 1 for share in shares]
    assert (len(race), sum(row["title_game"] for row in race)) == (16, pytest.approx(2))
    assert "Title game" in read("odds", "--conference", "tidewater").out


def test_an_earlier_weeks_race_goes_by_the_odds_and_has_no_later_places(read):
    race = read.json("odds", "--conference", "tidewater", "--week", 5)
    assert [row["conference_title"] for row in race] == sorted((row["conference_title"] for row in race), reverse=True)
    assert {row["place"] for row in race} == {None}


@pytest.mark.xdist_group("real")
def test_a_race_is_shown_by_division(real_db):
    lines = Cli(real_db)("odds", "--conference", "Sun Belt").succeeds().out.splitlines()
    assert [line.split()[2] for line in lines if line.split()[:2] in (["East", "1"], ["West", "1"])] == [
        "Marshall",
        "Louisiana",
    ]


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
    read("odds", "--if", f"{past['home_team']} beats {past['away_team']}").fails("in a playoff rematch")
    past = read.json("predict", "--season", 2024, "--week", 2)[0]
    read("odds", "--season", 2024, "--if", f"{past['home_team']} beats {past['away_team']}").fails("already played")
    read("odds", "--if", coming["home_team"]).fails("Georgia beats Texas")
    read("odds", "--season", 2024, "--win-out", coming["home_team"]).fails("no regular-season game or title game left")


@pytest.mark.parametrize(
    ("event", "column", "chance"),
    [
        ("{team} wins the {conference}", "conference_title", 1),
        ("{team} wins its conference.", "conference_title", 1),
        ("{team} makes the playoff", "playoff", 1),
        ("{team} misses the playoff", "playoff", 0),
        ("{team} wins the title", "national_title", 1),
        ("{team} wins out", "win_out", 1),
    ],
)
def test_a_supposed_event_is_certain(read, event, column, chance):
    team = next(row for row in read.json("odds") if row["playoff"] < 0.8 and row["conference_title"] > 0.1)
    supposed = read.json("odds", "--if", event.format(**team))
    assert (supposed[0]["team"], supposed[0][column]) == (team["team"], chance)
    assert sum(row["playoff"] for row in supposed) == pytest.approx(12)
    assert supposed[0]["simulations"] >= 200


def test_an_event_that_cannot_happen_is_refused_with_the_reason(read):
    first, second, *_ = read.json("odds", "--conference", "tidewater")
    last = read.json("odds", "--conference", "tidewater", "--season", 2024, "--week", 12)[-1]
    outsider = next(row for row in read.json("odds") if row["conference"] not in ("Tidewater", "Independents"))
    read("odds", "--season", 2024, "--week", 12, "--if", f"{last['team']} wins the Tidewater").fails(
        "can no longer win"
    )
    read("odds", "--if", f"{outsider['team']} wins the Tidewater").fails(f"is in the {outsider['conference']}")
    both = [word for row in (first, second) for word in ("--if", f"{row['team']} wins the Tidewater")]
    read("odds", *both).fails("None of 60,000")


def test_a_race_keeps_its_title_game_under_a_scenario(read):
    leader = read.json("odds", "--conference", "tidewater")[0]["team"]
    shown = read("odds", "--conference", "tidewater", "--win-out", leader).succeeds().out
    assert "Title game" in shown
    assert "wins out (the regular season, and any conference title game)" in shown


def test_a_conferences_games_are_in_the_order_of_their_stakes_for_its_race(read):
    games = [
        game
        for game in read.json("odds", "--conference", "tidewater", "--games")
        if game["conference_stakes"] is not None
    ]
    stakes = [game["conference_stakes"] for game in games]
    assert stakes == sorted(stakes, reverse=True)
    assert stakes[0] > 0.02
    assert games[0]["home_conference_title_if_win"] >= games[0]["home_conference_title_if_loss"]
    assert "Tidewater title chances" in read("odds", "--conference", "tidewater", "--games").out


def test_a_teams_path_adds_up_to_its_odds(read):
    team = next(row for row in read.json("odds") if row["playoff"] < 0.6)
    path = read.json("odds", "--team", team["team"])
    records, seeds, games, others = (
        [row for row in path if row["breakdown"] == name] for name in ("records", "seeds", "games", "other_games")
    )
    assert sum(row["chance"] for row in records) == pytest.approx(1)
    assert sum(row["chance"] * (row["playoff"] or 0) for row in records) == pytest.approx(team["playoff"], abs=0.01)
    assert sum(row["chance"] for row in seeds) == pytest.approx(team["playoff"])
    assert len(games) >= 2
    for game in games + others:
        chance = game["win_probability"]
        if game["playoff_if_loss"] is not None and game["playoff_if_win"] is not None:
            either_way = chance * game["playoff_if_win"] + (1 - chance) * game["playoff_if_loss"]
            assert either_way == pytest.approx(team["playoff"])
    assert others
    assert team["team"] not in {name for game in others for name in (game["root_for"], game["opponent"])}
    assert "Root for" in read("odds", "--team", team["team"]).succeeds().out
    assert "Playoff" in read("team", team["team"]).succeeds().out


def test_no_figure_rests_on_too_few_simulations(odds_db):
    rare = rows(odds_db, f"FROM record_odds WHERE chance * {ALL_SIMULATIONS} < {FEWEST_SIMULATIONS} - 0.5")
    assert rare.height > 50
    assert rare["playoff"].null_count() == rare.height
    assert rows(odds_db, "SELECT min(chance) FROM opponent_odds").item() >= FEWEST_SIMULATIONS / ALL_SIMULATIONS


def test_whatif_takes_names_with_the_score_in_their_order(read):
    game = read.json("predict")[0]
    by_id = read.json("whatif", "--game", game["game_id"], "--score", "3-40")
    assert read.json("whatif", "--game", f"{game['away_team']} at {game['home_team']}", "--score", "40-3") == by_id
    assert read.json("whatif", "--game", game["home_team"], "--score", "3-40") == by_id
