"""An ordinary refresh, from the stand-in's replies to the published file."""

from datetime import timedelta

import polars as pl
from polars.testing import assert_frame_equal

import loopback
import lrmc
from lrmc.clock import utc_now
from support import assert_same_numbers, changed, cut_off, league, rows, set_clock, unplayed

FIRST_GAME = pl.col("game_id") == 202400000


def test_a_refresh_fetches_its_window_once_and_equals_a_backfill(cli, server, league_db):
    cli("refresh", "--season", 2025).succeeds()
    assert sorted(server.seasons_asked()) == list(range(2022, 2026))
    assert rows(cli.db, "SELECT DISTINCT season FROM ratings").rows() == [(2025,)]
    assert rows(cli.db, "SELECT max(season) FROM seasons WHERE is_absent").item() == 2021
    assert_same_numbers(cli.db, league_db, "season = 2025")

    server.requests.clear()
    cli("refresh", "--season", 2025).succeeds()
    assert server.seasons_asked() == [2025]
    assert rows(cli.db, "SELECT max(publication) FROM published_ratings").item() == 1


def test_rate_gives_the_stored_numbers_from_the_stored_games(league_db):
    rated = lrmc.rate(rows(league_db, "FROM games"))
    assert_frame_equal(rated, rows(league_db, "FROM ratings WHERE season = 2025"), rel_tol=1e-9, abs_tol=1e-9)


def test_a_fetch_replaces_fixtures_and_a_game_counts_once_finished(cli, server, monkeypatch):
    games = cut_off(league(2022, 2024), 2024, 2)
    first, second = pl.col("game_id") == 202400001, pl.col("game_id") == 202400002
    games = unplayed(games, first | second)
    server.games = changed(games.filter(~second), FIRST_GAME, completed=False, home_points=14, away_points=7)
    cli("refresh", "--season", 2024).succeeds()
    early = "SELECT game_id - 202400000 AS n, home_points, away_points FROM games WHERE n IN (0, 1, 2) ORDER BY 1"
    assert [row[0] for row in rows(cli.db, early).rows()] == [0, 1]
    assert rows(cli.db, early).row(0) == (0, None, None)

    server.games = changed(games.filter(~first), FIRST_GAME, home_points=21, away_points=24)
    assert "Game 202400001" in cli("refresh", "--season", 2024).succeeds().err
    assert [row[0] for row in rows(cli.db, early).rows()] == [0, 1, 2]
    set_clock(monkeypatch, utc_now() + timedelta(days=1))
    cli("refresh", "--season", 2024).succeeds()
    assert [row[0] for row in rows(cli.db, early).rows()] == [0, 2]
    assert rows(cli.db, early).row(0) == (0, 21, 24)


def test_a_failed_window_season_is_a_failed_run(cli, server):
    server.faults.extend([loopback.slow(0), loopback.QUOTA_SPENT])
    cli("refresh", "--season", 2025).fails("quota", "2022")
    assert not cli.db.exists()
    cli("status").fails("Nothing is published", "quota")
