"""Published figures and awkward cases, on real games."""

import json
import re
import shutil
import subprocess
import sys
from datetime import datetime

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import lrmc
from lrmc.model.odds.simulation import Simulation
from lrmc.model.odds.table import count_odds
from lrmc.model.rating.inputs import game_parts
from lrmc.model.rating.model import DEFAULT_MODEL
from lrmc.model.rating.situations import Situations
from lrmc.sources import read_games
from lrmc.warehouse.frames import read_seasons, read_strengths, stored_seasons
from support import NO_POLLS, ROOT, Cli, assert_same_numbers, cut_off, rows, seasons_of, unplayed, write_source

pytestmark = [pytest.mark.usefixtures("all_simulations"), pytest.mark.xdist_group("real")]

POST_2019 = {
    194: 187.106455, 99: 175.945528, 228: 157.969142, 275: 130.052698, 333: 129.821806, 61: 118.031678,
    2483: 115.817995, 201: 110.981205, 2: 108.585276, 87: 107.732058, 130: 106.242719, 254: 105.915359,
    213: 105.042793, 239: 103.884959, 251: 101.253766, 2294: 100.165017, 57: 96.009519, 235: 93.568406,
    135: 90.033058, 2132: 89.598700, 264: 88.540195, 66: 88.377904, 2026: 86.243448, 2116: 86.078021, 245: 84.039906,
}  # fmt: skip
SEEDS_2024 = [
    *("Oregon", "Georgia", "Boise State", "Arizona State", "Texas", "Penn State"),
    *("Notre Dame", "Ohio State", "Tennessee", "Indiana", "SMU", "Clemson"),
]


def one(connection, sql):
    (row,) = connection.sql(sql).fetchall()
    return row if len(row) > 1 else row[0]


def column(connection, sql):
    return [value for (value,) in connection.sql(sql).fetchall()]


