"""Kills, a full disk and long use, with real processes."""

import os
import random
import shutil
import subprocess
import time

import polars as pl
import pytest

from lrmc.warehouse.reading import work_folder
from support import Cli, assert_same_tables, changed, finish, league, numbers, rows, write_source

pytestmark = pytest.mark.slow(minutes=2)


def corrected(folder, points=99):
    return write_source(folder, changed(league(2022, 2025), pl.col("game_id") == 202400000, home_points=points))


def content(db):
    return [table.hash_rows().sum() for table in numbers(db).values()]


@pytest.mark.slow(minutes=3)
@pytest.mark.parametrize("words", [("refresh", "--season", 2024), ("backfill", "2022-2025", "--reload")], ids=str)
def test_a_kill_at_any_moment_leaves_the_old_file_or_the_new(tmp_path, league_db, words):
    command = *words, "--source", corrected(tmp_path)

    def copy(name):
        (tmp_path / name).mkdir()
        return Cli(shutil.copy(league_db, tmp_path / name / "lrmc.duckdb"))

    whole, start = copy("whole"), time.monotonic()
    whole.spawn(*command).succeeds()
    seconds, old, new = time.monotonic() - start, content(league_db), content(whole.db)
    assert old != new
    expected = numbers(whole.db)

    moments = random.Random(7)
    for number in range(30):
        cli = copy(f"kill {number}")
        run = cli.start(*command)
        time.sleep(seconds * (number + moments.random()) / 30)
        run.kill()
        finish(run)
        assert content(cli.db) in (old, new)
        cli(*command).succeeds()
        assert_same_tables(numbers(cli.db), expected)
        assert rows(cli.db, "SELECT max(publication) FROM published_ratings").item() == 2
        shutil.rmtree(cli.db.parent)


@pytest.mark.skipif(os.geteuid() != 0, reason="mounting a small disk takes root")
@pytest.mark.parametrize("has_run", [False, True])
def test_a_full_disk(tmp_path, league_db, league_source, has_run):
    disk, command = tmp_path / "disk", ("refresh", "--season", 2024, "--source", corrected(tmp_path))
    disk.mkdir()
    (tmp_path / "before").mkdir()
    before = Cli(shutil.copy(league_db, tmp_path / "before" / "lrmc.duckdb"))
    if has_run:
        before("refresh", "--season", 2025, "--source", league_source).succeeds()
    cli, unchanged = Cli(disk / "lrmc.duckdb"), numbers(league_db)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=150m", "tmpfs", disk], check=True)
    try:
        failures = 0
        for free_megabytes in 0, 0.1, 0.5, 1, 3, 6, 9, 12, 15, 18, 21, 25, 30:
            shutil.copytree(before.db.parent, disk, dirs_exist_ok=True)
            (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - int(free_megabytes * 2**20)))
            outcome = cli.spawn(*command)
            if outcome.code:
                failures += 1
                outcome.fails("free space")
                assert_same_tables(numbers(cli.db), unchanged)
            (disk / "filler").unlink()
            cli(*command).succeeds()
            assert rows(cli.db, "SELECT home_points FROM games WHERE game_id = 202400000").item() == 99
            shutil.rmtree(work_folder(cli.db))
        assert failures >= 5
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_fifty_refreshes_do_not_keep_growing_the_files(published, tmp_path):
    sizes = []
    for number in range(50):
        published("refresh", "--season", 2024, "--source", corrected(tmp_path, 50 + number)).succeeds()
        files = [published.db, *work_folder(published.db).rglob("*")]
        sizes.append(sum(path.stat().st_size for path in files if "dagster" not in path.parts))
    assert max(sizes[25:]) <= 1.1 * max(sizes[:25]), sizes
