"""A model file, from the command to every answer."""

import re
import shutil

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import lrmc
from feeds import feeds_of, lines_of, polls_of
from loopback import Loopback
from support import ROOT, Cli, assert_same_numbers, league, release, rows

pytestmark = [pytest.mark.integration, pytest.mark.xdist_group("model")]

GAMES = league(2022, 2025)
TEAM = GAMES.filter(season=2025, week=10)["home_team"][0]
WHY = "Quarterback <b>out</b>"
MODEL = f"""
lines = true
preseason = "mine.csv"
[constants]
decay = 0.9
sharpness = 1.2
[[adjustments]]
team = "{TEAM.lower()}"
season = 2025
points = -7
from_week = 8
why = "{WHY}"
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A warehouse of the default model, and a copy that was then given the user's with no source in reach."""
    folder = tmp_path_factory.mktemp("model")
    (folder / "mine.csv").write_text(f"team,season,rating\n{TEAM},2025,12\n")
    (folder / "mine.toml").write_text(MODEL)
    spreads = lines_of(GAMES).select("game_id", "season", provider=pl.lit("A"), spread=-pl.col("market_home_margin"))
    with Loopback(GAMES, spreads, polls_of(GAMES), feeds_of(GAMES)) as server:
        Cli(folder / "default.duckdb").spawn(
            "backfill", "2024-2025", "--allow-shrink", env=server.environment
        ).succeeds()
    cli = Cli(shutil.copy(folder / "default.duckdb", folder / "mine.duckdb"))
    cli("upgrade", "--model", folder / "mine.toml").succeeds()
    return folder


@pytest.fixture
def mine(made):
    return Cli(made / "mine.duckdb")


def test_python_and_whatif_give_the_warehouses_numbers(made, mine):
    stored = rows(mine.db, "FROM ratings WHERE season = 2025")
    with lrmc.connect(mine.db) as own, lrmc.connect(made / "default.duckdb") as default:
        for rated in lrmc.rate(own), lrmc.rate(default, model=made / "mine.toml"):
            assert_frame_equal(rated, stored, rel_tol=1e-9, abs_tol=1e-9)
        usual = rows(made / "default.duckdb", "FROM ratings WHERE season = 2025")
        assert_frame_equal(lrmc.rate(default), usual, rel_tol=1e-9, abs_tol=1e-9)
    assert usual.sort("team_id")["lrmc_rating"].equals(stored.sort("team_id")["lrmc_rating"])
    game, score = rows(
        mine.db, "SELECT game_id, home_points || '-' || away_points FROM fbs_games WHERE season = 2025"
    ).row(0)
    moves = mine.json("whatif", "--game", game, "--score", score)
    assert {row["team_id"]: row["rating"] for row in moves} == pytest.approx(
        dict(stored.select("team_id", "rating").rows())
    )


@pytest.mark.parametrize(("season", "week"), [(2025, 9), (2024, 19)])
def test_explanations_stay_exact(mine, season, week):
    parts = f"SELECT team_id, sum(contribution) AS total FROM rating_parts({season}, {week}) GROUP BY 1"
    teams = rows(mine.db, f"FROM ({parts}) JOIN (FROM ratings WHERE season = {season}) USING (team_id)")
    assert teams["total"].to_list() == pytest.approx(teams["rating"].to_list(), abs=1e-6)
    summed = "SELECT season, team_id, sum(points) AS total FROM prior_parts GROUP BY ALL"
    assert (
        rows(mine.db, f"SELECT max(abs(total - prior)) FROM ({summed}) JOIN priors USING (season, team_id)").item()
        < 1e-9
    )


def test_every_answer_says_whose_model_it_is_and_why(mine, tmp_path):
    assert "yours, mine.toml" in mine("status").succeeds().out
    explained = mine("team", TEAM).succeeds().out
    for words in (
        f"Your adjustment +7.0 ({WHY})",
        f"Your adjustment -7.0 ({WHY})",
        "Your preseason rating",
        "Closing line",
    ):
        assert words in explained
    mine("site", "--out", tmp_path).succeeds()
    team_id = rows(mine.db, f"SELECT team_id_of('{TEAM}')").item()
    page = (tmp_path / f"team-{team_id}.html").read_text()
    assert all(
        words in page for words in ("own model, mine.toml", "Quarterback &lt;b&gt;out", "Closing lines of played")
    )
    assert rows(mine.db, "SELECT bool_and(is_new_model) FROM rating_changes").item()