def script(name, *arguments):
    command = [sys.executable, ROOT / "benchmarks" / name, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_2019_as_the_posts_prose_gives_it(real):
    assert one(real, "SELECT count(DISTINCT season) FROM ratings") == 43
    assert one(real, "SELECT count(*) FROM fbs_games WHERE season = 2019") == 774
    fit = one(real, "SELECT slope, intercept, games_fitted FROM logit_params WHERE season = 2019")
    assert fit == pytest.approx((0.0246706, -0.0910439, 2159), abs=5e-8)
    assert one(real, "SELECT round(lrmc_rating, 3) FROM ratings WHERE season = 2019 AND team = 'Ohio State'") == 191.732
    assert one(real, "SELECT common_opponents, round(r, 9) FROM training_games WHERE game_id = 401112476") == (5, 0.4)


def test_the_posts_table_with_the_posts_coefficients(real_data, cli):
    options = "--season", 2019, "--slope", 0.023983237378834784, "--home-edge", 3.9782530029249448
    rated = cli.json("rate", real_data / "cfbd", *options)
    assert {row["team_id"]: round(row["lrmc_rating"], 6) for row in rated if row["lrmc_rank"] <= 25} == POST_2019


@pytest.mark.parametrize("season", [1982, 1985, 2004, 2020, 2024])
def test_rate_gives_the_warehouses_numbers(real_data, real_db, season):
    stored = rows(real_db, f"FROM ratings WHERE season = {season}")
    assert_frame_equal(lrmc.rate(real_data / "cfbd", season), stored, rel_tol=1e-9, abs_tol=1e-9)


def test_a_first_refresh_equals_the_backfill(real_data, real_db, cli):
    cli("refresh", "--season", 2024, "--source", real_data / "cfbd").succeeds()
    assert_same_numbers(cli.db, real_db, "season = 2024")


def test_no_week_holds_a_game_later_than_one_of_the_next(real):
    assert one(real, "SELECT min(week) FROM games WHERE season_type = 'postseason'") > 13
    leaks = """
        SELECT count(*) FROM predictions JOIN games USING (game_id, season)
        JOIN rated_weeks AS rated ON rated.season = games.season AND rated.week = rating_week
        WHERE games_through >= kickoff
    """
    assert one(real, leaks) == 0
    assert one(real, "SELECT wins, losses FROM ratings WHERE season = 2019 AND team = 'LSU'") == (15, 0)


def test_doubled_games_count_once_and_rematches_twice(real):
    assert one(real, "SELECT (SELECT count(*) FROM raw_games) - (SELECT count(*) FROM games)") == 8
    for ids, count in ("63827, 242690050", 1), ("282430099, 400361387", 1), ("401628398, 401673469", 2):
        assert one(real, f"SELECT count(*) FROM games WHERE game_id IN ({ids})") == count


def test_a_game_never_played_does_not_hold_up_its_season(real):
    assert one(real, "SELECT bool_and(is_finished) FROM seasons WHERE NOT is_absent")
    assert column(real, "SELECT game_id FROM games ANTI JOIN predictions USING (game_id)") == [401640992]


def test_ties_are_kept(real):
    assert one(real, "SELECT count(*), max(season) FROM games WHERE home_points = away_points") == (189, 1995)
    assert one(real, "SELECT completed FROM games WHERE game_id = 52608")
    assert one(real, "SELECT ties FROM ratings WHERE season = 1990 AND team = 'Colorado'") == 1


def test_teams_are_ranked_in_their_fbs_seasons_only(real):
    def seasons(team):
        return column(real, f"SELECT season FROM team_history('{team}') WHERE isfinite(rating + lrmc_rating)")

    assert (seasons("Kennesaw State"), seasons("Florida A&M"), seasons("Idaho")[-1]) == ([2024], [2004], 2017)
    assert {2014, 2015, 2016, 2017} & set(seasons("UAB")) == {2014, 2017}


def test_the_groups_of_2020(real):
    sizes = "SELECT count(*) FROM weekly_ratings WHERE season = 2020 AND week = 16 GROUP BY schedule_group ORDER BY 1"
    assert column(real, sizes) == [12, 14, 14, 87]


@pytest.mark.parametrize("season", [2020, 2024])
def test_a_reply_with_all_divisions_rates_the_same_teams_and_games(real_data, real_db, season):
    rated = lrmc.rate(real_data / "snapshots" / f"games_{season}_all_divisions.json")
    columns = "team_id", "wins", "losses"
    stored = rows(real_db, f"FROM ratings WHERE season = {season}")
    assert sorted(rated.select(columns).rows()) == sorted(stored.select(columns).rows())


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("san jose state", "San José State"),
        ("HAWAII", "Hawai'i"),
        ("texas a&m", "Texas A&M"),
        ("Miami", "Miami"),
        ("miami oh", "Miami (OH)"),
        ("Appalachian State", "App State"),
    ],
)
def test_names_are_found_and_survive(real_db, typed, name):
    assert Cli(real_db).json("team", typed)[0]["team"] == name
    assert name in Cli(real_db)("top", "-n", 200, "--format", "csv").out


def test_selection_day(real):
    def top_four(season):
        polls = f"FROM polls WHERE season = {season} AND poll = 'CFP'"
        return column(real, f"SELECT team {polls} AND week = (SELECT max(week) {polls}) ORDER BY poll_rank LIMIT 4")

    assert top_four(2023) == ["Michigan", "Washington", "Texas", "Alabama"]
    assert top_four(2020) == ["Alabama", "Clemson", "Ohio State", "Notre Dame"]


def test_title_games_are_found_without_notes(real, real_data):
    seasons = stored_seasons(real, range(1982, 2025))
    # How many conferences held one, from each of these years on.
    held = {1982: 0, 1992: 1, 1996: 3, 1997: 4, 1999: 3, 2005: 5, 2011: 6, 2013: 7, 2015: 8, 2017: 9, 2018: 10}
    for year in *range(1982, 2020), 2021:
        assert seasons[year].is_title_game.sum() == held[max(first for first in held if first <= year)], year
    for year in 2022, 2023, 2024:
        games = json.loads((real_data / "cfbd" / f"games_{year}.json").read_bytes())
        named = {g["id"] for g in games if g["seasonType"] == "regular" and "Championship" in (g["notes"] or "")}
        assert set(seasons[year].games.filter(seasons[year].is_title_game)["game_id"]) == named


