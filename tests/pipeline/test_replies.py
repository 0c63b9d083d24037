"""Whole runs on replies that are short, wrong or missing, and on files that someone has edited."""

import os
import shutil
import stat
from datetime import datetime

import duckdb
import polars as pl
import pytest

import loopback
from lrmc.warehouse.reading import work_folder
from small_world import ID, SWAP
from support import assert_same_numbers, changed, fetch, in_stress, league, rows, set_clock, write_source

pytestmark = pytest.mark.integration


def test_a_short_reply_from_the_api_changes_nothing_and_is_said(cli, server, league_db):
    server.lines = pl.DataFrame({"game_id": [202500000, 202500001], "season": 2025, "provider": "A", "spread": -3.0})
    fetch(cli.db, 2025)
    server.games = changed(server.games.filter("completed"), True, neutral_site=None, home_conference=None)
    server.lines = server.lines.head(1)
    said = cli("refresh", "--season", 2025).succeeds().err
    for words in "Kept", "lacks many of the stored games of 2025", "game 202500001":
        assert words in said
    kept = rows(cli.db, "FROM kept_rows")["item"]
    assert [kept.str.contains(words).sum() for words in ("Game.*is not listed", "lines of 2025")] == [254, 1]
    assert kept.str.contains("lacks home_conference").any()
    assert_same_numbers(cli.db, league_db, "season = 2025")
    assert rows(cli.db, "FROM lines").height == 2

    cli("refresh", "--season", 2025, "--allow-shrink").succeeds()
    assert rows(cli.db, "SELECT (SELECT count(*) FROM lines), bool_and(completed) FROM games").row(0) == (1, True)


def test_a_finished_season_that_lacks_its_last_games_is_asked_for_again(cli, server):
    whole, server.games = server.games, league(2024, 2024)[:-10]
    cli("backfill", 2024).succeeds()
    assert rows(cli.db, "FROM best_teams").is_empty()
    server.games = whole
    cli("backfill", 2024).succeeds()
    assert rows(cli.db, "FROM best_teams").height == 134


def test_a_passing_404_is_retried_and_a_lasting_one_advises_nothing_harmful(published, server):
    command = "refresh", "--season", 2025, "--source", "sportsdataverse"
    server.faults.extend([loopback.NOT_FOUND])
    published(*command).succeeds()
    server.outage = loopback.NOT_FOUND
    assert "shrink" not in published(*command).fails("no games of 2025", "Run again later").err


def test_before_mid_august_there_is_no_schedule_yet(published, server, monkeypatch):
    set_clock(monkeypatch, datetime(2026, 8, 2, 14))
    assert "no schedule yet for 2026" in published("refresh", "--source", "sportsdataverse").succeeds().err
    assert published.json("status")[0]["seasons"] == "2023-2025"


@pytest.mark.slow
def test_a_gap_in_the_window_fails_a_network_run_and_is_said_of_a_file(cli, server, league_db, tmp_path):
    whole, server.games = server.games, server.games.filter(pl.col("season") != 2024)
    cli("refresh", "--season", 2025).fails("no games of 2024")
    assert server.seasons_asked().count(2024) > 1
    assert not cli.db.exists()
    for _ in range(2):
        said = cli("refresh", "--season", 2025, "--source", write_source(tmp_path, server.games)).succeeds().err
        assert "no games of 2024, so later seasons are rated without them" in said
    server.games = whole
    cli("refresh", "--season", 2025, "--source", "cfbd").succeeds()
    assert_same_numbers(cli.db, league_db, "season = 2025")


@pytest.mark.slow
def test_a_warehouse_keeps_its_source_until_told_otherwise(published, server, monkeypatch):
    published("refresh", "--season", 2025).succeeds()
    assert server.requests == []
    server.games = changed(server.games, True, home_pregame_elo=1500)
    published("refresh", "--season", 2025, "--source", "cfbd").succeeds()
    monkeypatch.delenv("CFBD_API_KEY")
    published("refresh", "--season", 2025).fails("CFBD_API_KEY")
    assert rows(published.db, "SELECT min(coalesce(home_pregame_elo, 0)) FROM raw_games").item() == 1500
    published("refresh", "--season", 2025, "--source", "sportsdataverse").succeeds()
    assert rows(published.db, "SELECT count(home_pregame_elo) FROM raw_games").item() == 0
    assert published.json("status")[0]["source"] == "sportsdataverse"


@pytest.mark.parametrize(
    ("ids", "cause"),
    [
        (245 - pl.col("^.*_team_id$"), "mean other teams"),
        (1000 + pl.col("^.*_team_id$"), "other ids for the same teams"),
    ],
)
def test_ids_that_disagree_with_the_stored_ones_are_refused(published, tmp_path, ids, cause):
    source = write_source(tmp_path, league(2021, 2021).with_columns(ids.name.keep()))
    published("backfill", 2021, "--source", source).fails(cause, "nothing was changed")


def test_a_correction_follows_its_teams_and_one_that_matches_nothing_shows_in_status(published, tmp_path):
    games, corrections = league(2022, 2025), tmp_path / "corrections.csv"
    final = games.filter(season=2024).row(-1, named=True)
    corrections.write_text(f"game_id,home_points,away_points\n{final['game_id']},50,3\n77,1,2\n")
    for reply in games, changed(games, final["game_id"] == ID, **SWAP):
        published(
            "refresh", "--season", 2024, "--source", write_source(tmp_path, reply), "--corrections", corrections
        ).succeeds()
        assert (
            rows(published.db, "SELECT team FROM season_odds WHERE season = 2024 AND national_title = 1").item()
            == final["home_team"]
        )
    assert "match no game: 77" in published("status").out


@pytest.mark.parametrize("has_working_file", [in_stress(True), False])
def test_edits_to_our_tables_never_feed_the_ratings(published, league_db, has_working_file):
    with duckdb.connect(published.db) as connection:
        connection.execute(
            "UPDATE raw_games SET home_points = 99 WHERE season = 2023; DELETE FROM games WHERE week = 3"
        )
        connection.execute("UPDATE ratings SET rating = 0 WHERE season = 2024")
    if not has_working_file:
        shutil.rmtree(work_folder(published.db))
    published("refresh", "--season", 2025).succeeds()
    assert_same_numbers(published.db, league_db)


def test_a_publish_keeps_the_files_owner_and_privacy(file_alone):
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(file_alone.db, *owner)
    file_alone.db.chmod(0o640)
    file_alone("refresh", "--season", 2025).succeeds()
    folder = work_folder(file_alone.db)
    for path, mode in (file_alone.db, 0o640), (folder / "lrmc.duckdb", 0o640), (folder, 0o750):
        assert (path.stat().st_uid, path.stat().st_gid, stat.S_IMODE(path.stat().st_mode)) == (*owner, mode)
