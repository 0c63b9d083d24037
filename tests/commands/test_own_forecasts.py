import json
import statistics
from datetime import datetime

import polars as pl
import pytest

from lrmc.model.backtest.accuracy import verdicts
from support import Cli, game, raw, rows, write_source

NAMES = ["Ohio State", "Oregon", "Miami", "Miami (OH)", "Texas", "San José State"]
# Id, home, away, margin and week. Ohio State and Oregon meet again in a bowl, which the source lists in week 1.
GAMES = [
    (11, 1, 2, 7, 2),
    (12, 3, 4, 20, 2),
    (13, 5, 6, 30, 2),
    (14, 4, 1, -25, 3),
    (15, 6, 2, -14, 3),
    (16, 5, 3, 3, 3),
]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    def played(game_id, home, away, margin, week, season=2019, **changes):
        names = {"home_team": NAMES[home - 1], "away_team": NAMES[away - 1]}
        return game(game_id, home, away, 30 + margin, 30, season=season, week=week, **names, **changes)

    bowl = played(17, 2, 1, -10, 1, season_type="postseason", neutral_site=True, kickoff=datetime(2020, 1, 2, 1))
    earlier = [played(game_id + 100, *rest, season=2018) for game_id, *rest in GAMES]
    return write_source(tmp_path_factory.mktemp("games"), raw(*earlier, *(played(*each) for each in GAMES), bowl))


@pytest.fixture(scope="module")
def stored(source):
    read = Cli(source.with_name("lrmc.duckdb"))
    read("backfill", "2018-2019", "--source", source).succeeds()
    return read


@pytest.fixture
def score(stored, tmp_path):
    def run(text, *options, seasons=2019, name="mine.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return stored("backtest", seasons, "--forecasts", tmp_path / name, "--format", "json", *options)

    return run


def yours(outcome):
    (row,) = (row for row in outcome.rows if (row["breakdown"], row["system"]) == ("overall", "yours"))
    return row["games"], row["mae"]


# Each has Ohio State by 6 in the game that it won by 7, or by 9 in the bowl that it won by 10.
@pytest.mark.parametrize(
    "text",
    [
        "game_id,home_margin\n11,6\n12,",
        "game_id,week,date,home_margin,pred_margin\n11,2a,Saturday,6,40",
        "gameId,predictedMargin\n11,6",
        "id,home,away,predicted\n11,Ohio State,Oregon,-6",
        "id,home,away,predicted\n11,Oregon,Ohio State,6",
        "id,home,away,predicted\n11,The Bucks,Oregon,-6",
        "id,week,home,away,margin\n13,2,Ohio State,Oregon,6",
        "season,week,home_team,away_team,pred_margin\n2019,2,Ohio St.,Oregon Ducks,6",
        "week,home,away,model_spread,spread\nWeek 2,OSU,Oregon,-6,-20",
        "week,home,away,pred_margin,pred_spread\n2,Ohio State,Oregon,6,-6",
        "week,home,away,home_score,away_score,pred_home_score,pred_away_score\n2,Ohio State,Oregon,37,30,30.5,24.5",
        "week,home,away,predicted_winner,margin\n2,Oregon,Ohio State,Ohio State,6",
        "week,favorite,underdog,spread\n2,Ohio State,Oregon,6",
        "week,team,opponent,margin\n2,Oregon,Ohio State,-6\n2,Ohio State,Oregon,6",
        "date,home,away,prediction\n2019-09-07,Ohio State,Oregon,6",
        "date,home,away,margin\n2020-01-01,Ohio State,Oregon,9",
        "year,date,home,away,margin\n2020,2020-01-02,Oregon,Ohio State,-9",
        "week,season_type,home,away,margin\n1,postseason,Ohio State,Oregon,9",
        "week,home,away,margin\n17,Ohio State,Oregon,9",
        "My picks\n\nWeek;Away;Home;Projected Margin\n2;Oregon;Ohio State;6,0",
    ],
)
def test_a_forecast_is_read_as_its_owner_keeps_it(score, text):
    assert yours(score(text)) == (1, 1)


def test_json_and_a_source_are_read_alike(score, source):
    text = json.dumps([{"week": 2, "homeTeam": "San Jose St", "awayTeam": "Texas Longhorns", "predictedMargin": -28}])
    assert yours(score(text, name="mine.json")) == yours(score(text, "--source", source, name="mine.json")) == (1, 2)


def test_it_says_how_the_file_was_read_and_what_was_not_matched(score):
    outcome = score("week,home,away,spread\n2,Oregon,Ohio State,6\n2,Nowhere,Texas,1\n9,Texas,Miami,1")
    assert yours(outcome) == (1, 1)
    for words in (
        "games are found by 'home', 'away', 'week'",
        "'spread', read as away minus home",
        "matched in 2019: 1, 1 of them given from the away side. Rows not matched: 2",
        "row 3: no team is named 'Nowhere'",
        "row 4: 'Texas' v 'Miami' is cancelled or not listed in week 9",
    ):
        assert words in outcome.err


def test_the_season_comes_from_a_column_or_the_dates(score):
    for text in "season,home,away,margin\n2018,Texas,Miami,2", "date,home,away,margin\n2018-09-14,Texas,Miami,2":
        outcome = score(text, seasons="2018-2019")
        assert {row["season"] for row in outcome.rows} == {None, 2018}
        score(text).fails("None of the forecasts")
    score("week,home,away,margin\n3,Texas,Miami,2", seasons="2018-2019").fails("row 2", "Add a season")
    assert yours(score("id,home,away,predicted\n16,Texas,Miami,-2\n116,Texas,Miami,-9")) == (1, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("home,away,margin\nOregon,Ohio State,3", "could be the game of week 2 or 4"),
        ("game_id,pred_margin,model_margin\n11,3,4", "'pred_margin', 'model_margin'"),
        ("game_id,home_margin\n11,3\n11,3", "forecast twice"),
        ("week,team,opponent,margin\n2,Oregon,Ohio State,6\n2,Ohio State,Oregon,6", "forecast twice"),
        ("game_id,mine\n11,3", "--column home_margin=HEADER"),
        ("us,them,margin\nTexas,Miami,3", "--column home_team=HEADER"),
        ("game_id,home_margin\n,3", "row 2: the game is missing"),
        ("home,away,pred_winner,margin\nTexas,Miami,Oregon,3", "'Oregon' is not one side"),
    ],
)
def test_an_unclear_file_is_refused(score, text, message):
    score(text).fails(message)


