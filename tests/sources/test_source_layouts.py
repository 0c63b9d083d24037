"""Files as leagues keep them. All but the last tests make their own."""

import gzip
import itertools
import resource
from collections import Counter
from datetime import date, datetime, timedelta
from random import Random

import polars as pl
import pytest

import lrmc
from lrmc.sources import read_games
from lrmc.sources.files import limits
from support import league, rows, set_clock, write_source

TEAMS = ["Ash", "Birch", "Cedar", "Elm"]
RESULTS = [("Elm", "Oak", 21, 14), ("Fir", "Elm", 3, 10)]


def read(tmp_path, text, **options):
    (tmp_path / "games.csv").write_text(text)
    return read_games(tmp_path / "games.csv", **options)


def results(games):
    return sorted(games.select("home_team", "away_team", "home_points", "away_points").rows())


@pytest.mark.parametrize(
    "text",
    [
        "Div,HomeTeam,AwayTeam,HTHG,HTAG,FTHG,FTAG\nX,Elm,Oak,0,0,21,14\nX,Fir,Elm,0,0,3,10",
        "home,visitor,hgoal,vgoal\nElm,Oak,21,14\nFir,Elm,3,10",
        "home_display_name,away_display_name,Home Final Score,Away Final Score\nElm,Oak,21,14\nFir,Elm,3,10",
        "Home,Score,Away\nElm,21–14,Oak\nFir,3:10 (OT),Elm",  # noqa: RUF001
        "Team,Location,Opponent,Result\nElm,Home,Oak,W 21-14\nFir,Home,Elm,L 10-3",
        "Team,Opponent,PF,PA,Site\nElm,Oak,21,14,H\nOak,Elm,14,21,A\nElm,Fir,10,3,A\nFir,Elm,3,10,H",
        "game_id,team,home_away,points\n1,Oak,away,14\n1,Elm,home,21\n2,Fir,home,3\n2,Elm,away,10",
        "neutral,team1,team2,score1,score2\n0,Elm,Oak,21,14\n0,Fir,Elm,3,10",
        "Team 1,FT,Team 2\nElm,21-14,Oak\nFir,3-10,Elm",
        "Team 2,Team 1,FT\nOak,Elm,21-14\nElm,Fir,3-10",
        "Away,Home,Score\nOak,Elm,14-21\nElm,Fir,10-3",
        "Team,Opponent,Result\nElm,vs Oak,W 21-14\nElm,@ Fir,W 10-3",
        "WTeam,WScore,LTeam,LScore,WLoc\nElm,21,Oak,14,H\nElm,10,Fir,3,A",
    ],
)
def test_ordinary_layouts(tmp_path, text):
    games = read(tmp_path, text)
    assert results(games) == RESULTS
    assert not games["neutral_site"].any()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Team,Opponent,PF,PA\nElm,Oak,21,14\nOak,Elm,17,21\nElm,Fir,1,3\nFir,Elm,3,1", "two rows of .* differ"),
        ("game_id,team,points\n1,Oak,14\n1,Elm,21\n2,Fir,3", "row 4: .* game 2 needs exactly two rows"),
        ("Home,Away,Score\n" + "Elm,Oak,21-14\nOak,Elm,7-3\n" * 6, "does not say who won"),
        ("Home,Away,Score\nElm,Oak,2024-03-01", "row 2: .* is not a score"),
        ("Home,Away,Tore1,Tore2\nElm,Oak,2,1", "'Tore1', 'Tore2'. Name them with --column home_points=HEADER"),
    ],
)
def test_what_cannot_be_known_is_refused(tmp_path, text, cause):
    with pytest.raises(lrmc.LrmcError, match=cause):
        read(tmp_path, text)


def test_headers_about_other_things_are_left_alone(tmp_path):
    games = read(tmp_path, "home,away,home_score,away_score,post_season,updated_date\nElm,Oak,2,1,1,2030-01-01")
    assert games.select("season", "kickoff").row(0) == (0, None)


def test_a_closing_full_stop_makes_no_second_team(tmp_path):
    games = read(tmp_path, "home,away,home_score,away_score\nElm St.,Oak,2,1\nElm St,Fir,2,1")
    assert games["home_team_id"].n_unique() == 1


