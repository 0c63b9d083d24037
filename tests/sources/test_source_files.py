"""Files as people save them: the same games as a clean file, or a message with the row and the cause."""

import json
import logging
import re
import unicodedata
import zipfile
from datetime import date, datetime

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from source_samples import CSV, GAMES, MASSEY, results, save, workbook

from loopback import api_rows, parquet_bytes
from lrmc.errors import LrmcError
from lrmc.sources import read_games
from lrmc.sources.files import limits
from lrmc.sources.schemas import RAW_GAMES

HEADER, *ROWS = CSV.splitlines()
RESULTS = [("San Tomé", 21, "Elm", 14, False), ("Elm", 3, "Oak", 10, True), ("Oak", 7, "San Tomé", 7, False)]
SHEET = [
    HEADER.split(","),
    [date(2024, 9, 7), "San Tomé", "Elm", 21, 14, False],
    [date(2024, 9, 14), "Elm", "Oak", 3, 10, True],
    [date(2024, 9, 21), "Oak", "San Tomé", 7, 7, False],
]


@pytest.fixture
def read(tmp_path):
    return lambda content, name="games.csv": read_games(save(tmp_path, content, name))


def lines(*rows):
    return "\n".join(rows) + "\n"


def test_two_teams_and_two_scores_are_enough(read):
    games = read("Home,Away,Home Score,Away Score\nElm,Oak,21,14\nOak,Elm,,\n")
    assert games.schema == RAW_GAMES
    assert results(games) == [("Elm", 21, "Oak", 14, False), ("Oak", None, "Elm", None, False)]
    assert games.select("season", "season_type", "completed", "cancelled", "week", "kickoff").rows() == [
        (0, "regular", True, False, None, None),
        (0, "regular", False, False, None, None),
    ]


SAME_AS_CLEAN = {
    "semicolons": CSV.replace(",", ";"),
    "tabs": CSV.replace(",", "\t"),
    "bars": CSV.replace(",", "|"),
    "spaces after separators": CSV.replace(",", ", "),
    "all quoted": re.sub(r"([^,\n]+)", r'"\1"', CSV),
    "byte-order mark": CSV.encode("utf-8-sig"),
    "utf-16": CSV.replace(",", "\t").encode("utf-16"),
    "windows-1252": CSV.encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", CSV),
    "windows line ends": CSV.replace("\n", "\r\n"),
    "old mac line ends": CSV.replace("\n", "\r"),
    "blank rows": lines("", HEADER, ROWS[0], "", "  ", *ROWS[1:], ",,,,,"),
    "title": "Lakes League, autumn\n\n" + CSV.replace(",", ";"),
    "separator line": "sep=;\n" + CSV.replace(",", ";"),
    "repeated header": lines(HEADER, ROWS[0], HEADER, *ROWS[1:]),
    "totals": CSV + "Total,,,31,31,\n",
    "code fence": f"```csv\n{CSV}```\n",
    "trailing separators": CSV.replace("\n", ",\n"),
    "reversed columns": lines(*(",".join(row.split(",")[::-1]) for row in (HEADER, *ROWS))),
    "other headers": lines("Game Date,HOST,visiting-team,Score (home),awayPts,Neutral Site?", *ROWS),
    "control characters": CSV.replace("Elm", "\x1b[1mElm\x1b[0m\0", 1),
    "no-break space": CSV.replace("San T", "San\N{NO-BREAK SPACE}T", 1),
    "other numbers": CSV.replace(",21,14", ",21.0,1.4e1").replace(",3,", ",\N{FULLWIDTH DIGIT THREE},"),
    "yes and no": CSV.replace("true", "Y").replace("false", "N"),
    "ones and blanks": CSV.replace("true", "1").replace("false", ""),
    "german flags": CSV.replace("true", "WAHR").replace("false", "FALSCH"),
    "month first": re.sub(r"2024-09-0?(\d+)", r"9/\1/2024", CSV),
    "short years": re.sub(r"2024-09-(\d+)", r"09/\1/24", CSV),
    "day first": re.sub(r"2024-09-(\d+)", r"\1.09.2024", CSV),
    "month names": re.sub(r"2024-09-(\d+)", r'"Sat, Sep \1, 2024"', CSV),
    "compact dates": CSV.replace("2024-09-", "202409"),
    "serial dates": re.sub(r"2024-09-(\d+)", lambda day: str(45535 + int(day[1])), CSV),
}


