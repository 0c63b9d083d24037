"""Refreshes and backfills, over HTTP from the stand-in."""

import shutil
from datetime import datetime

import polars as pl
import pytest

import loopback
import lrmc
from feeds import feeds_of, polls_of
from support import (
    Cli,
    assert_same_numbers,
    changed,
    cut_off,
    fetch,
    in_stress,
    league,
    rows,
    set_clock,
    write_source,
)

pytestmark = pytest.mark.integration

FIRST_GAME = pl.col("game_id") == 202400000


def test_the_keyless_files_are_the_default_without_a_key_and_rate_the_same(cli, server, league_db, monkeypatch):
    monkeypatch.delenv("CFBD_API_KEY")
    cli("refresh", "--season", 2025).succeeds()
    assert cli.json("status")[0]["source"] == "sportsdataverse"
    assert_same_numbers(cli.db, league_db, "season = 2025")


def test_a_finished_season_is_fetched_again_only_for_a_reload(cli, server):
    server.polls, server.feeds = polls_of(server.games), feeds_of(server.games)
    server.lines = pl.DataFrame({"game_id": [202300000], "season": 2023, "provider": "A", "spread": -3.0})
    fetch(cli.db, 2023)
    server.requests.clear()
    cli("backfill", 2023).succeeds()
    assert server.requests == []
    cli("backfill", 2023, "--reload").succeeds()
    assert server.seasons_asked() == [2023]


def test_published_odds_keep_each_week_as_it_was_and_grow_only_with_a_change(cli, server):
    whole, server.games = server.games, cut_off(server.games, 2025, 8)
    cli("refresh", "--season", 2025).succeeds()
    then = rows(cli.db, "FROM season_odds ORDER BY team_id")
    cli("refresh", "--season", 2025).succeeds()
    server.games = changed(whole, (pl.col("season") == 2025) & (pl.col("week") == 2), home_points=50, away_points=0)
    cli("refresh", "--season", 2025).succeeds()

    assert rows(cli.db, "SELECT DISTINCT publication, week FROM published_odds ORDER BY 1").rows() == [(1, 8), (2, 9)]
    assert rows(cli.db, "FROM published_odds WHERE week = 8 ORDER BY team_id").select(then.columns).equals(then)
    assert {row["team"]: row["playoff"] for row in cli.json("odds", "--week", 8)} == dict(
        then["team", "playoff"].rows()
    )
    assert "as published on" in cli("odds", "--week", 8).err


def test_a_changed_season_recomputes_the_later_ones_and_keeps_what_was_published(published, server, tmp_path):
    before = rows(published.db, "FROM published_ratings")
    server.games = changed(server.games, FIRST_GAME, home_points=0, away_points=60)
    published("refresh", "--season", 2024).succeeds()

    fresh = Cli(tmp_path / "fresh.duckdb")
    fresh("backfill", "2023-2025").succeeds()
    assert_same_numbers(published.db, fresh.db)
    assert rows(published.db, "FROM published_ratings WHERE publication = 1").equals(before)
    assert rows(published.db, "SELECT DISTINCT season FROM rating_changes ORDER BY 1")["season"].to_list() == [
        2024,
        2025,
    ]
    then = rows(published.db, f"SELECT rating FROM ratings_as_of('{before['published_at'][0]}')")
    assert then["rating"].equals(before["rating"])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (loopback.QUOTA_SPENT, "quota"),
        in_stress(loopback.SERVER_ERROR, "500"),
        in_stress(loopback.HTML_PAGE, "HTML"),
        (loopback.json_reply([]), "no games of 2025"),
    ],
)
def test_a_failed_fetch_changes_nothing_and_shows_in_status(published, server, fault, cause):
    before, server.outage = published.db.read_bytes(), fault
    published("refresh", "--season", 2025).fails(cause)
    assert published.db.read_bytes() == before
    assert cause in published.json("status")[0]["last_failure_cause"]


def test_a_season_that_lost_its_games_needs_the_option(published, server):
    server.games = cut_off(server.games, 2025, 2)
    published("refresh", "--season", 2025).fails("lacks", "stored results of 2025")
    assert published.json("status")[0]["week"] == 9
    published("refresh", "--season", 2025, "--allow-shrink").succeeds()
    assert published.json("status")[0]["week"] == 2


def test_a_season_that_the_source_lost_goes_only_with_the_option(published, server, tmp_path):
    server.games = server.games.filter(pl.col("season") != 2024)
    published("refresh", "--season", 2024).fails("no games of 2024")
    published("refresh", "--season", 2024, "--allow-shrink").succeeds()
    fresh = Cli(tmp_path / "fresh.duckdb")
    fetch(fresh.db, 2023)
    fresh("backfill", 2025, "--allow-shrink").succeeds()
    assert_same_numbers(published.db, fresh.db)
    assert rows(published.db, "FROM published_ratings WHERE season = 2024").height == 134


