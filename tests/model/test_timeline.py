"""Each game's state, week and date, and where the season stands."""

from datetime import date, datetime, time, timedelta

import polars as pl
import pytest

import lrmc
from lrmc.model.games.cleaning import clean_games
from lrmc.sources import read_games
from support import changed, cut_off, game, league, raw, unplayed

ID = pl.col("game_id")
SUNDAY = datetime(2024, 9, 29, 14)  # after week 5
LONG_AFTER = datetime(2027, 1, 1)


def week_5():
    return cut_off(league(2024, 2024), 2024, 5)


def rate(games):
    return lrmc.rate(games, slope=0.024, home_edge=4)


def first_of(games, week):
    return games.filter(season_type="regular", week=week)["game_id"][0]


def cleaned(games, fetched_at=LONG_AFTER):
    return clean_games(games, fetched_at).games


def next_weeks(games):
    return games.filter("is_next").group_by("week").len().sort("week").rows()


@pytest.mark.parametrize("fetched_at", [SUNDAY, LONG_AFTER])
def test_a_game_left_unplayed_holds_nothing_up(fetched_at):
    lost = first_of(week_5(), 5)
    games = cleaned(unplayed(week_5(), lost == ID), fetched_at)
    assert games.filter(game_id=lost)["state"].item() == "not_played"
    assert next_weeks(games) == next_weeks(cleaned(week_5())) == [(6, week_5().filter(week=6).height)]


@pytest.mark.parametrize("fetched_at", [SUNDAY, LONG_AFTER])
def test_mondays_game_is_still_to_come_on_sunday(fetched_at):
    late = first_of(week_5(), 5)
    games = cleaned(
        changed(unplayed(week_5(), late == ID), late == ID, kickoff=SUNDAY + timedelta(hours=33)), fetched_at
    )
    assert (games["season_week"][0], next_weeks(games)[0]) == (5, (5, 1))


def test_a_source_that_runs_late_cancels_nothing():
    late = week_5().filter(week=5)["game_id"].head(25).to_list()
    games = cleaned(unplayed(week_5(), ID.is_in(late)), SUNDAY)
    assert set(games.filter(ID.is_in(late))["state"]) == {"to_come"}


@pytest.mark.parametrize(("points", "state"), [((1, 0), "forfeit"), ((30, 3), "final")])
def test_a_result_far_ahead_counts_in_the_record_and_skips_nothing(points, state):
    early = week_5().filter(week=13).row(0, named=True)
    games = changed(week_5(), early["game_id"] == ID, completed=True, home_points=points[0], away_points=points[1])
    assert cleaned(games).filter(game_id=early["game_id"])["state"].item() == state
    assert cleaned(games).filter(state="to_come").height == cleaned(week_5()).filter(state="to_come").height - 1
    before, after = (rate(each).filter(team_id=early["home_team_id"]).row(0, named=True) for each in (week_5(), games))
    assert (after["week"], after["wins"], after["rating"]) == (5, before["wins"] + 1, before["rating"])


def test_a_lone_result_in_a_week_of_its_own_skips_nothing():
    games = changed(week_5(), week_5()["game_id"][-1] == ID, completed=True, home_points=30, away_points=3)
    assert cleaned(games)["season_week"][0] == 5


def test_tuesdays_games_do_not_move_the_season_on():
    tuesday = ID.is_in(week_5().filter(week=6)["game_id"].head(2).to_list())
    games = changed(week_5(), tuesday, completed=True, home_points=30, away_points=3, kickoff=datetime(2024, 10, 1, 23))
    columns = "week", "team_id", "rating", "rank_change"
    assert rate(games).select(columns).equals(rate(week_5()).select(columns))
    assert next_weeks(cleaned(games)) == [(6, games.filter(week=6).height - 2)]


@pytest.mark.parametrize(
    ("listed", "kickoff", "week"), [(3, datetime(2024, 11, 13, 23), 12), (10, datetime(2024, 10, 2, 23), 6)]
)
def test_a_game_belongs_to_the_week_of_its_date(listed, kickoff, week):
    moved = first_of(week_5(), listed)
    games = cleaned(changed(unplayed(week_5(), moved == ID), moved == ID, kickoff=kickoff))
    assert games.filter(game_id=moved).select("week", "state").row(0) == (week, "to_come")


def test_week_zero_is_in_week_1():
    assert cleaned(changed(week_5(), ID == 202400000, kickoff=datetime(2024, 8, 24, 19)))["week"].min() == 1