@pytest.mark.parametrize("variant", SAME_AS_CLEAN)
def test_variant_reads_as_the_clean_file(read, variant):
    games = read(SAME_AS_CLEAN[variant])
    assert results(games) == RESULTS
    assert_frame_equal(games, read(CSV))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("2024-09-28,Elm,Oak,21,,false", "only one team has a score"),
        ("2024-09-28,Elm,Oak,21,n/a,false", "only one team has a score"),
        ("2024-09-28,Elm,Oak,W 21,3,false", "'W 21' in the column 'home_points' is not a number"),
        ("2024-09-28,Elm,Oak,inf,3,false", "'inf' .* is not a number"),
        ("2024-09-28,Elm,Oak,21.5,3,false", "'21.5' .* is not a whole number"),
        ("2024-09-28,Elm,Oak,99999999999,3,false", ".* is too large"),
        ("2024-09-28,Elm,Oak,-1,3,false", "a score is negative"),
        ("2024-09-28,Elm,ELM,1,3,false", "'Elm' plays itself"),
        ("2024-09-28,,Oak,1,3,false", "a team's name is missing"),
        ("2024-09-28,Elm,Oak,1,3,maybe", "'maybe' .* is neither true nor false"),
        ("2024-09-31,Elm,Oak,1,3,false", "'2024-09-31' .* is not a date"),
        ("Sep 28,Elm,Oak,1,3,false", "'Sep 28' .* is not a date"),
        ("Sep 2024,Elm,Oak,1,3,false", "'Sep 2024' .* is not a date"),
        ("24-09-07,Elm,Oak,1,3,false", "'24-09-07' .* is not a date"),
        ("01/02/2024,Elm,Oak,1,3,false", "the date '01/02/2024' is ambiguous"),
        ("2024-09-28,Elm,Oak, Ohio,1,3,false", "'false' has no header above it"),
        ('2024-09-28,"Elm,Oak,1,3,false\n2024-09-29,Elm,Oak,1,3,false', "a quote is unclosed"),
    ],
)
def test_faulty_row_is_named_as_a_spreadsheet_numbers_it(read, row, message):
    with pytest.raises(LrmcError, match=f"games.csv, row 7: {message}"):
        read(f"Title\n\n{CSV}{row}\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (HEADER, "holds no games"),
        (ROWS[0], "needs columns for two teams and two scores"),
        (CSV.replace("away_points", "margin"), "has none for away_points. Its columns include 'date'"),
        (CSV.replace("neutral", "Home Team"), "more than one column named 'home_team'"),
        (lines(ROWS[0], HEADER, ROWS[1]), "row 1: a game stands above the header"),
        (CSV.replace("true", "N").replace("false", ""), "row 3: .*'N' could mean 'no' or 'neutral'"),
        (CSV.replace("2024-09-14", "14/9/2024").replace("2024-09-21", "9/21/2024"), "another order"),
        ("home,away,pts,pts,completed\nElm,Oak,,,true", "row 2: a finished game lacks a score"),
        ("season,home,away,pts,pts\n2024,Elm,Oak,1,2\n,Oak,Elm,1,2", "row 3: the season is missing"),
        ("season type,home,away,pts,pts\nCup,Elm,Oak,1,2", "row 2: the season type 'cup' is unknown"),
        ("home,away,pts,pts\n" + "," * 1000, "more than 1,000 columns"),
        ("home,away,pts,pts\n" + "," * 999 + "\n" * 60_000, "more than 50,000,000 cells"),
        ("winner,pts,loser,pts\nElm,3,Oak,7", "row 2: the winner has fewer points"),
        ("winner,pts,site,loser,pts\nElm,9,@,Oak,7\nElm,9,?,Ash,7", r"row 3: the site '\?'"),
        ("home,away,pts,pts,site\nElm,Oak,1,2,away", "row 2: the site says that the home team was away"),
        ("date,home,away,pts,pts\n2024-09-07 19:30 IST,Elm,Oak,1,2", "row 2: .* unknown time zone 'IST'"),
        (b"\x81\x8d\x00\xff\x90" * 9, "not text in a known encoding"),
    ],
    ids=lambda value: value[:30],
)
def test_faulty_file_names_the_cause(read, content, message):
    with pytest.raises(LrmcError, match=message):
        read(content)


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-09-07T19:30:00.000Z",
        "2024-09-07T19:30Z",
        "2024-09-07 15:30:00-04:00",
        "2024/09/07 19:30",
        "7 September 2024 7:30 PM",
        "Sep 7 2024 3:30 PM ET",
        "2024-09-07 15:30 EST",
        "2024-09-07 12:30 PDT",
        "2024-09-07 19:30 GMT",
        "2024-09-07 21:30 CET",
        "45542.8125",
        "1725737400",
        "1725737400000",
    ],
)
def test_times_become_utc(read, spelling):
    games = read(f"date,home,away,pts,pts\n{spelling},Elm,Oak,1,2")
    assert games["kickoff"].to_list() == [datetime(2024, 9, 7, 19, 30)]