def test_lines_and_polls_are_stored_and_their_failure_stops_nothing(published, server):
    server.lines = pl.DataFrame(
        {"game_id": 202500000, "season": 2025, "provider": ["DraftKings", "Draft Kings", "B"], "spread": [0.0, -3, -7]}
    )
    team = server.games.row(0, named=True)
    poll = {"season": 2025, "season_type": "regular", "source_week": 5, "poll": "AP", "poll_rank": 1}
    server.polls = pl.DataFrame([poll | {"team_id": team["home_team_id"], "team": team["home_team"]}])
    fetch(published.db, 2025)

    server.faults.append(loopback.slow(0))
    server.outage = loopback.SERVER_ERROR
    assert "lines of 2025 were not loaded" in published("refresh", "--season", 2025).succeeds().err
    assert rows(published.db, "SELECT market_home_margin FROM lines").item() == 3
    difference = rows(published.db, "SELECT week, difference + rank FROM poll_differences WHERE poll_rank = 1")
    assert difference.rows() == [(4, 1)]


def test_a_bad_game_blocks_the_publish_until_it_is_mended(published, server):
    before, good = published.db.read_bytes(), server.games
    server.games = changed(good, FIRST_GAME, home_points=None)
    published("refresh", "--season", 2024).fails("202400000", "no score")
    assert published.db.read_bytes() == before
    server.games = good
    published("refresh", "--season", 2024).succeeds()


def test_corrections_outlast_reloads_until_another_file_replaces_them(published, server, tmp_path):
    def game():
        return rows(
            published.db, "SELECT home_points, away_points, neutral_site FROM games WHERE game_id = 202400000"
        ).row(0)

    original, corrections = game(), tmp_path / "corrections.csv"
    supposed = published.json("whatif", "--game", 202400000, "--score", "2-61")
    corrections.write_text("game_id,home_points,away_points\n202400000,2,61\n")
    fetch(published.db, 2025, corrections=corrections)
    published("refresh", "--season", 2024).succeeds()
    assert game() == (2, 61, False)
    stored = dict(rows(published.db, "SELECT team_id, rating FROM ratings WHERE season = 2024").rows())
    assert {row["team_id"]: row["rating"] for row in supposed} == pytest.approx(stored)

    corrections.write_text("game_id,neutral_site\n202400000,true\n")
    published("refresh", "--season", 2025, "--corrections", corrections).succeeds()
    assert game() == (*original[:2], True)

    corrections.write_text("game_id,home_points,away_points\n")
    published("refresh", "--season", 2025, "--corrections", corrections).succeeds()
    assert game() == original


@pytest.mark.parametrize(("day", "warns"), [(2, False), (5, True)])
def test_overdue_results_warn(published, server, monkeypatch, day, warns):
    set_clock(monkeypatch, datetime(2025, 11, day, 15))
    assert ("is overdue" in published("refresh", "--season", 2025).succeeds().err) == warns


def test_the_key_is_kept_nowhere(cli, server):
    outputs = [cli("refresh", "--season", 2025).succeeds()]
    server.outage = loopback.json_reply({"message": f"Unauthorized: {server.api_key}"}, 401)
    outputs += [cli.spawn("refresh", "--season", 2025).fails("Unauthorized"), cli("status")]
    files = [path.read_bytes() for path in cli.db.parent.rglob("*") if path.is_file()]
    assert any(b"Unauthorized" in content for content in files)
    assert not any(server.api_key.encode() in content for content in [*files, repr(outputs).encode()])


def test_a_file_without_ids_is_refused_beside_one_with_them_but_works_alone(published, tmp_path):
    plain = tmp_path / "plain.csv"
    league(2021, 2021).select("kickoff", "home_team", "away_team", "home_points", "away_points").write_csv(plain)
    published("backfill", 2021, "--source", plain).fails("one team would become two")

    alone = Cli(tmp_path / "alone.duckdb")
    alone("backfill", 2021, "--source", plain, "--site", "site").succeeds()
    assert alone.json("top", "-n", 1)[0]["team"] == lrmc.rate(plain)["team"][0]
    alone("odds").fails("no odds for 2021")


def test_simulated_and_real_games_never_share_a_file(published, league_source, tmp_path):
    published("demo").fails("holds real games")
    demo = Cli(tmp_path / "demo.duckdb")
    outcome = demo("demo").succeeds()
    assert len([line for line in outcome.out.splitlines() if line[:4].strip().isdigit()]) == 26
    assert "Simulated league" in (tmp_path / "demo-site" / "odds.html").read_text()
    assert "Simulated league" in demo("odds", "--format", "csv").succeeds().err
    demo("refresh", "--season", 2025, "--source", league_source).fails("holds simulated games")


@pytest.mark.slow
def test_a_moved_file_carries_on_with_its_history(published, tmp_path):
    source = write_source(tmp_path, changed(league(2022, 2025), FIRST_GAME, home_points=99))
    moved = Cli(tmp_path / "it's elsewhere" / "main.db")
    moved.db.parent.mkdir()
    published("refresh", "--season", 2025, "--source", source).succeeds()
    shutil.move(published.db, moved.db)
    moved("refresh", "--season", 2024, "--source", source).succeeds()
    # Back beside a working file that knows nothing of the second publication.
    shutil.move(moved.db, published.db)
    published("refresh", "--season", 2025, "--source", source).succeeds()
    assert rows(published.db, "SELECT max(publication) FROM published_ratings").item() == 2


@pytest.fixture
def published(published, server, monkeypatch):
    """Its warehouse was made from a file, and would remember that."""
    monkeypatch.setenv("LRMC_SOURCE", "cfbd")
    return published
