import csv
import io
import subprocess
import sys

import polars as pl
import pytest

from support import Cli, game, league, raw, rows, write_source


@pytest.fixture
def read(league_db):
    return Cli(league_db)


def test_top_in_each_format(read, league_db):
    stored = rows(league_db, "FROM ratings WHERE season = 2025 ORDER BY rank LIMIT 25")
    assert read.json("top") == stored.to_dicts()
    assert pl.read_csv(io.StringIO(read("top", "--format", "csv").out))["rating"].equals(stored["rating"])
    best = stored.row(0, named=True)
    assert (
        f"| {best['team']} | {best['conference']} | {best['wins']}-{best['losses']} |"
        in read("top", "--format", "markdown").out
    )
    assert read("top").out.splitlines()[0] == "2025, week 9, games through 25 Oct 2025"


def test_top_of_a_conference_in_an_earlier_week(read):
    shown = read.json("top", "--season", 2024, "--week", 3, "--conference", "great pl", "-n", 99)
    assert [(row["season"], row["week"], row["conference"]) for row in shown] == [(2024, 3, "Great Plains")] * 16


@pytest.mark.parametrize(("typed", "meant"), [("GREAT PL", "Great Plains"), ("g", None), ("?", None), ("zz", None)])
def test_sql_and_the_commands_find_the_same_conference(read, typed, meant):
    assert read.json("sql", f"SELECT conference_of('{typed}', 2025) AS found") == [{"found": meant}]
    assert (read("top", "--conference", typed).code == 0) == bool(meant)