def test_column_names_the_headers_of_the_forecasts_and_of_the_source(score, source, tmp_path):
    text = "us,them,mine\nTexas,Miami,2"
    teams = "--column", "home_team=us", "--column", "away_team=them"
    assert yours(score(text, *teams, "--column", "margin=mine")) == (1, 1)
    assert yours(score(text, *teams, "--column", "spread=mine")) == (1, 5)
    score(text, *teams, "--column", "spread=other").fails("no column 'other'")

    renamed = write_source(tmp_path, pl.read_parquet(source).rename({"home_team": "first"}))
    columns = "home_team=first", "forecasts.home_team=us", "forecasts.away_team=them", "home_margin=mine"
    assert yours(score(text, "--source", renamed, *(f"--column={each}" for each in columns))) == (1, 1)


def test_reversed_signs_and_final_scores_get_a_warning(score):
    def warning(scale, *options):
        lines = "".join(f"\n{game_id},{scale * margin}" for game_id, _, _, margin, _ in GAMES)
        return score(f"game_id,margin{lines}", *options).succeeds().err.partition("Warning")[2]

    assert "use --column spread='margin'" in warning(-0.5)
    assert "the final margins" in warning(1)
    assert warning(0.5) == warning(-0.5, "--column", "spread=margin") == ""


def test_the_difference_from_rating_is_paired_by_game(score, stored):
    outcome = score("game_id,margin" + "".join(f"\n{game_id},{margin + 1}" for game_id, _, _, margin, _ in GAMES))
    errors = rows(stored.db, "FROM scorecard WHERE game_id BETWEEN 11 AND 16")["error"]
    extra = [1 - abs(error) for error in errors]
    overall = {row["system"]: row for row in outcome.rows if row["breakdown"] == "overall"}
    assert overall["yours"]["mae_difference"] == pytest.approx(statistics.mean(extra))
    assert overall["yours"]["mae_difference_se"] == pytest.approx(statistics.stdev(extra) / 6**0.5)
    assert overall["rating"]["mae_difference"] is overall["rating"]["mae_difference_se"] is None
    assert all(row["mae_difference"] is not None for name, row in overall.items() if name != "rating")
    assert "less than rating over 6 games" in outcome.err


@pytest.mark.parametrize(
    ("games", "difference", "error", "words"),
    [
        (800, -0.3, 0.1, "better by more than luck"),
        (800, 0.3, 0.1, "worse by more than luck"),
        (800, 0.1, 0.1, "too close to call"),
        (3, 0.3, 0.1, "too close to call"),
        (800, 1e-12, 1e-14, "as much as rating"),
        (1, 0.3, None, "one game says nothing"),
    ],
)
def test_the_users_own_systems_get_a_verdict(games, difference, error, words):
    scores = {"games": games, "mae_difference": difference, "mae_difference_se": error}
    sentences = verdicts(pl.DataFrame([{"system": name} | scores for name in ("srs", "yours", "model")]))
    assert [words in sentence for sentence in sentences] == [True, True]