def test_a_row_with_a_time_and_numbered_teams_is_not_taken_for_masseys_list(read):
    games = read("date,home,away,pts,pts\n2024-09-07 15:30,Elm 1 Red,Oak 2 Blue,21,14")
    assert results(games) == [("Elm 1 Red", 21, "Oak 2 Blue", 14, False)]


def test_a_late_accent_in_a_long_file_survives(read):
    text = "home,away,pts,pts\n" + "Elm,Oak,1,2\n" * 20_000 + "Cañon,Oak,1,2\n"
    assert read(text.encode("cp1252"))["home_team"][-1] == "Cañon"


@pytest.mark.parametrize(
    ("team", "saved_as", "read_as"),
    [
        ("San José State", "utf-8", "UTF-8"),
        ("San José State", "utf-16", "UTF-16"),
        ("San José State", "cp1252", "Windows-1252"),
        ("San José State", "mac_roman", "Windows-1252"),
        ("Wisła", "cp1250", "Windows-1252"),
        ("Зенит", "cp1251", "Windows-1252"),
    ],
)
def test_the_summary_names_the_encoding_that_was_used(read, caplog, team, saved_as, read_as):
    caplog.set_level(logging.INFO, "lrmc")
    games = read(f"home,away,pts,pts\n{team},Oak,1,2\n".encode(saved_as))
    assert f"Encoding: {read_as}." in caplog.messages
    assert games["home_team"].item() == team.encode(saved_as).decode(read_as)


def test_western_names_in_windows_1252_are_kept(read):
    teams = ["São Paulo", "Saint-Étienne", "KÖLN", "Hawai\u2019i", "Miami\u2013Ohio", "Nº 1", "Þór", "Järvenpää"]
    text = "home,away,pts,pts\n" + "".join(f"{team},Oak,1,2\n" for team in teams)
    assert read(text.encode("cp1252"))["home_team"].to_list() == teams


