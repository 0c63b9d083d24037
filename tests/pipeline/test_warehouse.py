"""The published file's promises, with real processes."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import duckdb
import polars as pl
import pytest
from filelock import FileLock

import lrmc
from lrmc.declarations import names_of
from lrmc.warehouse.reading import work_folder
from support import assert_same_numbers, changed, finish, in_stress, league, rows, write_source

pytestmark = pytest.mark.integration

TABLES, VIEWS, MACROS = map(names_of, ["table", "view", "macro"])
SCORE = "SELECT home_points FROM games WHERE game_id = 202500000"
ANALYSTS_WORK = """
    CREATE SCHEMA mine;
    CREATE TABLE mine.picks (team_id BIGINT PRIMARY KEY, doubled BIGINT AS (2 * team_id));
    INSERT INTO mine.picks VALUES (7);
    CREATE TABLE notes AS SELECT 'kept' AS note;
    CREATE VIEW my_scores AS SELECT home_points FROM games WHERE game_id = 202500000;
    CREATE MACRO twice(x) AS 2 * x;
    CREATE INDEX by_team ON ratings (team);
"""
MACRO_CALLS = {
    "name_key": "SELECT name_key('San José State')",
    "team_id_of": "SELECT team_id_of('{team}')",
    "team_id_or_null": "SELECT team_id_or_null(name) FROM (VALUES ('{team}'), ('Nobody')) AS mine (name) ORDER BY name",
    "teams_named": "SELECT teams_named('{team}')",
    "search_key": "SELECT search_key('The Ohio St.')",
    "conference_of": "SELECT conference_of('great plains', 2025)",
    "conferences_named": "SELECT conferences_named('g', 2025), conferences_named('g', 2025, of_division := 'fcs')",
    "team_history": "SELECT season, rating FROM team_history('{team}')",
    "input_parts": "SELECT round(sum(abs(points)), 6), count(label) FROM input_parts(2025, 4)",
    "rating_parts": "SELECT round(sum(abs(contribution)), 6) FROM rating_parts(2025, 4)",
    "explain_rating": "SELECT opponent, round(share, 9) FROM explain_rating('{team}', 2025, through_week := 8)",
    "ratings_as_of": "SELECT count(*) FROM ratings_as_of('2999-01-01')",
}


@pytest.fixture
def refresh(tmp_path):
    """The arguments of a refresh that changes one score to 99."""
    source = write_source(tmp_path, changed(league(2022, 2025), pl.col("game_id") == 202500000, home_points=99))
    return "refresh", "--season", 2025, "--source", source


@contextmanager
def client(db, sql, read_only):
    """Another program with the file open, until its input ends."""
    code = f"import duckdb, sys; c = duckdb.connect({str(db)!r}, read_only={read_only}); c.execute({sql!r}).fetchall()"
    code += f"; print(flush=True); sys.stdin.read(); print(c.sql({SCORE!r}).fetchall()[0][0]); c.close()"
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        process.stdout.readline()
        yield process


def write(db, sql):
    with duckdb.connect(db) as connection:
        connection.execute(sql)


def test_two_runs_at_once_with_a_reader_open(published, refresh):
    old = rows(published.db, SCORE).item()
    with client(published.db, "SELECT 1", read_only=True) as reader:
        runs = [published.start(*refresh), published.start("backfill", 2022, *refresh[-2:])]
        for run in runs:
            finish(run).succeeds()
        assert int(reader.communicate()[0]) == old
    assert rows(published.db, SCORE).item() == 99
    assert rows(published.db, "SELECT min(season) FROM ratings").item() == 2022


def test_connecting_again_sees_a_later_publish(published, refresh):
    with lrmc.connect(published.db) as earlier:
        published(*refresh).succeeds()
        assert rows(published.db, SCORE).item() == 99 != earlier.sql(SCORE).fetchall()[0][0]
        with pytest.raises(duckdb.Error, match="read-only"):
            earlier.execute("DELETE FROM ratings")


def test_a_writer_stops_the_publish_and_loses_nothing(published, refresh, monkeypatch):
    monkeypatch.setenv("LRMC_WRITER_WAIT_SECONDS", "0.5")
    with client(published.db, "CREATE TABLE notes AS SELECT 'kept' AS note", read_only=False):
        published(*refresh).fails("open for writing", "Close it")
        published("top").fails("open for writing")
    published("backfill", 2023, *refresh[-2:]).succeeds()
    assert rows(published.db, f"{SCORE} AND (FROM notes) = 'kept'").item() == 99


@pytest.mark.slow
def test_a_run_waits_for_a_writer_that_closes(file_alone, refresh):
    with client(file_alone.db, "SELECT 1", read_only=False):
        run = file_alone.start(*refresh)
        while not (work_folder(file_alone.db) / "scratch").exists() and run.poll() is None:
            time.sleep(0.05)
        time.sleep(1)
    finish(run).succeeds()


def test_a_killed_writers_log_stops_the_publish(published, refresh, monkeypatch):
    monkeypatch.setenv("LRMC_WRITER_WAIT_SECONDS", "0")
    with client(published.db, "CREATE TABLE notes AS SELECT 'kept' AS note", read_only=False) as writer:
        writer.kill()
    published(*refresh).fails("lrmc.duckdb.wal", "Open that file")
    write(published.db, "SELECT 1")
    published(*refresh).succeeds()
    assert rows(published.db, "FROM notes").item() == "kept"


def test_a_second_run_gives_up_after_a_bounded_wait(published, refresh, monkeypatch):
    monkeypatch.setenv("LRMC_RUN_WAIT_SECONDS", "0.2")
    with FileLock(work_folder(published.db) / "run.lock"):
        published.spawn(*refresh).fails("Another run")


@pytest.mark.slow
def test_an_analysts_work_survives_and_what_they_drop_stays_dropped(published, refresh):
    write(published.db, ANALYSTS_WORK)
    for _ in range(2):
        published(*refresh).succeeds()
        assert rows(
            published.db, "SELECT twice(doubled), note, home_points FROM mine.picks, notes, my_scores"
        ).rows() == [(28, "kept", 99)]
        assert rows(published.db, "SELECT index_name FROM duckdb_indexes()").item() == "by_team"
    write(published.db, "DROP TABLE notes; DELETE FROM ratings")
    published(*refresh).succeeds()
    assert rows(published.db, "FROM duckdb_tables() WHERE table_name = 'notes'").is_empty()
    assert rows(published.db, "SELECT count(*) FROM ratings").item() == 3 * 134


@pytest.mark.parametrize("asset", [in_stress("fbs_games"), "ratings", in_stress("publish")])
def test_a_killed_run_is_finished_by_the_next(published, refresh, asset):
    before = published.db.read_bytes()
    run = published.start("backfill", "2024-2025", *refresh[-2:])
    next(line for line in run.stderr if line.strip().endswith(f"] {asset}"))
    run.kill()
    assert finish(run).code == -signal.SIGKILL
    assert published.db.read_bytes() == before or rows(published.db, SCORE).item() == 99
    published("backfill", 2023, *refresh[-2:]).succeeds()
    stored = rows(published.db, "SELECT rating FROM ratings WHERE season = 2025")["rating"]
    assert stored.to_list() == pytest.approx(lrmc.rate(refresh[-1])["rating"].to_list())


@pytest.mark.parametrize(
    "kind", ["truncated", "another database", "newer", *map(in_stress, ["empty", "text", "sqlite"])]
)
def test_a_file_that_is_not_ours_is_refused_and_kept(file_alone, refresh, kind):
    content = {
        "truncated": file_alone.db.read_bytes()[:1_000_000],
        "empty": b"",
        "text": b"home,away\n" * 5000,
        "sqlite": b"SQLite format 3\0" + bytes(20_000),
    }
    if kind in content:
        file_alone.db.write_bytes(content[kind])
    else:
        write(
            file_alone.db,
            "UPDATE warehouse_info SET format_version = 999" if kind == "newer" else "DROP TABLE warehouse_info",
        )
    before = file_alone.db.read_bytes()
    for command in ["top"], refresh:
        file_alone(*command).fails("Upgrade lrmc" if kind == "newer" else "damaged or is not an lrmc warehouse")
    assert file_alone.db.read_bytes() == before


@pytest.mark.parametrize("lost", ["the published file", "the working file", in_stress("the working folder")])
def test_either_file_is_rebuilt_from_the_other(published, league_db, lost):
    folder = work_folder(published.db)
    if lost == "the published file":
        published.db.unlink()
    elif lost == "the working file":
        (folder / "lrmc.duckdb").write_bytes(b"junk")
    else:
        shutil.rmtree(folder)
    published("refresh", "--season", 2025).succeeds()
    assert_same_numbers(published.db, league_db)
    assert rows(published.db, "FROM published_ratings").equals(rows(league_db, "FROM published_ratings"))


def test_every_table_view_and_column_has_a_comment(league_db):
    for objects, count in ("tables", len(TABLES)), ("views", len(VIEWS)), ("functions", len(MACROS)), ("columns", None):
        comments = rows(league_db, f"SELECT comment FROM duckdb_{objects}() WHERE NOT internal")["comment"]
        assert comments.null_count() == 0
        assert len(comments) == count or (count is None and len(comments) > 200)


@pytest.mark.parametrize("week", [0, 1, 9])
def test_the_parts_account_for_the_rating(league_db, week):
    parts = (
        f"SELECT team_id, sum(share) AS shares, min(share), sum(contribution) AS total FROM rating_parts(2025, {week})"
    )
    teams = rows(
        league_db,
        f"FROM ({parts} GROUP BY ALL) JOIN (FROM weekly_ratings WHERE season = 2025 AND week = {week}) USING (team_id)",
    )
    assert teams["shares"].to_list() == pytest.approx([1] * 134)
    assert teams["total"].to_list() == pytest.approx(teams["rating"].to_list(), abs=1e-6)


@pytest.mark.skipif(not os.environ.get("LRMC_TEST_OLD_DUCKDB"), reason="LRMC_TEST_OLD_DUCKDB is not set")
def test_an_old_duckdb_runs_every_view_and_macro(published, refresh):
    assert sorted(MACRO_CALLS) == MACROS
    write(published.db, ANALYSTS_WORK)
    team = published.json("top")[0]["team"]
    queries = [call.format(team=team) for call in MACRO_CALLS.values()]
    queries += [f"SELECT count(COLUMNS(*)) FROM {name}" for name in (*VIEWS, *TABLES)]
    code = "import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only=True)"
    code += "; print(duckdb.__version__, [c.sql(q).fetchall() for q in sys.argv[2:]])"
    # The first publish rebuilds our tables, and the second copies the working file.
    for _ in range(2):
        published(*refresh).succeeds()
        with lrmc.connect(published.db) as connection:
            expected = [connection.sql(query).fetchall() for query in queries]
        for version in "1.1.3", "1.4.0":
            python = f"{os.environ['LRMC_TEST_OLD_DUCKDB']}/{version}/bin/python"
            old = subprocess.run([python, "-c", code, published.db, *queries], capture_output=True, text=True)
            assert old.stdout.strip() == f"{version} {expected}", old.stderr
