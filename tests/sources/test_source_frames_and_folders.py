"""Frames, folders, and the ids and seasons that are made up when a table has none."""

import io
import json
import subprocess
import sys

import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from source_samples import CSV, GAMES, frame, game, results, save

from loopback import api_rows
from lrmc.errors import LrmcError
from lrmc.sources import open_source, read_games
from lrmc.sources.feeds.optional import LINES, POLLS
from lrmc.sources.schemas import RAW_GAMES


def csv_frame(*rows):
    return pl.read_csv("\n".join(rows).encode(), infer_schema=False)


def save_season(folder, season, name=None):
    rows = api_rows(frame(game(season, season=season)))
    return save(folder, json.dumps(rows), name or f"games_{season}.json")


def local_source(path):
    return open_source(str(path), api_key=None)


@pytest.mark.parametrize(
    "given",
    [
        GAMES,
        pl.DataFrame(api_rows(GAMES)),
        pd.DataFrame(api_rows(GAMES)),
        pd.DataFrame(api_rows(GAMES)).set_index("id").convert_dtypes(),
        GAMES.to_pandas(),
        GAMES.with_columns(
            pl.col("kickoff").dt.replace_time_zone("UTC").dt.convert_time_zone("America/Chicago"),
            pl.col(pl.String).cast(pl.Categorical),
            pl.col(pl.Int32, pl.Int64).cast(pl.Float64),
        ),
    ],
    ids=["raw", "api", "pandas api", "pandas indexed", "pandas raw", "other types"],
)
def test_frames(given):
    assert_frame_equal(read_games(given), GAMES)


def test_our_games_table():
    ours = GAMES.with_columns(home_is_fbs=True, away_is_fbs=pl.col("away_classification") == "fbs").drop(
        "cancelled", "^.*_(classification|pregame_elo)$"
    )
    games = read_games(ours)
    assert games["away_classification"].to_list() == ["fbs", "other", "fbs"]
    assert_frame_equal(games.select("^(game|.*_team)_id$"), GAMES.select("^(game|.*_team)_id$"))


def test_pandas_renamed_headers_and_mixed_columns():
    text = "Winner,Pts,,Loser,Pts\nElm,9,@,Oak,7\nWinner,Pts,,Loser,Pts\n,,,,\nAsh,3,,Elm,0\n"
    given = pd.read_csv(io.StringIO(text)).astype(object)
    given.iloc[0, 1] = 9
    assert results(read_games(given)) == [("Oak", 7, "Elm", 9, False), ("Ash", 3, "Elm", 0, False)]


def test_other_objects_are_refused():
    with pytest.raises(LrmcError, match="not list"):
        read_games([1])


def test_rows_with_ids_are_kept_whatever_their_faults():
    faulty = frame(
        game(1),
        game(1),
        game(2, home_points=None),
        game(3, away_points=-1),
        game(4, 2, 2, season_type="allstar"),
    )
    assert_frame_equal(read_games(faulty), faulty)