def test_the_line_is_the_median_spread(real):
    assert one(real, "SELECT market_home_margin, providers FROM lines WHERE game_id = 401635525") == (-10.5, 3)


def test_idle_teams_hold_their_rank(real):
    idle = """
        SELECT avg(rank_change) FROM weekly_ratings
        ANTI JOIN (FROM team_games WHERE completed) USING (season, week, team_id) WHERE season >= 2015 AND week <= 14
    """
    assert abs(one(real, idle)) < 1


def test_accuracy_and_calibration(real_db):
    result = Cli(real_db).json("backtest", "2015-2024")
    overall = {row["system"]: row for row in result if row["breakdown"] == "overall"}
    assert {row["games"] for row in overall.values()} == {7517}
    assert overall["line"]["mae"] == pytest.approx(12.37, abs=0.005)
    assert overall["line"]["mae"] < overall["rating"]["mae"] <= 12.87
    assert overall["line"]["total_mae"] < overall["rating"]["total_mae"] <= 13.32
    assert overall["rating"]["brier"] <= 0.180
    tenths = [row for row in result if row["breakdown"] == "calibration" and row["system"] == "rating"]
    assert len(tenths) == 10
    assert all(abs(row["observed"] - row["predicted"]) < 3 * row["standard_error"] for row in tenths)


def test_the_papers_reproduce(real_data):
    printed = script("papers.py", real_data)
    slopes = dict(re.findall(r"binomial (\d+): a = ([\d.]+)", printed))
    assert {year: float(a) for year, a in slopes.items()} == pytest.approx(
        {"2002": 0.02254, "2009": 0.01978, "2016": 0.02375}, abs=0.001
    )
    assert 300 <= int(re.search(r"(\d+) of 505 bowls", printed)[1]) <= 312
    assert "a = 0.0506, b = -0.631" in printed


def test_sports_references_table(real_data):
    rated = lrmc.rate(real_data / "forms" / "sports_reference_2019.csv").sort("lrmc_rank")
    assert rated["team"][:3].to_list() == ["Ohio State", "Louisiana State", "Clemson"]


def test_divisions_that_seldom_meet_are_not_squeezed_together(real_data):
    rated = lrmc.rate(real_data / "forms" / "cfbd_snake_case_2024.json")
    assert rated.height > 600
    assert set(rated["conference"][:5]) <= {"Big Ten", "SEC", "FBS Independents"}


def simulation(connection, week, polls=None, games=None):
    season = stored_seasons(connection, [2024])[2024] if games is None else seasons_of(games)[2024]
    polls = read_seasons(connection, "polls", [2024]) if polls is None else polls
    return Simulation(
        season,
        Situations.of(season, game_parts(season, {}, DEFAULT_MODEL), DEFAULT_MODEL),
        week,
        read_strengths(connection, 2024),
        polls,
        pl.DataFrame(),
    )


def odds_by_team(*arguments, **options):
    return {
        row["team"]: row for row in count_odds(simulation(*arguments, **options), count=4000).season_odds.to_dicts()
    }


def test_all_nine_title_games_follow_from_the_standings(real, real_data):
    games = read_games(real_data / "cfbd" / "games_2024.json")
    listed = games.filter(season_type="regular", week=15)
    teams = odds_by_team(real, 14, games=games.filter(pl.col("week") < 15, season_type="regular"))
    assert {team for team, row in teams.items() if row["title_game"] > 0.95} == {
        *listed["home_team"],
        *listed["away_team"],
    }


def test_the_sun_belt_sends_one_team_from_each_division(real):
    east = "App State, Coastal Carolina, Georgia Southern, Georgia State, James Madison, Marshall, Old Dominion"
    teams = odds_by_team(real, 5)
    assert sum(teams[team]["title_game"] for team in east.split(", ")) == pytest.approx(1)