def test_reading_commands_load_neither_dagster_nor_the_model(league_db):
    code = "import sys, lrmc.cli; lrmc.cli.app(sys.argv[1:], standalone_mode=False)"
    code += "; sys.exit(str({'dagster', 'polars', 'numpy'} & set(sys.modules) or '') or 0)"
    for command in ["top"], ["status"], ["predict"], ["odds"], ["sql", "FROM ratings"]:
        done = subprocess.run([sys.executable, "-c", code, *command, "--db", league_db], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr


def test_sql_keeps_repeated_names_types_and_an_empty_results_header(read):
    assert read.json("sql", "SELECT 1 AS a, 2.5 AS a, 'nan'::DOUBLE AS b, DATE '2025-01-02' AS c") == [
        {"a": 1, "a_1": 2.5, "b": None, "c": "2025-01-02"}
    ]
    assert read("sql", "SELECT team, rank FROM ratings LIMIT 0", "--format", "csv").out == "team,rank\n"
    for statement in "DESCRIBE ratings", "SHOW TABLES", "EXPLAIN FROM ratings", "SELECT 1; FROM ratings LIMIT 1":
        assert "rating" in read("sql", statement).succeeds().out.lower()


def test_team_explains_the_rating(read):
    best = read.json("top")[0]
    parts = read.json("team", best["team"].upper())
    assert len(parts) == best["wins"] + best["losses"] + 1
    assert sum(part["contribution"] for part in parts) == pytest.approx(best["rating"])
    assert all(words in read("team", *best["team"].split()).out for words in ("Preseason prior", "Still to play"))
    read("team", "x" + best["team"][1:]).fails("Did you mean", best["team"])


def test_predict_shows_the_coming_week_and_writes_the_contests_file(read, tmp_path):
    games = read.json("predict", "--pickem", tmp_path / "picks.csv")
    assert {(row["week"], row["rating_week"]) for row in games} == {(10, 9)}
    picks = pl.read_csv(tmp_path / "picks.csv")
    assert picks.rows() == [(g["game_id"], g["home_team"], g["away_team"], -g["home_margin"]) for g in games]
    assert picks.columns == ["id", "home", "away", "predicted"]
    sure = max(games, key=lambda row: row["home_margin"])
    assert (
        f"{sure['home_team']} by {sure['home_margin']:.0f}, {sure['home_win_probability']:.0%}" in read("predict").out
    )


def test_a_matchup_agrees_with_the_stored_prediction(read):
    stored = read.json("predict", "--week", 5)[0]
    teams = stored["home_team"], stored["away_team"]
    (asked,) = read.json("predict", *teams, "--week", 5)
    assert asked == pytest.approx({name: stored[name] for name in asked})
    (one,), (other,) = (read.json("predict", *pair, "--neutral") for pair in (teams, teams[::-1]))
    assert one["home_win_probability"] + other["home_win_probability"] == pytest.approx(1)


def test_whatif_supplies_results_and_stores_nothing(read):
    before, (first, second, *_) = read.db.read_bytes(), read.json("predict")
    moves = read.json(
        "whatif", "--game", first["game_id"], "--score", "90-3", "--game", second["game_id"], "--score", "3-90"
    )
    change = {row["team"]: row["rating_change"] for row in moves[:4]}
    assert change[first["home_team"]] > 0 > change[first["away_team"]]
    assert change[second["home_team"]] < 0 < change[second["away_team"]]
    assert read.db.read_bytes() == before


def test_backtest_agrees_with_the_stored_predictions_and_says_what_is_missing(read, league_source):
    outcome = read("backtest", "2023-24", "--format", "json")
    assert all(f"{name} is left out" in outcome.err for name in ("elo", "line", "home-and-home"))
    overall = {row["system"]: row["mae"] for row in outcome.rows if row["breakdown"] == "overall"}
    assert list(overall) == ["rating", "common-opponents", "binomial", "bayes", "random-walker", "srs"]
    stored = rows(
        read.db, "SELECT avg(abs(error)) FROM scorecard JOIN fbs_games USING (game_id, season) WHERE season < 2025"
    )
    assert overall["rating"] == pytest.approx(stored.item())
    assert overall["rating"] == min(overall.values())
    assert read.json("backtest", "2023-24", "--source", league_source)[0]["mae"] == pytest.approx(overall["rating"])


def test_a_bare_date_is_shown_as_it_is(cli, tmp_path):
    (tmp_path / "games.csv").write_text("date,home,away,home_score,away_score\n2024-09-07,Elm,Oak,21,14\n")
    cli("backfill", 2024, "--source", "games.csv").succeeds()
    assert "games through 7 Sep 2024" in cli("top").out


def test_output_is_utf_8_in_any_locale(cli, tmp_path):
    source = write_source(tmp_path, raw(game(1, 1, 2, 7, 3, home_team="San José")))
    outcome = cli.spawn(
        "rate", source, "--method", "random-walker", env={"PYTHONIOENCODING": "ascii"}, encoding="utf-8"
    )
    assert "San José" in outcome.succeeds().out


def test_names_stay_text(cli, tmp_path):
    games = raw(game(1, 1, 2, 7, 3, home_team="=1+1", away_team="[bold]A|B<i>\x1b[31m"))
    command = "rate", write_source(tmp_path, games), "--slope", 0.02, "--home-edge", 0
    assert next(csv.DictReader(io.StringIO(cli(*command, "--format", "csv").out)))["team"] == "'=1+1"
    assert cli.json(*command)[0]["team"] == "=1+1"
    assert r"\[bold\]A\|B\<i\>" in cli(*command, "--format", "markdown").out
    assert "[bold]A|B<i>" in cli(*command).out
    assert "\x1b" not in cli(*command).out


def test_rate_prints_every_team_of_a_plain_file_and_makes_no_database(cli, tmp_path):
    league(2022, 2022).select("home_team", "away_team", "home_points", "away_points").write_csv(tmp_path / "g.csv")
    assert len(cli.json("rate", "g.csv")) > 200
    assert [path.name for path in tmp_path.iterdir()] == ["g.csv"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["top", "--season", 1999], "has 2023-2025"),
        (["top", "--week", 40], "from week 0 to 9"),
        (["top", "--conference", "Grate Plains"], "Did you mean Great Plains"),
        (["team", "state"], "could be"),
        (["team", "'; DROP TABLE ratings; --"], "No team is named"),
        (["sql", "FROM nowhere"], "nowhere"),
        (["sql", "DELETE FROM ratings"], "read-only"),
        (["predict", "one"], "two teams"),
        (["predict", "--week", 50], "has no games"),
        (["predict", "--pickem", "missing/picks.csv"], "missing/picks.csv"),
        (["odds", "--season", 2023], "start in 2024"),
        (["whatif", "--game", 1, "--score", "3-7"], "No game has the id 1"),
        (["whatif", "--game", 202500000, "--score", "lots"], "Cannot read the score"),
        (["backtest", "2010-2012"], "no finished games of 2010"),
        (["backfill", "2024-2015"], "backwards"),
        (["backfill", "last year"], "Cannot read"),
        (["backfill", "1900"], "run from 1978"),
        (["refresh", "--source", "nowhere"], "nowhere"),
        (["refresh", "--source", "cfbd"], "CFBD_API_KEY"),
        (["rate", "missing.csv"], "missing.csv"),
    ],
    ids=str,
)
def test_a_mistake_gets_a_message(published, command, message):
    published(*command).fails(message)


def test_reading_without_a_warehouse_says_how_to_make_one(cli):
    cli("top").fails("lrmc refresh")
    assert not cli.db.exists()
