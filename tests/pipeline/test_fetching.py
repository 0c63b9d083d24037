"""What is asked for and what is kept, fault by fault."""

import json
import shutil
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import loopback
from feeds import feeds_of
from lrmc.ingest.plan import Request
from lrmc.sources.feeds.optional import FEEDS
from lrmc_assets.runtime.running import open_warehouse
from small_world import ID, SWAP, TABLES, World, WorldSource
from support import Cli, assert_same_numbers, changed, cut_off, fetch, league, load, materialize, rows, set_clock

SUNDAY = datetime(2012, 9, 9, 14)


@pytest.fixture
def world(tmp_path, monkeypatch):
    """`world.refresh(days)` lets time pass, loads the running season from the API, and gives the calls made."""
    world = World(SUNDAY)

    def refresh(days=0, fault=None, season=None):
        world.now, world.fault, source = world.now + timedelta(days=days), fault, WorldSource(world, "cfbd")
        set_clock(monkeypatch, world.now)
        load(warehouse, source, Request([season or world.now.year - (world.now.month < 8)], reload=True))
        return source.calls

    with open_warehouse(tmp_path / "lrmc.duckdb") as warehouse:
        world.refresh, world.rows = refresh, lambda sql: pl.DataFrame(warehouse.connection.sql(sql))
        yield world


def test_history_gets_its_second_look_from_spare_calls_and_is_then_left_alone(world):
    world.refresh(fault=("raw_games", 2010, "short", 3))
    assert world.rows("FROM raw_games WHERE season = 2010").height < 29
    weekly = [world.refresh(days=7) for _ in range(8)]
    assert max(map(len, weekly)) == 10
    assert world.rows("FROM raw_games WHERE season = 2010").height == 29
    assert {season for _, season, *_ in weekly[-1]} == {2012}


def test_a_week_with_no_box_scores_is_no_alarm_and_is_not_asked_for_for_ever(world, monkeypatch):
    true_reply = world.true_reply
    week_2 = world.games.filter(week=2)["game_id"].implode()

    def without_week_2(table, *more):
        return true_reply(table, *more).filter(~ID.is_in(week_2) if table == "box_scores" else True)

    monkeypatch.setattr(world, "true_reply", without_week_2)
    for days in 0, 30, 320, *[1] * 8:
        calls = world.refresh(days)
        assert world.rows("FROM fetches WHERE problem IS NOT NULL").is_empty()
    assert {season for _, season, *_ in calls} == {2013}


def test_a_season_with_no_box_scores_is_an_alarm_that_costs_only_spare_calls_until_it_is_mended(world, monkeypatch):
    true_reply = world.true_reply
    with monkeypatch.context() as patch:
        patch.setattr(world, "true_reply", lambda table, *more: true_reply(table, *more).filter(table != "box_scores"))
        for days, is_alarm in (30, False), (1, True), (1, True):
            calls = world.refresh(days)
            assert world.rows("FROM fetches")["is_alarm"].any() == is_alarm
        assert len(calls) <= 10
    for _ in range(4):
        world.refresh(1)
    assert world.rows("FROM box_scores").height == 2 * 28
    assert world.rows("FROM fetches WHERE problem IS NOT NULL").is_empty()


def test_a_game_that_has_not_kicked_off_has_no_result(world):
    world.refresh(fault=("raw_games", 2012, "falsely final", 0))
    assert world.rows("FROM raw_games WHERE season = 2012 AND completed").height == 14


def test_a_failed_feed_of_an_earlier_season_is_asked_for_by_the_next_refresh(world):
    world.refresh(fault=("lines", 2011, "refused", 0), season=2011)
    assert ("lines", 2011) in world.refresh()
    assert world.rows("FROM lines WHERE season = 2011").height == 29


def test_a_line_never_goes_to_the_other_team(world):
    world.refresh()
    world.games = changed(world.games, ID == 201200, **SWAP)
    world.refresh(fault=("lines", 2012, "short", 0))
    assert world.rows("FROM lines WHERE game_id = 201200").is_empty()


def test_the_holes_that_format_2_could_have_are_mended_and_nothing_held_is_fetched_again(tmp_path, monkeypatch):
    """Release 2.0 wrote the sample. It got no games of 2009, was left from week 2 of 2011 until the next August
    and then until week 4, and once got three games doubled."""
    shutil.unpack_archive(Path(__file__).with_name("format_2_with_holes.tar.xz"), tmp_path)
    world = World(datetime(2012, 10, 7, 14))
    set_clock(monkeypatch, world.now)
    source = WorldSource(world, "cfbd")
    with open_warehouse(tmp_path / "lrmc.duckdb") as old, open_warehouse(tmp_path / "fresh.duckdb") as fresh:
        assert [old.read(table, range(2009, 2013)).height for table in ("raw_games", "box_scores")] == [90, 56]
        load(old, source, Request([2012], reload=True))
        assert not {("raw_games", 2010), ("raw_games", 2011), ("recruiting", 2010)} & set(source.calls)
        load(fresh, source, Request([2011, 2012]))
        for table in TABLES:
            assert_frame_equal(
                *(pl.DataFrame(each.connection.sql(f"FROM {table} ORDER BY ALL")) for each in (old, fresh))
            )