def test_a_make_up_in_the_title_week_is_not_a_title_game():
    games = league(2024, 2024).filter(pl.col("week") < 14, season_type="regular")
    moved = games.filter("conference_game", week=8)["game_id"][0]
    assert not cleaned(changed(games, moved == ID, kickoff=datetime(2024, 11, 30, 19)))["is_title_game"].any()


def test_after_selection_day_every_listed_game_is_next():
    games = cleaned(cut_off(league(2024, 2024), 2024, 14))
    assert games["season_stage"][0] == "postseason"
    assert games["is_next"].equals(~games["completed"], check_names=False)


def test_a_season_is_not_over_between_rounds():
    whole = league(2024, 2024)
    assert [cleaned(games)["season_stage"][0] for games in (whole[:-1], whole)] == ["postseason", "over"]


@pytest.mark.parametrize(
    ("changes", "state"),
    [
        ({"cancelled": True, "is_postponed": True}, "final"),
        ({"is_forfeit": True}, "forfeit"),
        ({"cancelled": True, "completed": False}, "not_played"),
        ({"home_points": 0, "away_points": 0, "kickoff": datetime(2030, 1, 1)}, "to_come"),
    ],
)
def test_what_the_source_says_of_one_game(changes, state):
    games = raw(game(1, 1, 2, 28, 14), game(2, 3, 4, 28, 14, week=2) | changes)
    assert cleaned(games)["state"][1] == state


def test_games_in_progress_and_forfeits_in_a_status_column():
    statuses = ["Final", "Final/2OT", "Postponed", "Forfeit", "Q1", "2nd Quarter", "Half", "12:03 4th", "67'", "HT"]
    teams = range(len(statuses))
    games = pl.DataFrame(
        {
            "home": [f"H{n}" for n in teams],
            "away": [f"A{n}" for n in teams],
            "home_score": 21,
            "away_score": 7,
            "status": statuses,
        }
    )
    rated = lrmc.rate(games, slope=0.02, home_edge=0)
    assert sorted(rated.filter(wins=1)["team"]) == ["H0", "H1", "H2", "H3"]
    assert sorted(rated.filter(pl.col("rating") > 1)["team"]) == ["H0", "H1", "H2"]


@pytest.mark.parametrize(
    "opponent", [{"away_team": "TBD", "away_team_id": 99}, {"away_team": "Somebody", "away_team_id": -1}]
)
def test_a_placeholder_is_no_game_no_team_and_no_name(opponent):
    bowl = game(
        9, 1, 2, None, None, season_type="postseason", home_team="Team 1 Ducks", home_classification=None, **opponent
    )
    rated = lrmc.rate(raw(game(1, 1, 2, 28, 14), bowl), slope=0.02, home_edge=0)
    assert rated["team"].to_list() == ["Team 1", "Team 2"]


@pytest.mark.parametrize(
    ("kickoff", "is_time_tbd", "expected"),
    [
        (datetime(2026, 9, 26, 4), True, (date(2026, 9, 26), None)),
        (datetime(2026, 11, 14, 5), True, (date(2026, 11, 14), None)),
        (datetime(2026, 11, 14, 4), True, (date(2026, 11, 14), None)),
        (datetime(2026, 9, 27, 3, 59), False, (date(2026, 9, 26), time(23, 59))),
        (datetime(2026, 11, 15, 0), False, (date(2026, 11, 14), time(19))),
    ],
)
def test_dates_are_eastern_and_an_unset_kickoff_has_no_hour(kickoff, is_time_tbd, expected):
    games = raw(
        game(1, 1, 2, 7, 3, season=2026),
        game(2, 1, 3, 7, 3, season=2026),
        game(3, 3, 4, None, None, season=2026, kickoff=kickoff, is_time_tbd=is_time_tbd),
    )
    assert cleaned(games).filter(game_id=3).select("game_date", "game_time").row(0) == expected


def test_the_order_of_rows_never_chooses_a_title_game(real_data):
    """In 2020 the Big Ten played several games in title week, and nothing tells two of them apart."""
    games = read_games(real_data / "cfbd" / "games_2020.json").filter(~pl.col("neutral_site"))
    forwards, backwards = (clean_games(rows, LONG_AFTER).games for rows in (games, games.reverse()))
    assert forwards["is_title_game"].any()
    assert forwards["is_title_game"].equals(backwards["is_title_game"])