def test_a_matchup_is_forecast_as_the_listed_game_is_but_for_rest(mine):
    game = rows(mine.db, f"FROM predictions WHERE season = 2025 AND week = 10 AND home_team = '{TEAM}'").row(
        0, named=True
    )
    rest = f"SELECT coalesce(sum(if(team_id = {game['home_team_id']}, 1, -1) * points), 0) FROM game_parts"
    rest = rows(mine.db, f"{rest} WHERE part = 'rest' AND game_id = {game['game_id']}").item()
    assert mine.json("predict", TEAM, game["away_team"])[0]["home_margin"] + rest == pytest.approx(game["home_margin"])


def test_the_backtest_scores_it_beside_the_default(made, mine):
    given = Cli(made / "default.duckdb").json("backtest", 2025, "--model", made / "mine.toml")
    assert given == mine.json("backtest", 2025)
    overall = {row["system"]: row for row in given if row["breakdown"] == "overall"}
    stored = (
        "SELECT avg(abs(home_points - away_points - home_margin)) FROM scorecard SEMI JOIN fbs_games USING (game_id)"
    )
    assert overall["model"]["mae"] == pytest.approx(rows(mine.db, f"{stored} WHERE season = 2025").item())
    assert overall["model"]["mae_difference"] == pytest.approx(overall["model"]["mae"] - overall["rating"]["mae"])
    assert overall["model"]["mae_difference_se"] > 0


@pytest.mark.slow
def test_it_is_remembered_a_bad_file_stores_nothing_and_an_empty_one_restores_the_default(made, cli, server, tmp_path):
    shutil.copy(made / "mine.duckdb", cli.db)
    server.polls, server.feeds = polls_of(GAMES), feeds_of(GAMES)
    server.lines = lines_of(GAMES).select(
        "game_id", "season", provider=pl.lit("A"), spread=-pl.col("market_home_margin")
    )
    file = tmp_path / "next.toml"
    file.write_text('[[adjustments]]\nteam = "Nowhere U"\nseason = 2025\npoints = 3')
    cli("refresh", "--season", 2025, "--model", file).fails("next.toml", "Nowhere U")
    cli("refresh", "--season", 2025).succeeds()
    assert_same_numbers(cli.db, made / "mine.duckdb")

    shutil.copy(made / "mine.csv", tmp_path)
    file.write_text(MODEL.replace("-7", "-3"))
    assert "Published 2025 " in cli("upgrade", "--model", file).succeeds().err
    file.write_text("")
    cli("upgrade", "--model", file).succeeds()
    assert_same_numbers(cli.db, made / "default.duckdb")
    assert cli.json("status")[0]["model_file"] is None


@pytest.mark.slow
def test_the_manuals_new_input_takes_its_feed_and_one_entry(published, tmp_path):
    manual = (ROOT / "docs" / "developing.md").read_text().partition("### An input")[2]
    (table,), (feed, entry) = (re.findall(rf"```{language}\n(.*?)```", manual, re.DOTALL) for language in ("sql", "py"))
    added = {
        "sql/lrmc_sql/tables/starters.sql": table,
        "pipeline/lrmc/sources/feeds/optional.py": feed,
        "pipeline/lrmc/model/rating/inputs.py": entry,
    }
    later = release(tmp_path / "later", added)
    source = tmp_path / "source"
    source.mkdir()
    GAMES.write_parquet(source / "games.parquet")
    team_id = rows(published.db, f"SELECT team_id_of('{TEAM}')").item()
    (source / "starters_2025.json").write_text(f'[{{"teamId": {team_id}, "starters": 21}}]')

    published.spawn("refresh", "--season", 2025, "--source", source, env=later).succeeds()
    assert re.search(r"Returning starters +\+2\.0", published.spawn("team", TEAM, env=later).succeeds().out)
    assert "returning starters 2025" in published.spawn("status", env=later).out
    rated, stored = (
        published.spawn(*words, "--format", "json", env=later).rows for words in (["rate", source], ["top"])
    )
    assert [row["rating"] for row in rated[:25]] == pytest.approx([row["rating"] for row in stored])