def test_slow_libraries_load_only_when_needed(tmp_path):
    script = (
        "import sys; from lrmc.sources import read_games; read_games(sys.argv[1]);"
        "print({'pandas', 'cfbd', 'urllib3', 'fastexcel', 'chardet'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, save_season(tmp_path, 2024)]
    assert subprocess.check_output(command, text=True).strip() == "set()"


def test_made_up_ids_never_change():
    games = read_games(csv_frame("date,home,away,pts1,pts2", "2024-09-07,Elm,Oak,1,2"))
    assert games.select("game_id", "home_team_id", "away_team_id").row(0) == (
        -4051981669447479,
        -3160003725672579,
        -2854481311224558,
    )


def test_made_up_ids_ignore_order_case_and_later_results():
    header, rows = (
        "home,away,pts1,pts2",
        ["Big Elm,Oak,1,2", "Big Elm,Oak,3,4", "Big Elm,Oak,3,4", "Oak,Ash,5,6"],
    )
    games = read_games(csv_frame(header, *rows))
    assert games["game_id"].n_unique() == 4
    assert games["game_id"].is_between(-(2**53), -1).all()
    assert_frame_equal(games, read_games(csv_frame(header, *rows[::-1])), check_row_order=False)
    assert read_games(csv_frame(header, "OAK,ash,,"))["game_id"][0] == games["game_id"][3]
    assert read_games(csv_frame(header, "big  ELM ,Ash,,"))["home_team_id"][0] == games["home_team_id"][0]
    assert_frame_equal(read_games(games), games)


@pytest.mark.parametrize("labels", ["0 1 2 3", "a b c d"])
def test_a_tables_own_labels_join_a_renamed_team_and_part_namesakes(labels):
    elm, oak, central, other_central = labels.split()
    games = read_games(
        csv_frame(
            "home_id,home,away_id,away,pts1,pts2",
            f"{elm},Elm,{central},Central,1,2",
            f"{elm},Elm State,{other_central},Central,1,2",
            f"{oak},Oak,{central},Central,1,2",
        )
    )
    homes, aways = games["home_team_id"], games["away_team_id"]
    assert homes[0] == homes[1] != homes[2]
    assert aways[0] == aways[2] != aways[1]
    assert max(*homes, *aways) < 0


def test_a_row_without_ids_is_matched_by_name_or_refused():
    rows = ["id,home_id,home,away_id,away,pts1,pts2", "7,41,Elm,42,Oak,1,2"]
    games = read_games(csv_frame(*rows, ",,oak,,Elm,3,4"))
    assert games.select("home_team_id", "away_team_id").rows() == [(41, 42), (42, 41)]
    assert games["game_id"].sign().to_list() == [1, -1]
    with pytest.raises(LrmcError, match="row 2: 'Oak St' has no team id"):
        read_games(csv_frame(*rows, ",,Oak St,,Elm,3,4"))


def test_text_game_ids_stay_distinct():
    games = read_games(csv_frame("id,home,away,pts1,pts2", "a1,Elm,Oak,1,2", "a2,Elm,Oak,1,2", "a1,Elm,Oak,1,2"))
    assert games["game_id"][0] == games["game_id"][2] != games["game_id"][1]


def test_row_numbers_that_restart_are_not_ids(tmp_path):
    save(tmp_path, "id,home,away,pts,pts\n1,Elm,Oak,1,2", "2023.csv")
    save(tmp_path, "id,home,away,pts,pts\n1,Elm,Oak,3,4", "2024.csv")
    with pytest.raises(LrmcError, match="game id 1 is on two different games"):
        read_games(tmp_path)


def dated(*dates):
    return csv_frame("date,home,away,pts1,pts2", *(f"{date},Elm,Oak,1,2" for date in dates))


def test_seasons_follow_from_dates():
    games = read_games(dated("2024-01-08", "2023-09-02", "2023-11-25", "2024-08-31"))
    assert games["season"].to_list() == [2023, 2023, 2023, 2024]
    assert read_games(dated("2024-09-07", ""))["season"].to_list() == [2024, 2024]


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        (["2024-01-08", "2024-09-07"], "Add a season column"),
        (["2023-09-02", "", "2024-09-07"], "row 2: with no date"),
    ],
)
def test_unclear_seasons_are_refused(dates, message):
    with pytest.raises(LrmcError, match=message):
        read_games(dated(*dates))


def test_a_january_file_joins_the_autumn(tmp_path):
    dated("2023-11-25").write_csv(tmp_path / "autumn.csv")
    dated("2024-01-08").write_csv(tmp_path / "bowls_2024.csv")
    assert read_games(tmp_path)["season"].to_list() == [2023, 2023]