def test_winner_and_loser_table(read):
    header = "Rk,Wk,Date,Winner,Pts,,Loser,Pts,Notes"
    games = read(
        lines(
            header,
            "1,1,Aug 31 2024,(3) Elm,30,,Oak (OH),7,",
            "2,2,Sep 7 2024,Oak (OH),14,@,(12) Ash,13,",
            header,
            "3,19,Jan 2 2025,(1) Ash,20,N,(2) Elm,17,Lakes Bowl",
        )
    )
    assert results(games) == [
        ("Elm", 30, "Oak (OH)", 7, False),
        ("Ash", 13, "Oak (OH)", 14, False),
        ("Ash", 20, "Elm", 17, True),
    ]
    assert games.select("season", "week").rows() == [(2024, 1), (2024, 2), (2024, 19)]
    assert games["home_team_id"][1] == games["home_team_id"][2]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("team1,team2,score2,score1\nElm,Oak,7,9", ("Elm", 9, "Oak", 7, True)),
        ("Team A,Score,,Team B,Score\nElm,9,vs,Oak,7", ("Elm", 9, "Oak", 7, True)),
        ("winner,loser,winner points,loser points\nElm,Oak,9,7", ("Elm", 9, "Oak", 7, True)),
        ("winner,pts,loser,pts,location\nElm,9,Oak,7,Reno", ("Elm", 9, "Oak", 7, True)),
        ("winner,pts,,loser,pts\nElm,9,,Oak,7", ("Elm", 9, "Oak", 7, False)),
        ("winner,pts,,loser,pts,notes\nElm,9,,Oak,7,Cheez-It Bowl (Elm Field - Reno)", ("Elm", 9, "Oak", 7, True)),
        ("winner,pts,,loser,pts,notes\nElm,9,,Oak,7,Elm Bowl - Reno (rain)", ("Elm", 9, "Oak", 7, False)),
        ("team1,score1,team2,score2,site\nElm,9,Oak,7,A", ("Oak", 7, "Elm", 9, False)),
        ("visitor,pts,,home,pts,winner\nElm,9,@,Oak,7,Elm", ("Oak", 7, "Elm", 9, False)),
        ("home,away,pts,pts,location\nElm,Oak,9,7,Neutral", ("Elm", 9, "Oak", 7, True)),
        ("home,away,pts,pts\nhome,away,9,7", ("home", 9, "away", 7, False)),
    ],
)
def test_who_was_at_home(read, content, expected):
    assert results(read(content)) == [expected]


def test_status_and_season_type_words(read):
    games = read(
        lines(
            "season,week,season type,home,away,pts,pts,status",
            "2024-25,Week 1,Regular Season,Elm,Oak,9,7,Final",
            "2024-25,2,POST,Elm,Oak,0,0,Postponed",
            "2024-25,3,AllStar,Elm,Oak,7,0,In progress",
        )
    )
    assert games.select("season", "week", "season_type", "completed", "cancelled").rows() == [
        (2024, 1, "regular", True, False),
        (2024, 2, "postseason", False, True),
        (2024, 3, "allstar", False, False),
    ]


def test_massey_list(read):
    games = read(f"Lakes scores\n\n{MASSEY}\nGames: 4\n", "scores.txt")
    assert results(games) == [
        ("San Tomé", 21, "Elm", 14, False),
        ("Elm", 3, "District 9", 110, True),
        ("San Tomé", 6, "District 9", 7, False),
        ("Elm", None, "San Tomé", None, True),
    ]
    assert games["completed"].to_list() == [True, True, True, False]
    assert games["season"].to_list() == [2024] * 4


@pytest.mark.parametrize("line", ["2025-01-05 @Elm   21  Oak", "2025-01-05 @Elm   21 @Oak   3", "Elm 2 Oak 1"])
def test_faulty_massey_line_is_named(read, line):
    with pytest.raises(LrmcError, match="row 5: "):
        read(MASSEY + line, "scores.txt")


def test_workbook_reads_as_the_clean_file(read):
    book = workbook(Notes=[["Kept by the league"]], Games=[[], ["Title"], *SHEET], hidden_old=SHEET, Spare=[])
    assert_frame_equal(read(book, "GAMES.XLSX"), read(CSV))