def test_named_columns_in_the_command_and_in_python(cli, tmp_path):
    (tmp_path / "games.csv").write_text("Liga\nHeim;Gast;Tore H;Tore G;year\nElm;Oak;21;14;1\nFir;Elm;3;10;2")
    columns = {"home_team": "Heim", "away": "gast", "home_score": "Tore H", "away_points": "Tore G", "season": ""}
    outcome = cli("rate", "games.csv", *(f"--column={field}={header}" for field, header in columns.items())).succeeds()
    assert "Read 2 games of 3 teams" in outcome.err
    assert "home_points='Tore H'" in outcome.err
    assert "Not used: 'year'" in outcome.err
    frame = pl.read_csv(tmp_path / "games.csv", separator=";", skip_rows=1)
    assert lrmc.rate(frame, columns=columns).select("team", "wins").row(0) == ("Elm", 2)
    cli("rate", "games.csv", "--column", "hme=Heim").fails("no field 'hme'", "home_team")
    cli("rate", "games.csv", "--column", "home=Hiem").fails("no column 'Hiem'")


def test_a_warehouse_remembers_its_sources_columns(cli, tmp_path):
    source = write_source(tmp_path, league(2024, 2024).rename({"home_points": "ours"}))
    cli("backfill", 2024, "--source", source, "--column", "home_points=ours").succeeds()
    assert "home_points='ours'" in cli("refresh", "--season", 2024).succeeds().err


def weekly(start, weeks):
    """A double round robin, over and over, with a game a week."""
    pairs = itertools.cycle(itertools.permutations(TEAMS, 2))
    return [(start + timedelta(weeks=week), *next(pairs), 2, 1) for week in range(weeks)]


def seasons_of(games):
    frame = pl.DataFrame(games, schema=["date", "home", "away", "home_score", "away_score"], orient="row")
    return dict(read_games(frame).group_by("season").len().rows())


def test_seasons_follow_the_evidence():
    paused = [
        (day + timedelta(days=140 * (at > 9)), *rest) for at, (day, *rest) in enumerate(weekly(date(2019, 12, 21), 12))
    ]
    assert seasons_of(paused) == {2019: 12}
    assert seasons_of(weekly(date(2023, 9, 2), 12) + weekly(date(2024, 4, 6), 3)) == {2023: 12, 2024: 3}
    short_summers = [game for year in (2021, 2022, 2023) for game in weekly(date(year, 8, 12), 42)]
    assert seasons_of(short_summers) == {2021: 42, 2022: 42, 2023: 42}
    assert seasons_of(weekly(date(2022, 1, 8), 110)) == {2022: 52, 2023: 52, 2024: 6}


def test_naming_the_dates_as_the_season_gives_calendar_years(tmp_path):
    text = (
        "Date,home,away,home_score,away_score\n2024-01-08,Elm,Oak,2,1\n2024-09-07,Elm,Fir,2,1\n2025-01-04,Elm,Ash,2,1"
    )
    assert read(tmp_path, text, columns={"season": "Date"})["season"].to_list() == [2024, 2024, 2025]


def test_a_year_round_league_with_scattered_gaps_has_calendar_years():
    random = Random(1)
    days = sorted({date(1990, 1, 1) + timedelta(days=random.randrange(3650)) for _ in range(250)})
    assert seasons_of([(day, "Elm", "Oak", 2, 1) for day in days]) == Counter(day.year for day in days)


@pytest.mark.parametrize("name", ["Semifinal", "Round of 16", "1st round"])
def test_with_a_round_name_among_the_weeks_they_come_from_the_dates(tmp_path, name):
    path = tmp_path / "games.csv"
    header = "week,date,home,away,home_score,away_score\n"
    path.write_text(
        f"{header}11,2024-09-07,Elm,Oak,21,14\nWeek 12,2024-09-14,Fir,Elm,3,10\n{name},2024-09-28,Elm,Fir,9,7"
    )
    assert lrmc.rate(path, slope=0.02, home_edge=0)["week"][0] == 4
    path.write_text(f"{header}11,2024-09-07,Elm,Oak,21,14\n{name},,Elm,Fir,9,7")
    with pytest.raises(lrmc.LrmcError, match=f"row 3: the week '{name}' is not a number"):
        read_games(path)


