"""The readers on real files, which are not part of the project."""

import polars as pl
import pytest

from lrmc.sources import open_source, read_games
from lrmc.sources.feeds.optional import LINES, POLLS

SAVED_BEFORE_A_CORRECTION = {401012767, 401551789}


@pytest.fixture(scope="module")
def api_games(real_data):
    return read_games(real_data / "cfbd")


@pytest.mark.parametrize(
    ("path", "rows", "finished", "first_season", "last_season"),
    [
        ("cfbd", 32_130, 32_129, 1982, 2024),
        ("basketball", 70_694, 70_694, 2008, 2020),
        ("forms/cfbd_pandas_2018.csv", 884, 884, 2018, 2018),
        ("forms/cfbd_snake_case_2024.json", 3_799, 3_799, 2024, 2024),
        ("forms/cfbd_website_2023.csv", 910, 909, 2023, 2023),
        ("forms/massey_2024.txt", 1_664, 1_663, 2024, 2024),
        ("forms/sports_reference_2019.csv", 888, 888, 2019, 2019),
        ("forms/sports_reference_2020.xlsx", 568, 568, 2020, 2020),
        ("snapshots/games_2020_all_divisions.json", 1_125, 1_125, 2020, 2020),
        ("snapshots/games_2024_all_divisions.json", 3_801, 3_799, 2024, 2024),
        ("snapshots/games_2026_preseason.json", 888, 0, 2026, 2026),
    ],
)
def test_every_form_reads(real_data, path, rows, finished, first_season, last_season):
    games = read_games(real_data / path)
    assert (games["game_id"].n_unique(), games.height, games["completed"].sum()) == (rows, rows, finished)
    assert (games["season"].min(), games["season"].max()) == (first_season, last_season)
    assert not games["kickoff"].has_nulls()


@pytest.mark.parametrize("name", ["cfbd_pandas_2018.csv", "cfbd_snake_case_2024.json", "cfbd_website_2023.csv"])
def test_exports_agree_with_the_api(real_data, api_games, name):
    shared = read_games(real_data / "forms" / name).join(api_games, on="game_id")
    fields = ("home_points", "away_points")
    differing = shared.filter(pl.any_horizontal(pl.col(f).ne_missing(pl.col(f"{f}_right")) for f in fields))
    assert shared.height > 850
    assert set(differing["game_id"]) <= SAVED_BEFORE_A_CORRECTION


@pytest.mark.parametrize("name", ["sports_reference_2019.csv", "sports_reference_2020.xlsx", "massey_2024.txt"])
def test_home_and_away_agree_with_the_api(real_data, api_games, name):
    games = read_games(real_data / "forms" / name).filter(~pl.col("neutral_site"))
    campus = api_games.filter(~pl.col("neutral_site"))
    same_way = games.join(campus, on=["season", "home_team", "away_team", "home_points", "away_points"])
    other_way = games.join(
        campus,
        left_on=["season", "home_team", "away_team", "home_points", "away_points"],
        right_on=["season", "away_team", "home_team", "away_points", "home_points"],
    )
    assert same_way.height > 250
    assert other_way.height < same_way.height / 100


def test_bowls_are_neutral_in_a_table_that_marks_none(real_data, api_games):
    games = read_games(real_data / "forms" / "sports_reference_2020.xlsx")
    assert games["neutral_site"].sum() == api_games.filter(season=2020, season_type="postseason").height == 26


def test_seasons_from_dates_match_the_apis(api_games):
    assert read_games(api_games.drop("season"))["season"].equals(api_games["season"])


def test_awkward_rows_arrive_as_given(real_data, api_games):
    assert {"San José State", "Hawai'i", "Texas A&M", "Miami (OH)"} <= set(api_games["home_team"])
    assert {63827, 242690050} <= set(api_games["game_id"])
    assert api_games.filter(~pl.col("completed"))["game_id"].to_list() == [401640992]
    spring = read_games(real_data / "snapshots/games_2020_all_divisions.json")
    assert {"spring_regular", "spring_postseason"} <= set(spring["season_type"])


def test_lines_and_polls(real_data):
    source = open_source(str(real_data / "cfbd"), api_key=None)
    assert source.feed(LINES, 2024).filter(game_id=401635525)["market_home_margin"].item() == -10.5
    committee = source.feed(POLLS, 2023).filter(poll="CFP", season_type="regular")
    final = committee.filter(pl.col("source_week") == pl.col("source_week").max()).sort("poll_rank")
    assert final["team"][:4].to_list() == ["Michigan", "Washington", "Texas", "Alabama"]
    assert set(source.feed(POLLS, 2023)["poll"]) == {"AP", "Coaches", "CFP"}