def test_a_source_needs_seasons(tmp_path):
    text = "home,away,pts,pts\nElm,Oak,1,2"
    assert local_source(save(tmp_path, text, "lakes 2021.csv")).games(2021).height == 1
    with pytest.raises(LrmcError, match="no known season"):
        local_source(save(tmp_path, text, "lakes.csv")).games(2021)


def test_folder_passes_over_what_is_not_games(tmp_path):
    save_season(tmp_path, 2024)
    save(tmp_path, "[]", "games_2025.json")
    for name in (
        ".hidden.csv",
        "~$games.xlsx",
        "README.txt",
        "lines_2024.json",
        "rankings_2024.json",
        "a.png",
    ):
        save(tmp_path, "not games", name)
    assert read_games(tmp_path)["game_id"].to_list() == [2024]


@pytest.mark.parametrize("name", ["more.csv", "more.xls"])
def test_folder_never_passes_over_what_may_be_games(tmp_path, name):
    save_season(tmp_path, 2024)
    save(tmp_path, "Elm,Oak,1,2", name)
    with pytest.raises(LrmcError, match=name):
        read_games(tmp_path)


def test_only_wanted_seasons_are_parsed(tmp_path):
    save(tmp_path, '[{"season": 2022, "cut sho', "games_2022.json")
    save_season(tmp_path, 2023)
    save_season(tmp_path, 2024, "latest.json")
    offered = []
    games = read_games(tmp_path, lambda seasons: offered.extend(seasons) or seasons[1:])
    assert offered == [2022, 2023, 2024]
    assert games["season"].to_list() == [2023, 2024]


def test_content_outranks_a_wrong_year_in_the_name(tmp_path):
    save_season(tmp_path, 2023)
    save_season(tmp_path, 2024, "games_2014.json")
    assert read_games(tmp_path, lambda seasons: seasons[-1:])["season"].to_list() == [2024]
    assert local_source(tmp_path).games(2014).is_empty()


@pytest.mark.parametrize("name", ["games_2023.json", "saved.json"])
def test_files_with_and_without_ids_do_not_mix(tmp_path, name):
    save_season(tmp_path, 2023, name)
    save(tmp_path, CSV)
    with pytest.raises(LrmcError, match=f"{name} has team ids and .* has none"):
        read_games(tmp_path)


def test_missing_and_empty_paths(tmp_path):
    with pytest.raises(LrmcError, match="No such file"):
        read_games(tmp_path / "nowhere")
    with pytest.raises(LrmcError, match="holds no files of games"):
        read_games(tmp_path)
    with pytest.raises(LrmcError, match="is not cfbd, sportsdataverse, or a file"):
        local_source(tmp_path / "cfdb")


def test_a_source_opened_again_follows_its_files(tmp_path):
    path = save(tmp_path, CSV)
    source = local_source(path)
    assert (source.name, source.is_local, source.games(2024).height) == (str(path), True, 3)
    save(tmp_path, CSV + "2024-09-28,Elm,Ash,1,2,false\n")
    assert local_source(path).games(2024).height == 4
    assert_frame_equal(source.games(2023), RAW_GAMES.to_frame())
    assert_frame_equal(source.feed(LINES, 2024), LINES.empty())
    assert_frame_equal(source.feed(POLLS, 2024), POLLS.empty())


def test_saved_lines(tmp_path):
    offers = [
        {"provider": "A", "spread": -3},
        {"provider": "B", "spread": 0},
        {"provider": "C", "spread": None},
    ]
    text = json.dumps([{"id": 1, "season": 2024, "lines": offers}, {"id": 2, "season": 2024, "lines": []}])
    save(tmp_path, text, "lines_2024.json")
    save(tmp_path, text, "lines_2023.json")
    assert local_source(tmp_path).feed(LINES, 2024).rows() == [(1, 2024, 1.5, 2, None)]
    with pytest.raises(LrmcError, match="should hold season 2023, but holds season 2024"):
        local_source(tmp_path).feed(LINES, 2023)