def test_gzip_is_read_within_the_limit(tmp_path, monkeypatch):
    path = tmp_path / "games.csv.gz"
    path.write_bytes(gzip.compress(b"home,away,home_score,away_score\nElm,Oak,21,14\nFir,Elm,3,10" + b"\n" * 2000))
    assert results(read_games(path)) == RESULTS
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    with pytest.raises(lrmc.LrmcError, match="unpacked, holds more than"):
        read_games(path)


def test_too_few_games_to_fit_still_give_a_rating(cli, tmp_path):
    (tmp_path / "games.csv").write_text("home,away,home_score,away_score\nElm,Oak,21,14\nFir,Elm,3,10")
    outcome = cli("rate", "games.csv", "--format", "json").succeeds()
    assert "lrmc_rating is left empty" in outcome.err
    assert (outcome.rows[0]["team"], outcome.rows[0]["lrmc_rating"]) == ("Elm", None)


@pytest.mark.parametrize(
    ("name", "read_as", "wins"),
    [
        ("prefixed_headers", "56 games of 8 teams, in 2022-2023: 2 at neutral", 7),
        ("team1_with_neutral_column", "56 games of 8 teams, in 2024: 1 at neutral", 14),
        ("paused_season", "56 games of 8 teams, in 2019: 0 at neutral", 14),
        ("future_nil_nil", "56 games of 8 teams, in 2026", 7),
        ("doubleheader", "30 games", 9),
        ("round_names_as_weeks", "31 games of 8 teams, in 2024", 9),
        *((name, "28 games of 8 teams, in 2024: 0 at neutral", 7) for name in ("fthg", "hgoal", "espn_season_type")),
        ("one_score_cell", "28 games of 8 teams, in 2024: 0 at neutral", 7),
        ("team_opponent_rows", "28 games of 8 teams, in 2024: 0 at neutral", 7),
        ("ids_only_wloc", "28 games of 8 teams, in 2024: 0 at neutral", 7),
    ],
)
def test_the_sample_files(real_data, cli, monkeypatch, name, read_as, wins):
    set_clock(monkeypatch, datetime(2027, 1, 2))
    outcome = cli("rate", real_data / "cases" / f"{name}.csv", "--format", "json").succeeds()
    assert read_as in outcome.err
    best, *_, worst = outcome.rows
    assert (best["team"] in ("Ash", "101"), best["wins"], best["losses"], best["ties"]) == (True, wins, 0, 0)
    assert (worst["team"] in ("Yew", "108"), worst["wins"]) == (True, 0)


def test_the_samples_of_calendar_years(real_data):
    assert set(read_games(real_data / "cases" / "calendar_year.csv")["season"]) == {2024}
    assert read_games(real_data / "cases" / "year_round.csv").filter(season=2024).height == 8


@pytest.mark.parametrize("name", ["matlab_games.csv", "fixed_width_list.txt", "nested_scoreboard.json"])
def test_a_refusal_says_what_was_found_and_what_is_needed(real_data, cli, name):
    cli("rate", real_data / "cases" / name).fails("Its columns include", "--column home_team=HEADER")


@pytest.mark.parametrize(
    ("name", "limit"),
    [
        ("wide.parquet", "50,000,000 cells"),
        ("far_cell_no_dimension.xlsx", "50,000,000 cells"),
        ("long_repeated_names.parquet", "500 MB"),
    ],
)
def test_a_file_that_unpacks_hugely_is_refused_under_a_memory_cap(real_data, cli, name, limit):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (5_000_000_000,) * 2)

    cli.spawn("rate", real_data / "cases" / name, preexec_fn=cap).fails(limit, "limit")


def test_a_finished_football_season_without_season_types_has_its_champion(real_data, cli, tmp_path):
    games = read_games(real_data / "cfbd", lambda _: [2024]).drop("season_type", "playoff_round")
    cli("backfill", 2024, "--source", write_source(tmp_path, games)).succeeds()
    assert rows(cli.db, "SELECT team FROM season_odds WHERE national_title > 0").item() == "Ohio State"
    assert rows(cli.db, "FROM games WHERE season_type = 'postseason'").height == 46