def test_selection_morning_follows_the_committees_ranking(real):
    teams = odds_by_team(real, 14)
    assert teams["Tennessee"]["playoff"] > 0.9
    assert teams["South Carolina"]["playoff"] < 0.1


def test_the_final_ranking_gives_the_real_seeds(real):
    seeds = {row["likely_seed"]: team for team, row in odds_by_team(real, 15).items()}
    assert [seeds[seed] for seed in range(1, 13)] == SEEDS_2024


@pytest.mark.parametrize("with_polls", [True, False])
def test_2024s_odds_add_up_in_every_week(real, with_polls):
    for week in range(23):
        table = count_odds(simulation(real, week, None if with_polls else NO_POLLS), count=500).season_odds
        totals = table.select("national_title", "playoff", "bye", "conference_title").sum().row(0)
        assert totals == pytest.approx((1, 12, 4, 10))
        if week >= (15 if with_polls else 18):
            assert set(table.filter(pl.col("playoff") > 0.999)["team"]) == set(SEEDS_2024)
            assert set(table.filter(bye=1)["team"]) == set(SEEDS_2024[:4])
    assert table.select("team", "national_title").row(0) == ("Ohio State", 1)


def test_win_intervals_hold_and_the_playoff_odds_are_accurate(real_db):
    printed = script("odds_accuracy.py", real_db)
    shares = [float(share) for share in re.findall(r"([\d.]+)% of", printed)]
    assert len(shares) == 2
    assert min(shares) >= 75
    assert float(re.search(r"2024: ([\d.]+)", printed)[1]) <= 2.95


@pytest.mark.parametrize(
    ("name", "team", "column", "low", "high"),
    [("tie_restart", "Birch", "title_game", 0.99, 1), ("nonconference_flag", "Birch", "conference_title", 0.2, 0.5)],
)
def test_small_races(real_data, cli, name, team, column, low, high):
    cli("backfill", 2024, "--source", real_data / "cases" / f"{name}.csv").succeeds()
    assert low <= next(row for row in cli.json("odds") if row["team"] == team)[column] <= high


def test_a_season_cut_off_in_week_9(real_data, cli, tmp_path):
    games = cut_off(read_games(real_data / "cfbd", lambda _: range(2016, 2025)), 2024, 9)
    cli("refresh", "--season", 2024, "--source", write_source(tmp_path, games)).succeeds()
    odds = {row["team"]: row for row in cli.json("odds")}
    assert 0.8 < odds["Oregon"]["playoff"] < 1
    assert odds["Clemson"]["conference_title"] < 0.6
    assert (odds["Kent State"]["bowl_eligible"], odds["Kent State"]["playoff"]) == (0, 0)
    assert {row["week"] for row in cli.json("predict")} == {10}


def test_the_2026_preseason(real_data, cli, tmp_path):
    games = [read_games(real_data / "cfbd", lambda _: range(2018, 2025))]
    games.append(read_games(real_data / "snapshots" / "games_2026_preseason.json"))
    outcome = cli("refresh", "--season", 2026, "--source", write_source(tmp_path, pl.concat(games)), "--site", "site")
    assert "No game of 2026 has been played" in outcome.succeeds().err
    assert len(cli.json("predict")) == 99
    unset = rows(cli.db, "SELECT dayname(game_date) AS day FROM games WHERE season = 2026 AND game_time IS NULL")
    assert (unset.height, unset["day"].mode().item(), (unset["day"] == "Friday").sum() < 20) == (403, "Saturday", True)
    assert "Fewer than twelve games are listed for Boise State" in cli("odds").err
    odds = pl.DataFrame(cli.json("odds"))
    assert odds.select("national_title", "playoff", "bye", "conference_title").sum().row(0) == pytest.approx(
        (1, 12, 4, 10)
    )
    assert 0.05 < odds["national_title"].max() < 0.3
    assert odds["conference"][0] in ("SEC", "Big Ten", "FBS Independents")


