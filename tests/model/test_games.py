from datetime import datetime, timedelta

import polars as pl
import pytest

import lrmc
from lrmc.clock import utc_now
from lrmc.model.games.cleaning import clean_games
from lrmc.model.lrmc.training import training_games
from support import changed, game, raw, seasons_of


def kept(*games):
    return clean_games(raw(*games), utc_now()).games


def rate(*games):
    return {row["team_id"]: row for row in lrmc.rate(raw(*games), slope=0.024, home_edge=4).to_dicts()}


def test_the_postseason_continues_the_weeks_from_tuesday_in_eastern_time():
    def bowl(game_id, kickoff):
        return game(game_id, 1, game_id + 1, 9, 3, season_type="postseason", kickoff=kickoff)

    games = kept(
        game(1, 1, 2, 7, 3, week=15),
        bowl(2, datetime(2019, 12, 20, 19)),
        game(3, 3, 4, 7, 3, week=17, kickoff=datetime(2019, 12, 21, 19)),
        bowl(4, datetime(2019, 12, 24, 4, 59)),
        bowl(5, datetime(2019, 12, 24, 12)),
        bowl(6, datetime(2020, 1, 13)),
    )
    assert games["week"].to_list() == [15, 16, 16, 16, 17, 19]


def test_weeks_come_from_dates_when_there_are_none():
    games = raw(game(1, 1, 2, 7, 3), game(2, 1, 3, 7, 3, week=3)).drop("week")
    assert lrmc.rate(games, slope=0.02, home_edge=0)["week"][0] == 3


def test_two_games_in_one_week_both_count():
    assert rate(game(1, 1, 2, 7, 3), game(2, 1, 3, 7, 3))[1]["wins"] == 2


def test_one_game_under_two_ids_counts_once_and_a_rematch_twice():
    first = game(1, 1, 2, 21, 15)
    copy = game(2, 2, 1, 15, 21, kickoff=first["kickoff"] + timedelta(hours=19))
    cleaned = clean_games(raw(first, copy, game(3, 1, 2, 21, 15, week=2)), utc_now())
    assert cleaned.games["game_id"].to_list() == [2, 3]
    assert cleaned.remarks() == ["Game 1 (Team 2 at Team 1, 2019-08-31) is listed twice, and counts once."]


def test_many_repeats_are_one_remark():
    games = [game(week, 1, 1 + week, 21, 15, week=week) for week in (1, 2, 3)]
    copies = [row | {"game_id": row["game_id"] + 10} for row in games]
    assert clean_games(raw(*games, *copies), utc_now()).remarks() == [
        "Game 3 (Team 4 at Team 1, 2019-09-14) and 2 more are listed twice, and each counts once."
    ]


def test_a_tie_is_half_a_win_and_shows_in_the_record():
    games = [game(1, 1, 2, 10, 3), game(2, 1, 3, 0, 0), game(3, 1, 4, 9, 3), game(4, 2, 3, 3, 9), game(5, 2, 4, 9, 3)]
    games = [row | {"season": 1983} for row in games]
    row = training_games(seasons_of(raw(*games))[1983]).filter(game_id=1).row(0, named=True)
    assert (row["common_opponents"], row["home_win_share"], row["away_win_share"], row["weight"]) == (2, 0.75, 0.5, 4)
    assert row["r"] == 0.625
    assert rate(*games)[1]["ties"] == 1


def test_a_scoreless_game_after_1995_is_left_out_and_reported(caplog):
    assert rate(game(1, 1, 2, 21, 14), game(77, 1, 3, 0, 0))[1]["ties"] == 0
    assert "Game 77 (Team 3 at Team 1, 2019-08-31) ended 0-0" in caplog.text


def test_a_scoreless_game_is_a_draw_in_a_low_scoring_sport():
    assert rate(game(1, 1, 2, 2, 1), game(2, 1, 3, 0, 0))[1]["ties"] == 1


@pytest.mark.parametrize("classification", ["fcs", "ii/iii", "naia", None])
def test_other_classifications_load_and_are_not_rated(classification):
    rated = rate(game(1, 1, 2, 7, 3), game(2, 1, 9, 3, 7, away_classification=classification))
    assert rated.keys() == {1, 2}
    assert rated[1]["losses"] == 1


@pytest.mark.parametrize("kind", ["spring_regular", "spring_postseason", "allstar", "preseason", "offseason"])
def test_exhibitions_are_left_out(kind):
    assert kept(game(1, 1, 2, 7, 3), game(2, 1, 3, 7, 3, season_type=kind))["game_id"].to_list() == [1]


def test_an_unfinished_games_score_does_not_count():
    rated = rate(game(1, 1, 2, 7, 3), game(2, 1, 3, 14, 7, completed=False))
    assert (rated[1]["wins"], rated[3]["lrmc_rating"]) == (1, None)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (game(55, 1, 3, None, 7, completed=True), "no score"),
        (game(55, 1, 3, -7, 7), "negative"),
        (game(55, 1, 1, 14, 7), "playing itself"),
    ],
)
def test_a_faulty_game_is_named(row, cause):
    with pytest.raises(lrmc.LrmcError, match=f"Game 55 .*{cause}"):
        rate(game(1, 1, 2, 7, 3), row)


def test_one_id_under_two_names_is_one_team():
    rated = rate(game(1, 41, 2, 7, 3, home_team="Connecticut"), game(2, 3, 41, 3, 7, week=2, away_team="UConn"))
    assert (rated[41]["team"], rated[41]["wins"], len(rated)) == ("UConn", 2, 3)


def test_equal_ratings_share_a_rank():
    rated = rate(game(1, 1, 2, 28, 3), game(2, 3, 4, 28, 3))
    assert [(rated[team]["rank"], rated[team]["lrmc_rank"]) for team in (1, 3, 2, 4)] == [
        (1, 1),
        (1, 1),
        (3, 3),
        (3, 3),
    ]


def test_the_home_edge_applies_to_a_postseason_game_on_campus():
    def winner(neutral):
        return rate(game(1, 1, 2, 10, 7, season_type="postseason", neutral_site=neutral))[1]["lrmc_rank"]

    assert (winner(neutral=True), winner(neutral=False)) == (1, 2)


def test_a_season_past_a_limit_is_refused():
    with pytest.raises(lrmc.LrmcError, match="251 games for one team; the limit is 250"):
        rate(*(game(number, 1, number + 1, 7, 3) for number in range(1, 252)))


def test_a_row_without_a_division_takes_the_teams_name_and_division_from_its_others():
    games = raw(game(1, 1, 2, 21, 7), game(2, 1, 3, 14, 10, week=2))
    games = changed(games, pl.col("game_id") == 2, home_team="Team 1 Tigers", home_classification=None)
    cleaned = clean_games(games, utc_now()).games
    assert cleaned.select("home_team", "home_division", "home_is_fbs").rows() == [("Team 1", "fbs", True)] * 2
    assert games["home_classification"].to_list() == ["fbs", None]
