"""The short cuts of a run give what the long way gives."""

import sqlite3
from contextlib import closing
from unittest.mock import patch

import polars as pl

from lrmc.ingest import cleaning
from lrmc.warehouse import publishing
from lrmc_assets.runtime.instance import instance_folder, open_instance
from lrmc_assets.runtime.internals import PooledEventLog
from support import changed, league, rows, write_source


def test_a_run_cleans_each_season_once_and_a_changed_season_again(cli, tmp_path):
    games = league(2023, 2024)
    with patch.object(cleaning, "clean_games", wraps=cleaning.clean_games) as clean:
        cli("backfill", "2023-2024", "--source", write_source(tmp_path, games)).succeeds()
    assert sorted(call.args[0]["season"][0] for call in clean.call_args_list) == [2023, 2024]

    raw, corrections, seasons = (
        rows(cli.db, f"FROM {table} WHERE season = 2024") for table in ("raw_games", "corrections", "seasons")
    )
    is_first = pl.col("game_id") == 202400000
    for points in 98, 99:
        cleaned = cleaning.cleaned_season(changed(raw, is_first, home_points=points), corrections, seasons)
        assert cleaned.games.filter(is_first)["home_points"].item() == points


def test_a_refresh_rebuilds_the_file_only_once_it_has_much_room_to_spare(published):
    compact = published.db.stat().st_size
    published("refresh", "--season", 2025).succeeds()
    roomy = published.db.stat().st_size
    with patch.object(publishing, "_MOST_SPARE_BYTES", 0):
        published("refresh", "--season", 2025).succeeds()
    assert published.db.stat().st_size < 1.1 * compact < roomy


def test_the_repeats_of_all_seasons_get_one_line(cli, tmp_path):
    games = league(2023, 2024)
    copies = games.filter(pl.col("game_id") % 100_000 < 2).with_columns(pl.col("game_id") + 90_000)
    outcome = cli("backfill", "2023-2024", "--source", write_source(tmp_path, pl.concat([games, copies]))).succeeds()
    assert [line[line.index(")") :] for line in outcome.err.splitlines() if "twice" in line] == [
        ") and 3 more are listed twice, and each counts once."
    ]


def test_events_stored_together_are_as_those_stored_one_by_one(cli, tmp_path):
    cli("backfill", "2023-2024", "--source", write_source(tmp_path, league(2023, 2024))).succeeds()
    with open_instance(cli.db) as instance:
        (run,) = instance.get_runs()
        events = instance.all_logs(run.run_id)
    one_by_one = PooledEventLog(str(tmp_path / "one_by_one"))
    for event in events:
        one_by_one.store_event(event)

    def stored(folder, sql):
        with closing(sqlite3.connect(folder / "index.db")) as index:
            return index.execute(sql).fetchall()

    for sql in (
        "SELECT id, dagster_event_type, asset_key, partition, step_key FROM event_logs ORDER BY id",
        "SELECT event_id, asset_key, key, value FROM asset_event_tags ORDER BY 1, 3",
        "SELECT asset_key, last_run_id, last_materialization_timestamp, last_materialization ->> 'storage_id' "
        "FROM asset_keys ORDER BY 1",
    ):
        together = stored(instance_folder(cli.db) / "history" / "runs", sql)
        assert len(together) > 10
        assert together == stored(tmp_path / "one_by_one", sql)
