"""A later release meets an earlier one's file. A later release is a copy of the source, edited."""

import os
import re
import shutil
from pathlib import Path

import duckdb
import pytest

import lrmc
from lrmc.model.version import MODEL_VERSION
from lrmc.warehouse.formats import FORMAT_VERSION
from support import ROOT, assert_same_numbers, rows

pytestmark = pytest.mark.integration

HISTORY = "SELECT publication, published_at, team_id, rating FROM published_ratings WHERE publication <= 2 ORDER BY ALL"
ODDS = "SELECT season, week, team_id, playoff, national_title FROM "
ABOVE_THE_CHAINS = "ROW_SUMS = "
MANUAL = (ROOT / "docs" / "developing.md").read_text()
NEW_TABLE, NEW_ASSET = (re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[0] for language in ("sql", "py"))


@pytest.fixture
def format_1(cli, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format_1.tar.xz"), tmp_path)
    return cli


def as_stored(db, sql):
    with duckdb.connect(db, read_only=True) as connection:
        return connection.sql(sql).fetchall()


def release(folder, *edits):
    """The environment in which `python -m lrmc` is the source with each (file, old, new) replaced."""
    for package in "pipeline", "assets", "sql":
        shutil.copytree(ROOT / package, folder / package)
    for file, old, new in edits:
        text = (folder / file).read_text()
        assert old in text
        (folder / file).write_text(text.replace(old, new))
    return {"PYTHONPATH": os.pathsep.join(str(folder / package) for package in ("pipeline", "assets", "sql"))}


@pytest.mark.parametrize(
    ("sample", "also_kept"),
    [
        ("format_2.tar.xz", []),
        (
            "format_3.tar.xz",
            [
                "SELECT publication, week, team_id, final FROM published_odds WHERE publication <= 2 ORDER BY ALL",
                "SELECT table_name, season, week, source, answered_at FROM fetches ORDER BY ALL",
                "SELECT game_id, points, why FROM game_parts WHERE why IS NOT NULL ORDER BY ALL",
            ],
        ),
    ],
)
def test_a_released_file_stays_whole_through_a_later_releases_upgrade(cli, tmp_path, sample, also_kept):
    shutil.unpack_archive(Path(__file__).with_name(sample), tmp_path)
    kept = [
        *also_kept,
        HISTORY,
        "FROM my_notes",
        "SELECT game_id, home_team, away_team, home_points, away_points FROM raw_games ORDER BY ALL",
        *(f"SELECT count(*) FROM {table}" for table in ("box_scores", "recruiting", "coaches", "teams", "ratings")),
    ]
    before = [as_stored(cli.db, sql) for sql in kept]
    assert all(found and found != [(0,)] for found in before)
    odds = as_stored(cli.db, ODDS + "season_odds")
    assert odds
    assert len(cli.json("top")) == 25
    later = release(tmp_path / "later", ("pipeline/lrmc/model/version.py", "REVISION = ", "REVISION = 1 + "))
    assert "Published" in cli.spawn("upgrade", env=later).succeeds().err
    assert [as_stored(cli.db, sql) for sql in kept] == before
    assert set(as_stored(cli.db, ODDS + "published_odds")) >= set(odds)


def test_every_reading_command_works_on_format_1_and_leaves_it_as_it_is(format_1, tmp_path):
    before = format_1.db.read_bytes()
    ((game, home, away, score),) = as_stored(
        format_1.db,
        "SELECT game_id, home_team, away_team, home_points || '-' || away_points FROM fbs_games LIMIT 1",
    )
    for command in (
        ["top"],
        ["team", home],
        ["predict"],
        ["predict", home, away],
        ["odds"],
        ["status"],
        ["site"],
        ["backtest", 2025],
        ["sql", "FROM ratings"],
    ):
        assert "lrmc upgrade" in format_1(*command).succeeds().err
    moves = format_1.json("whatif", "--game", game, "--score", score)
    assert max(abs(row["rating_change"]) for row in moves) < 1e-9
    assert format_1.db.read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["lrmc.duckdb", "site"]
    with lrmc.connect(format_1.db) as connection, pytest.raises(duckdb.Error, match="read-only"):
        connection.execute("DELETE FROM ratings")


def test_upgrade_keeps_the_history_and_the_analysts_work_and_equals_a_fresh_run(format_1, tmp_path):
    with duckdb.connect(format_1.db) as connection:
        connection.execute("CREATE TABLE raw_polls AS SELECT 'mine' AS note; CREATE INDEX by_team ON ratings (team)")
        connection.execute("CREATE VIEW my_best AS SELECT max(rating) AS best FROM ratings")
    history, seasons = (
        as_stored(format_1.db, HISTORY),
        as_stored(format_1.db, "SELECT season FROM seasons WHERE is_rated"),
    )
    assert "is my_raw_polls" in format_1("upgrade").succeeds().err
    assert as_stored(format_1.db, HISTORY) == history
    assert as_stored(format_1.db, "SELECT note, best > 0, index_name FROM my_raw_polls, my_best, duckdb_indexes()") == [
        ("mine", True, "by_team")
    ]
    assert as_stored(format_1.db, "SELECT format_version FROM warehouse_info") == [(FORMAT_VERSION,)]
    assert sorted(
        as_stored(format_1.db, f"SELECT season FROM seasons WHERE model_version = '{MODEL_VERSION}'")
    ) == sorted(seasons)
    assert "up to date" in format_1("upgrade").succeeds().err

    stored = rows(format_1.db, "SELECT rating FROM ratings WHERE season = 2025")["rating"]
    assert stored.to_list() == pytest.approx(lrmc.rate(rows(format_1.db, "FROM raw_games"))["rating"].to_list())


def test_a_run_upgrades_format_1_by_itself(format_1):
    history = as_stored(format_1.db, HISTORY)
    format_1("demo").succeeds()
    assert as_stored(format_1.db, HISTORY) == history
    assert as_stored(
        format_1.db, "SELECT max(publication), max(format_version) FROM published_ratings, warehouse_info"
    ) == [(3, FORMAT_VERSION)]


def test_a_retuned_constant_never_leaves_two_models_in_one_answer(published, league_source, tmp_path):
    retuned = release(
        tmp_path / "next", ("pipeline/lrmc/model/constants.py", "decay: float = 0.9", "decay: float = 0.7")
    )
    game, score = rows(
        published.db, "SELECT game_id, home_points || '-' || away_points FROM fbs_games WHERE season = 2023"
    ).row(0)

    def biggest_move():
        moves = published.spawn("whatif", "--game", game, "--score", score, "--format", "json", env=retuned).rows
        return max(abs(row["rating_change"]) for row in moves)

    assert biggest_move() < 1e-9
    published.spawn("refresh", "--season", 2025, "--source", league_source, env=retuned).succeeds()
    assert biggest_move() < 1e-9
    ((version,),) = as_stored(published.db, "SELECT DISTINCT model_version FROM seasons WHERE is_rated")
    assert version != MODEL_VERSION
    assert as_stored(published.db, "SELECT DISTINCT season, is_new_model FROM rating_changes ORDER BY 1") == [
        (2023, True),
        (2024, True),
        (2025, True),
    ]


def test_a_new_column_and_the_manuals_new_asset_reach_every_season_with_no_source(published, league_db, tmp_path):
    later = release(
        tmp_path / "next",
        ("sql/lrmc_sql/tables/priors.sql", "    prior DOUBLE,", "    twice DOUBLE, -- Doubled.\n    prior DOUBLE,"),
        ("assets/lrmc_assets/rating.py", ABOVE_THE_CHAINS, NEW_ASSET + ABOVE_THE_CHAINS),
        (
            "pipeline/lrmc/model/rating/priors.py",
            '"prior_precision": ',
            '"twice": 2 * sd, "prior_precision": ',
        ),
    )
    (tmp_path / "next/sql/lrmc_sql/tables/blowouts.sql").write_text(NEW_TABLE)
    published.spawn("upgrade", env=later).succeeds()
    assert as_stored(published.db, "SELECT count(DISTINCT season), count(*) - count(twice) FROM priors") == [(3, 0)]
    assert as_stored(published.db, "SELECT season FROM blowouts GROUP BY ALL ORDER BY ALL") == [
        (2023,),
        (2024,),
        (2025,),
    ]
    # And back, which drops what only that release declared.
    published("upgrade").succeeds()
    assert_same_numbers(published.db, league_db)
    assert as_stored(published.db, "FROM duckdb_tables() WHERE table_name = 'blowouts'") == []
