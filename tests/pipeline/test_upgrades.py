"""A later release meets an earlier one's file. A later release is a copy of the source, added to."""

import re
import shutil
from pathlib import Path

import duckdb
import pytest

import lrmc
from lrmc.model.version import MODEL_VERSION
from lrmc.warehouse.formats import FORMAT_VERSION
from lrmc_assets.runtime import running
from support import ROOT, assert_same_numbers, release, rows

pytestmark = pytest.mark.integration

HISTORY = "SELECT publication, published_at, team_id, rating FROM published_ratings WHERE publication <= 2 ORDER BY ALL"
ODDS = "SELECT season, week, team_id, playoff, national_title FROM "
MANUAL = (ROOT / "docs" / "developing.md").read_text()
NEW_TABLE, NEW_ASSET = (re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[0] for language in ("sql", "py"))
WIDER_TABLE = """-- Each game won by 35 or more.
-- Key: game_id
CREATE TABLE blowouts (
    season INTEGER,
    game_id BIGINT,
    margin INTEGER, -- Home points minus away points.
    gap INTEGER -- The winner's points minus the loser's.
);
"""
WIDER_ASSET = """
@table(group="forecasts", inputs={"fbs_games": 0})
def blowouts(fbs_games):
    "The routs."
    margin = pl.col("home_points") - pl.col("away_points")
    return fbs_games.select("season", "game_id", margin=margin, gap=margin.abs()).filter(pl.col("gap") >= 35)
"""


@pytest.fixture
def format_1(cli, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format_1.tar.xz"), tmp_path)
    return cli


def as_stored(db, sql):
    with duckdb.connect(db, read_only=True) as connection:
        return connection.sql(sql).fetchall()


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
    later = release(tmp_path / "later", {"pipeline/lrmc/model/version.py": 'MODEL_VERSION += "-later"'})
    assert "Published" in cli.spawn("upgrade", env=later).succeeds().err
    assert [as_stored(cli.db, sql) for sql in kept] == before
    assert set(as_stored(cli.db, ODDS + "published_odds")) >= set(odds)


def test_every_reading_command_works_on_format_1_and_leaves_it_as_it_is(
    format_1, tmp_path, tmp_path_factory, monkeypatch
):
    before = format_1.db.read_bytes()
    # Each command would make the same copy again.
    copy = running.upgraded_copy(format_1.db, tmp_path_factory.mktemp("upgraded"))
    monkeypatch.setattr(running, "upgraded_copy", lambda db, folder: Path(shutil.copy(copy, folder)))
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


@pytest.mark.slow
def test_a_retuned_constant_never_leaves_two_models_in_one_answer(published, league_source, tmp_path):
    retuned = release(tmp_path / "next", {"pipeline/lrmc/model/constants.py": "TUNED = Constants(decay=0.7)"})
    game, score = rows(
        published.db, "SELECT game_id, home_points || '-' || away_points FROM fbs_games WHERE season = 2023"
    ).row(0)

    def stored():
        return dict(as_stored(published.db, "SELECT team_id, rating FROM ratings WHERE season = 2023"))

    def with_the_score_as_it_is():
        moves = published.spawn("whatif", "--game", game, "--score", score, "--format", "json", env=retuned).rows
        assert max(abs(row["rating_change"]) for row in moves) < 1e-9
        return {row["team_id"]: row["rating"] for row in moves}

    old, before_a_run = stored(), with_the_score_as_it_is()
    published.spawn("refresh", "--season", 2025, "--source", league_source, env=retuned).succeeds()
    assert stored() != pytest.approx(old, abs=0.1)
    assert before_a_run == pytest.approx(stored())
    assert with_the_score_as_it_is() == pytest.approx(stored())
    ((version,),) = as_stored(published.db, "SELECT DISTINCT model_version FROM seasons WHERE is_rated")
    assert version != MODEL_VERSION
    assert as_stored(published.db, "SELECT DISTINCT season, is_new_model FROM rating_changes ORDER BY 1") == [
        (2023, True),
        (2024, True),
        (2025, True),
    ]


@pytest.mark.slow
def test_the_manuals_new_asset_and_then_a_new_column_reach_every_season_with_no_source(published, league_db, tmp_path):
    def upgrade(name, table, asset):
        added = {"sql/lrmc_sql/tables/blowouts.sql": table, "assets/lrmc_assets/rating.py": asset}
        published.spawn("upgrade", env=release(tmp_path / name, added)).succeeds()
        return as_stored(published.db, "FROM blowouts ORDER BY ALL")

    routs = as_stored(
        league_db, "SELECT season, game_id, home_points - away_points AS margin FROM fbs_games ORDER BY ALL"
    )
    routs = [rout for rout in routs if rout[0] >= 2023 and abs(rout[2] or 0) >= 35]
    assert {season for season, _, _ in routs} == {2023, 2024, 2025}
    assert upgrade("next", NEW_TABLE, NEW_ASSET) == routs
    assert upgrade("later", WIDER_TABLE, WIDER_ASSET) == [(*rout, abs(rout[2])) for rout in routs]
    # And back, which drops what only that release declared.
    published("upgrade").succeeds()
    assert_same_numbers(published.db, league_db)
    assert as_stored(published.db, "FROM duckdb_tables() WHERE table_name = 'blowouts'") == []
