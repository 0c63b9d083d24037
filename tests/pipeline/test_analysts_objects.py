"""What an analyst has made in the published file never leaves a run stuck, or changes its meaning unsaid."""

import re
import shutil
from pathlib import Path

import duckdb
import pytest

from lrmc.errors import LrmcError
from lrmc.warehouse.publishing import publish
from lrmc_assets.runtime.running import open_warehouse
from support import in_stress, rows

INDEXES = "SELECT index_name FROM duckdb_indexes() ORDER BY ALL"
KEYS = "SELECT constraint_text FROM duckdb_constraints() WHERE constraint_type <> 'NOT NULL' ORDER BY ALL"
NEXT_SEASON = "INSERT INTO ratings SELECT * REPLACE (2026 AS season, 0 AS week) FROM ratings WHERE season = 2025"


def write(db, sql):
    with duckdb.connect(db) as connection:
        connection.execute(sql)


def run(db, sql="SELECT 1"):
    """A run that makes one change. Each of its steps opens the working file anew."""
    with open_warehouse(db) as warehouse:
        warehouse.connection.execute(sql)
    with open_warehouse(db) as warehouse:
        publish(warehouse)


@pytest.mark.parametrize(
    ("index", "is_published_once"),
    [
        in_stress('UNIQUE INDEX "one each" ON ratings (team_id, greatest(2025 - season, 0))', False),
        ('UNIQUE INDEX "one each" ON ratings (team_id, greatest(2025 - season, 0))', True),
        ('UNIQUE INDEX "one each" ON published_ratings (team_id, greatest(2025 - season, 0))', True),
        in_stress('INDEX "one each" ON ratings (CAST(2025 - season AS UTINYINT))', True),
    ],
)
def test_an_index_that_refuses_new_rows_is_named_and_dropping_it_is_enough(file_alone, index, is_published_once):
    db = file_alone.db
    write(db, f"CREATE {index}; CREATE INDEX by_team ON ratings (team)")
    if is_published_once:
        run(db)
    before = db.read_bytes()
    with pytest.raises(LrmcError, match='DROP INDEX "one each"'):
        run(db, NEXT_SEASON)
    assert db.read_bytes() == before

    write(db, 'DROP INDEX "one each"')
    run(db)
    assert rows(db, "SELECT count(*) FROM published_ratings WHERE season = 2026").item() == 134
    assert rows(db, INDEXES).rows() == [("by_team",)]


def test_indexes_that_fit_outlast_every_publish(published):
    write(published.db, "CREATE TABLE notes (id INTEGER); CREATE INDEX by_id ON notes (id)")
    write(published.db, "CREATE UNIQUE INDEX by_team ON ratings (season, team_id)")
    for change in "SELECT 1", NEXT_SEASON, "SELECT 1":
        run(published.db, change)
        assert rows(published.db, INDEXES).rows() == [("by_id",), ("by_team",)]


def test_keys_that_fit_outlast_every_publish(published):
    run(published.db)
    write(published.db, "ALTER TABLE ratings ADD PRIMARY KEY (season, team_id)")
    write(published.db, "ALTER TABLE ratings ADD UNIQUE (season, team); CREATE INDEX by_team ON ratings (team)")
    for change in NEXT_SEASON, "SELECT 1":
        run(published.db, change)
        assert rows(published.db, KEYS).rows() == [("PRIMARY KEY(season, team_id)",), ("UNIQUE(season, team)",)]
        assert rows(published.db, INDEXES).rows() == [("by_team",)]
    assert rows(published.db, "SELECT comment FROM duckdb_tables() WHERE table_name = 'ratings'").item()


@pytest.mark.parametrize("has_working_file", [in_stress(False), True])
@pytest.mark.parametrize(
    ("key", "reference", "cause"),
    [
        ("season, team_id", "", r"Your PRIMARY KEY\(season, team_id\) does not fit the new ratings"),
        (
            "season, team_id, week",
            ", FOREIGN KEY (season, team_id, week) REFERENCES Ratings (season, team_id, week)",
            "Your table my picks has a foreign key to ratings",
        ),
    ],
)
def test_a_key_that_stops_a_publish_is_named_with_its_remedy(file_alone, key, reference, cause, has_working_file):
    db = file_alone.db
    if has_working_file:
        run(db)
    write(
        db,
        f"""
        ALTER TABLE ratings ADD PRIMARY KEY ({key});
        CREATE TABLE "my picks" (season INTEGER, team_id BIGINT PRIMARY KEY, week INTEGER {reference});
        INSERT INTO "my picks" SELECT season, team_id, week FROM ratings WHERE season = 2025;
        CREATE TABLE notes (team_id BIGINT REFERENCES "my picks" (team_id));
        """,
    )
    before = db.read_bytes()
    with pytest.raises(LrmcError, match=cause) as stopped:
        run(db, "INSERT INTO ratings SELECT * REPLACE (99 AS week) FROM ratings WHERE season = 2025")
    assert db.read_bytes() == before

    write(db, re.search("`(.*)`", str(stopped.value))[1])
    run(db)
    assert rows(db, "SELECT count(*) FROM ratings WHERE week = 99").item() == 134
    assert rows(db, 'SELECT count(*) FROM "my picks"').item() == 134


@pytest.fixture
def before_teams(tmp_path):
    """A warehouse of a release that had no table `teams`."""
    shutil.unpack_archive(Path(__file__).with_name("format_1.tar.xz"), tmp_path)
    return tmp_path / "lrmc.duckdb"


@pytest.mark.parametrize(
    ("made", "mended"),
    [
        ("CREATE MACRO team_id_or_null(x) AS x", "DROP MACRO team_id_or_null"),
        ("CREATE TABLE teams (id INTEGER); CREATE TABLE my_teams (id INTEGER)", "ALTER TABLE teams RENAME TO clubs"),
        ("CREATE TABLE teams (id INTEGER); CREATE INDEX by_id ON teams (id)", "DROP INDEX by_id"),
    ],
)
def test_an_upgrade_that_a_namesake_stopped_goes_through_once_that_is_mended(before_teams, made, mended):
    write(before_teams, made)
    with pytest.raises(LrmcError, match="has a name that lrmc now uses"):
        run(before_teams)
    write(before_teams, mended)
    run(before_teams)


def test_an_upgrade_names_what_read_a_renamed_table(before_teams, caplog):
    write(
        before_teams,
        """
        CREATE TABLE Teams AS SELECT 7 AS team_id;
        CREATE VIEW favourites AS FROM main."Teams";
        CREATE MACRO how_many() AS (SELECT count(*) FROM teams);
        CREATE SCHEMA mine;
        CREATE MACRO mine.listed() AS TABLE FROM query_table('teams');
        CREATE VIEW mine.teams AS FROM best_teams;
        """,
    )
    run(before_teams)
    assert rows(before_teams, "FROM my_teams").item() == 7
    assert "my_teams where they mean yours: macro how_many, macro mine.listed, view favourites." in caplog.text


def test_each_renamed_table_is_told_of_once(before_teams, caplog):
    write(before_teams, "CREATE TABLE teams (id INTEGER)")
    with open_warehouse(before_teams):
        pass
    # The published file is still the earlier release's, so this name is still free there.
    write(before_teams, "CREATE TABLE coaches (id INTEGER)")
    run(before_teams)
    assert [caplog.text.count(f"of that name is my_{name}.") for name in ("teams", "coaches")] == [1, 1]