def as_of(real_data, moment):
    """2024 with the later results blanked."""
    games = read_games(real_data / "cfbd", lambda _: range(2020, 2025))
    return unplayed(games, pl.col("kickoff") > moment)


def test_the_cancelled_game_of_2024_holds_no_pick_back(real_data, cli, tmp_path):
    source = write_source(tmp_path, as_of(real_data, datetime(2024, 9, 30)))
    cli("refresh", "--season", 2024, "--source", source, "--site", "site").succeeds()
    assert [row["week"] for row in cli.json("predict")] == [6] * 49
    assert "Week 6 picks" in (tmp_path / "site" / "predictions.html").read_text()
    assert "App State" not in cli("team", "Liberty").out


def test_listed_title_games_stand_though_a_game_was_left_unplayed(real_data, cli, tmp_path):
    games = as_of(real_data, datetime(2024, 12, 2))
    games = unplayed(
        games, (pl.col("season") == 2024) & (pl.col("home_team") == "Akron") & (pl.col("away_team") == "Toledo")
    )
    cli("refresh", "--season", 2024, "--source", write_source(tmp_path, games)).succeeds()
    assert 0.4 < next(row for row in cli.json("odds") if row["team"] == "Iowa State")["conference_title"] < 0.6


@pytest.mark.parametrize(
    ("name", "week", "fixtures"),
    [("played_early", 6, 39), ("postponed_keeps_week", 8, 25), ("makeup_in_title_week", 11, 1)],
)
def test_games_out_of_their_week(real_data, cli, name, week, fixtures):
    cli("backfill", 2024, "--source", real_data / "cases" / f"{name}.csv").succeeds()
    assert cli.json("status")[0]["week"] == week
    assert rows(cli.db, "FROM scorecard WHERE state = 'to_come'").height == fixtures
    contenders = {row["team"] for row in cli.json("odds") if row["conference"] == "Trees" and row["conference_title"]}
    assert fixtures > 1 or contenders == {"Ash", "Birch"}


def test_a_files_own_ids_are_refused_beside_real_ones(real_data, real_db, cli):
    shutil.copy(real_db, cli.db)
    cli("backfill", 2026, "--source", real_data / "cases" / "own_ids_2026.csv").fails("mean other teams")


def test_a_past_weeks_page_names_no_opponent_that_was_not_yet_known(real_db, tmp_path):
    Cli(real_db)("site", "--out", tmp_path).succeeds()

    def ohio_states_row(week):
        return (tmp_path / f"week-{week}.html").read_text().split('data-team="Ohio State"')[1].split("</tr>")[0]

    assert ["Tennessee" in ohio_states_row(week) for week in (14, 15)] == [False, True]


@pytest.mark.parametrize(("folder", "most"), [("division_one", 12.49), ("cfbd", 12.65)])
def test_accuracy_on_seasons_not_tuned_on(real_data, cli, folder, most):
    result = [
        row for row in cli.json("backtest", "2021-2024", "--source", real_data / folder) if row["system"] == "rating"
    ]
    assert 12.18 < result[0]["mae"] <= most
    assert all(abs(row["observed"] - row["predicted"]) < 3 * row["standard_error"] for row in result if row["tenth"])


def test_past_lines_help_margins_and_totals_and_a_bowl_rout_no_longer_decides_2023(real_data, cli, tmp_path):
    (tmp_path / "lines.toml").write_text("lines = true")
    scored = cli.json(
        "backtest", "2021-2024", "--source", real_data / "division_one", "--model", tmp_path / "lines.toml"
    )
    overall = {row["system"]: row for row in scored if row["breakdown"] == "overall"}
    assert overall["line"]["mae"] < overall["model"]["mae"] <= 12.42
    assert overall["model"]["total_mae"] <= overall["rating"]["total_mae"] - 0.1
    final = dict(lrmc.rate(real_data / "division_one", season=2023).select("team", "rating").rows())
    assert abs(final["Georgia"] - final["Michigan"]) < 1