def test_workbook_errors_name_the_sheet_and_row(read):
    with pytest.raises(LrmcError, match="sheet Games, row 7: 'lots'"):
        read(workbook(Games=[[], [], *SHEET, [None, "Elm", "Oak", "lots", 3]]), "games.xlsx")


def test_each_sheet_may_be_a_season(read):
    rows = [["home", "away", "pts", "pts"], ["Elm", "Oak", 1, 2]]
    games = read(workbook(Fall_2023=rows, Fall_2024=rows), "since_1999.xlsx")
    assert games["season"].to_list() == [2023, 2024]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("games.json", json.dumps(api_rows(GAMES))),
        ("games.json", json.dumps({"count": 3, "games": api_rows(GAMES)}).encode("utf-16")),
        ("games.jsonl", lines(*map(json.dumps, api_rows(GAMES)), "")),
        ("games [1].parquet", parquet_bytes(GAMES)),
        ("games.tsv", GAMES.write_csv(separator="\t")),
    ],
    ids=["json", "wrapped utf-16 json", "json lines", "parquet", "tsv"],
)
def test_every_field_survives_each_format(read, name, content):
    assert_frame_equal(read(content, name), GAMES)


@pytest.mark.parametrize(
    ("points", "message"), [(21.5, "not a whole number"), (True, "not a number"), (10**30, "too large")]
)
def test_json_values_are_not_coerced(read, points, message):
    rows = api_rows(GAMES)
    rows[1]["homePoints"] = points
    with pytest.raises(LrmcError, match=f"row 2: .*{message}"):
        read(json.dumps(rows), "games.json")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("games.json", '[{"id": 1', "cut short or is not valid JSON"),
        ("games.json", '{"message": "Unauthorized"}', "should be a list .*Unauthorized"),
        ("games.json", "[[1, 2]]", "row 1: expected an object"),
        ("games.parquet", "PAR1", "not a Parquet file"),
        ("games.xlsx", CSV, "not an xlsx workbook"),
        ("games.xls", CSV, "Save it as CSV"),
    ],
)
def test_wrong_format_is_named(read, name, content, message):
    with pytest.raises(LrmcError, match=message):
        read(content, name)


def test_a_million_and_one_rows_are_refused(read):
    with pytest.raises(LrmcError, match="more than 1,000,000 rows"):
        read("home,away,pts,pts\n" + "A,B,1,2\n" * 1_000_001)


@pytest.mark.parametrize("name", ["games.json", "games.parquet", "games.xlsx"])
def test_row_limit_holds_in_every_format(read, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    content = {
        "json": json.dumps(api_rows(GAMES)),
        "parquet": parquet_bytes(GAMES),
        "xlsx": workbook(A=SHEET),
    }
    with pytest.raises(LrmcError, match="more than 2 rows"):
        read(content[name.partition(".")[2]], name)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "games.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(LrmcError, match="more than 500 MB"):
        read_games(tmp_path)


def test_a_workbook_is_measured_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    path = save(tmp_path, workbook(A=SHEET), "games.xlsx")
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 200_000)
    with pytest.raises(LrmcError, match=r"unpacked, holds more than 0\.1 MB"):
        read_games(path)


def test_a_far_stray_cell_is_refused(read):
    with pytest.raises(LrmcError, match="reaches cell XFD4005"):
        read(workbook(A=[*SHEET, *[[]] * 4000, [None] * 16_383 + ["x"]]), "games.xlsx")


def test_a_parquet_date_column_is_midnight(read):
    frame = pl.DataFrame(SHEET[1:], schema=SHEET[0], orient="row")
    assert_frame_equal(read(parquet_bytes(frame), "games.parquet"), read(CSV))


def test_a_workbooks_text_counts_once_for_each_cell_that_has_it(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    with pytest.raises(LrmcError, match="unpacked, holds more than 1 MB"):
        read(workbook(A=[*SHEET, *[["x" * 30_000]] * 40]), "games.xlsx")
