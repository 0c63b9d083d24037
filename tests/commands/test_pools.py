"""`lrmc predict --lines`."""

import pytest

import lrmc
from lrmc.api.pools import with_pool_lines
from support import Cli


@pytest.fixture
def sheet(published, tmp_path):
    def sheet(*rows):
        (tmp_path / "pool.csv").write_text("\n".join(rows), encoding="utf-8")
        return published("predict", "--week", 3, "--lines", "pool.csv", "--format", "json")

    return sheet


@pytest.fixture
def pairs(published):
    return [f"{game['home_team']},{game['away_team']}" for game in published.json("predict", "--week", 3)]


def lines_of(outcome):
    return {f"{game['home_team']},{game['away_team']}": game["market_home_margin"] for game in outcome.rows}


@pytest.mark.parametrize(
    "lines",
    [
        "home,away,spread\n{home_team},{away_team},+3.5",
        "home,away,spread\n{away_team},{home_team},-3.5",
        "Favorite,Underdog,Spread\n{away_team},{home_team},3½",
        "team,spread\n{away_team},-3.5",
        "Vis Team,Home Team,Vis Spread\n{away_team},{home_team},-3 1/2",
        "Favorite,Spread,Underdog\n{away_team},3.5,at {home_team}",
        "team,spread\n{away_team},-3.5\n{home_team},+3.5",
        "Team,Lucky Sevens\n\nteam,spread\n{away_team},-3.5",
        "game_id,spread\n{game_id},3.5",
    ],
)
def test_a_pools_lines_replace_the_markets(published, tmp_path, lines):
    game = published.json("predict")[0]
    (tmp_path / "pool.csv").write_text(lines.format(**game), encoding="utf-8")
    (pick,) = published.json("predict", "--lines", "pool.csv")
    assert (pick["game_id"], pick["market_home_margin"]) == (game["game_id"], -3.5)
    assert pick["edge"] == pytest.approx(game["home_margin"] + 3.5)


def test_a_pools_unknown_team_is_named_with_its_row(published, tmp_path):
    (tmp_path / "pool.csv").write_text("team,spread\nNobody,-3")
    published("predict", "--lines", "pool.csv").fails("row 2", "Nobody")


@pytest.mark.parametrize("blank", ["", "OFF"])
def test_a_game_with_a_blank_spread_is_listed_with_no_line(sheet, pairs, blank):
    outcome = sheet("home,away,spread", f"{pairs[0]},{blank}", f"{pairs[1]},-7")
    assert lines_of(outcome) == {pairs[0]: None, pairs[1]: 7}
    assert (outcome.rows[0]["edge"], outcome.rows[0]["beat_spread"]) == (None, None)


def test_a_game_with_no_favourite_is_found_by_its_sides(sheet, pairs):
    outcome = sheet("home,away,favorite,spread", f"{pairs[0]},,", f"{pairs[1]},,PK")
    assert lines_of(outcome) == {pairs[0]: None, pairs[1]: 0}


def test_a_file_with_no_spread_is_a_straight_up_pool(sheet, pairs):
    outcome = sheet("Office pool", "home,away,stake", f"{pairs[0]},5", f"{pairs[1]},5")
    assert lines_of(outcome) == dict.fromkeys(pairs[:2])
    assert sorted(game["confidence"] for game in outcome.rows) == [1, 2]
    assert "'stake'), so it is a straight-up pool" in outcome.err
    assert "against the spread" not in outcome.err


def test_rows_that_are_no_game_are_named_and_the_rest_listed(sheet, pairs):
    one, other = (pair.partition(",")[0] for pair in pairs[1:3])
    outcome = sheet("home,away,spread", f"{one},{other},3", f"{pairs[0]},-7", f"Nobody,{one},1")
    assert lines_of(outcome) == {pairs[0]: 7}
    assert f"row 2: none of these games is '{one}' v '{other}'" in outcome.err
    assert "row 4: no team in these games is named 'Nobody'" in outcome.err


def test_a_file_that_cannot_give_a_sheet_says_why(sheet, pairs):
    sheet("home,away", "Nobody,No One").fails("No row of pool.csv", "--week", "'Nobody'")
    sheet("home,away,spread").fails("lists no games")
    sheet("home,away", *pairs[:1] * 10_001).fails("10,000 rows", "limit")
    sheet("who,spread", "Elm,3").fails("needs columns for its games", "'who'")
    sheet("home,away,spread", f"{pairs[0]},3", f"{pairs[0]},-3").fails("row 3", "another line")
    sheet("home,away,home spread,away spread", f"{pairs[0]},3,3").fails("row 2", "not opposites")


@pytest.mark.parametrize(
    ("row", "margin", "message"),
    [
        ("Cent Zembla,W Zembla", {1: 3}, "'Cent Zembla' as Central Zembla"),
        ("#9 Wstn. Zem,", {1: -3}, "as Western Zembla"),
        ("Ft Quill St,", {2: 3}, "as Fort Quill State"),
        ("N Zembla,Ft Quill St", {2: -3}, "as Northern Zembla"),
        ("N Zembla,", {}, "could be Northern Zembla v Fort Quill State or New Zembla v Zuma Tech"),
        ("Ft Quill,", {}, "no team"),
        ("No. 4 Céntral Zem,", {1: 3}, "as Central Zembla"),
        ("Cent Zembla 2,", {}, "no team"),
        ("Z T,", {}, "no team"),
    ],
)
def test_a_short_name_is_found_only_where_one_team_fits(league_db, tmp_path, caplog, row, margin, message):
    teams = [("Central Zembla", "Western Zembla"), ("Fort Quill State", "Northern Zembla"), ("New Zembla", "Zuma Tech")]
    slate = [
        {
            "game_id": at,
            "home_team_id": -at,
            "away_team_id": -10 - at,
            "home_team": home,
            "away_team": away,
            "home_margin": 0,
            "error": None,
        }
        for at, (home, away) in enumerate(teams, start=1)
    ]
    (tmp_path / "pool.csv").write_text(f"team,opponent,spread\n{row},-3\nZuma Tech,,")
    with lrmc.connect(league_db) as connection:
        games = with_pool_lines(connection, slate, slate, tmp_path / "pool.csv")
    assert {game["game_id"]: game["market_home_margin"] for game in games} == margin | {3: None}
    assert message in caplog.text


def test_a_real_pool_with_short_names(real_data, real_db):
    pool = real_data / "cases" / "pool_short_names.csv"
    outcome = Cli(real_db)("predict", "--season", 2017, "--week", 10, "--lines", pool, "--format", "json")
    assert lines_of(outcome) == {"Kent State,Bowling Green": -3, "Western Michigan,Central Michigan": 5}