@pytest.mark.slow
def test_empty_replies_for_the_window_are_an_alarm_if_they_last_and_are_asked_for_again(
    cli, server, league_db, monkeypatch
):
    set_clock(monkeypatch, datetime(2025, 10, 26, 14))
    whole, server.games = server.games, league(2025, 2025)
    server.feeds = feeds_of(whole)
    assert "no games of 2022" in cli("refresh", "--season", 2025).succeeds().err
    assert "no games of 2024" in cli("status", "--check").succeeds().out
    cli("refresh", "--season", 2025).succeeds()
    cli("status", "--check").fails("no games of 2022", "no games of 2024")
    server.games = whole
    cli("refresh", "--season", 2025).succeeds()
    assert "games" not in cli("status").succeeds().err
    assert_frame_equal(*(rows(db, "FROM logit_params WHERE season = 2025") for db in (cli.db, league_db)))


@pytest.mark.integration
def test_status_names_each_kept_game_and_an_unchanged_file_has_nothing_to_say(cli, tmp_path):
    file, games = tmp_path / "games.csv", league(2024, 2024)
    plain = games.select("season", "home_team", "away_team", "home_points", "away_points")
    plain.write_csv(file)
    cli("refresh", "--season", 2024, "--source", file).succeeds()
    assert "Kept" not in cli("refresh", "--season", 2024).succeeds().err
    plain[1:].write_csv(file)
    named = f"({games['away_team'][0]} at {games['home_team'][0]}, 2024) is not listed"
    assert named in cli("refresh", "--season", 2024).succeeds().err
    assert named in cli("status", "--check").succeeds().out


@pytest.mark.integration
def test_the_keyless_files_habits_before_and_in_a_season_are_no_warning(cli, server, monkeypatch):
    set_clock(monkeypatch, datetime(2025, 8, 21, 14))
    server.games = cut_off(server.games, 2025, 0)
    server.feeds = feeds_of(server.games)
    said = cli("refresh", "--source", "sportsdataverse").succeeds().err
    assert "Warning" not in said
    assert rows(cli.db, "SELECT count(color) FROM teams WHERE season = 2025").item() == 134


@pytest.mark.integration
def test_a_feed_of_a_season_that_is_only_history_is_fetched_or_explained(cli, server):
    server.feeds = feeds_of(server.games)
    fetch(cli.db, 2025)
    assert materialize(cli.db, None, "2024", only=["coaches"]).success
    failure = materialize(cli.db, None, "2022", only=["coaches"]).get_step_failure_events()[0]
    assert "Run the job rate_seasons" in failure.step_failure_data.user_failure_data.description


@pytest.mark.slow
def test_the_saved_cases_of_lines(cli, real_data, tmp_path, monkeypatch):
    set_clock(monkeypatch, datetime(2026, 11, 18, 15))
    folder = tmp_path / "source"
    for case in "swapped_sides_1", "swapped_sides_2":
        shutil.copytree(real_data / "cases" / case, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        cli("refresh", "--source", folder).succeeds()
    assert rows(cli.db, "FROM lines")["game_id"].to_list() == [66, 67, 68, 93, 94, 95, 96]
    other = Cli(tmp_path / "other.duckdb")
    assert "game_id 96" in other("refresh", "--source", real_data / "cases" / "nan_line").succeeds().err
    assert rows(other.db, "FROM lines").height == 7


class SavedSeasons(loopback.Loopback):
    """The API, from a folder of its replies, as it stood at `now`."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.now, self.saved = folder, None, cache(self._read)

    def _read(self, name, year):
        file = self.folder / f"{name}_{year}.json"
        return json.loads(file.read_bytes()) if file.exists() else []

    def true_reply(self, request):
        names = {"/games": "games"} | {feed.route: feed.saved_as for feed in FEEDS}
        year, name = request.query["year"], names[request.path]
        games, items = self.saved("games", year), self.saved(name, year)
        played = {game["id"]: game for game in games if game["startDate"] < f"{self.now - timedelta(hours=4):%FT%T}"}
        if name == "games":
            unplayed = {"completed": False, "homePoints": None, "awayPoints": None}
            items = [game if game["id"] in played else game | unplayed for game in games]
        elif name == "box_scores":
            week = request.query["seasonType"], int(request.query["week"])
            wanted = {number for number, game in played.items() if (game["seasonType"], game["week"]) == week}
            items = [each for each in items if each["id"] in wanted]
        elif name == "lines":
            items = [each for each in items if each["id"] in played]
        elif name == "rankings" and len(played) < len(games):
            reached = max((game["week"] for game in played.values()), default=0)
            items = [each for each in items if each["seasonType"] == "regular" and each["week"] <= reached + 1]
        return loopback.json_reply(items)


@pytest.mark.slow(minutes=1)
@pytest.mark.parametrize(
    "days",
    [
        ["2024-08-20", "2024-10-20", "2024-11-20"],
        ["2024-11-20", "2025-08-10"],
        [f"{datetime(2024, 10, 20) + timedelta(weeks=week):%F}" for week in range(17)],
    ],
    ids=["from August", "left in November", "weekly"],
)
def test_real_seasons_refreshed_at_any_pace_equal_a_fresh_warehouse(real_data, cli, tmp_path, monkeypatch, days):
    with SavedSeasons(real_data / "division_one") as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        calls = []
        for day in days:
            server.now = datetime.fromisoformat(f"{day}T15:00")
            set_clock(monkeypatch, server.now)
            server.requests.clear()
            cli("refresh").succeeds()
            calls.append(len(server.requests))
        cli("status", "--check").succeeds()
        fresh = Cli(tmp_path / "fresh.duckdb")
        fresh("refresh", "--season", 2024).succeeds()
    assert len(days) < 4 or max(calls[1:]) <= 10, calls
    assert_same_numbers(cli.db, fresh.db)
    for table in TABLES:
        assert_frame_equal(*(rows(db, f"FROM {table} ORDER BY ALL") for db in (cli.db, fresh.db)))
