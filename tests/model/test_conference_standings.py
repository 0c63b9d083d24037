"""Records, places and champions: by hand, beside the odds, and against history."""

import polars as pl
import pytest

import lrmc
from lrmc.api.standings import standings
from lrmc.model.odds.standings import standings_rows
from support import game, raw, rows, seasons_of

ROUND_ROBIN = "12 13 14 23 24 34"
LEVEL_PAIRS = "21 13 14 32 24 43"  # 1 and 2 are 2-1, and 2 beat 1; 3 and 4 are 1-2, and 4 beat 3
FCS = {"home_classification": "fcs", "away_classification": "fcs"}


def member_game(number, home, away, points=(20, 10), **changes):
    return game(number, home, away, *points, **changes) | {
        "home_conference": changes.get("home_conference", "Trees"),
        "away_conference": changes.get("away_conference", "Trees"),
        "conference_game": True,
    }


def table(results, year=2024, extra=(), is_over=True, divisions="", **sides):
    """`results` is such as "12 31": 1 beat 2, and 3 beat 1. `divisions` has a letter for each team from 1."""
    games = [
        member_game(number, int(pair[0], 16), int(pair[1], 16), season=year, week=number % 11 + 1, **sides)
        for number, pair in enumerate(results.split())
    ]
    independent = {"season": year, "home_conference": "FBS Independents"}
    games += [game(100 + team, team, 99, 20, 10, away_classification="ii", **independent) for team in range(20, 32)]
    games.append(game(150, 22, 23, 20, 10, week=11, **independent))
    if is_over:
        games.append(game(200, 20, 21, 20, 10, week=18, season_type="postseason", **independent))
    teams = pl.DataFrame({"team_id": range(1, len(divisions) + 1), "conference_division": list(divisions)})
    return standings_rows(seasons_of(raw(*games, *extra))[year], teams).sort("team_id")


def champions(standing):
    return None if standing["is_champion"].is_null().all() else standing.filter("is_champion")["team_id"].to_list()


def test_a_tie_is_half_a_win_and_independents_have_no_row():
    standing = table("12 13 23 24 43", 1985, [member_game(50, 1, 4, (7, 7), season=1985, week=9)])
    assert standing.select("place", "^conference_.*$").rows() == [
        (1, 2, 0, 1),
        (2, 2, 1, 0),
        (4, 0, 3, 0),
        (3, 1, 1, 1),
    ]
    assert champions(standing) == [1]


def test_level_teams_share_a_place_and_the_title_in_a_season_whose_tie_breaks_are_not_known():
    standing = table(LEVEL_PAIRS, 1985)
    assert (standing["place"].to_list(), champions(standing)) == ([1, 1, 3, 3], [1, 2])


def test_tie_breaks_wait_for_the_last_conference_game():
    assert table(LEVEL_PAIRS)["place"].to_list() == [2, 1, 4, 3]
    to_come = member_game(50, 5, 6, (None, None), season=2024, week=11)
    standing = table(LEVEL_PAIRS, extra=[to_come], is_over=False)
    assert (standing["place"].to_list(), champions(standing)) == ([1, 1, 5, 5, 3, 3], None)


def test_a_tie_that_only_a_ranking_breaks_is_shared_until_the_title_game_shows_it():
    circle = "12 23 31 14 24 34"
    assert table(circle)["place"].to_list() == [1, 1, 1, 4]
    final = member_game(50, 2, 3, (None, None), season=2024, week=12, neutral_site=True)
    standing = table(circle, extra=[final], is_over=False)
    assert (standing["place"].to_list(), champions(standing)) == ([3, 1, 1, 4], None)


def test_the_title_game_names_the_champion_and_is_outside_the_record():
    assert champions(table(ROUND_ROBIN, is_over=False)) is None
    standing = table(ROUND_ROBIN, extra=[member_game(50, 2, 1, season=2024, week=12)], is_over=False)
    assert (standing["conference_wins"].to_list(), champions(standing)) == ([3, 2, 1, 0], [2])


def test_a_title_game_that_is_only_a_guess_names_no_champion():
    late = [member_game(50 + home, home, home - 1, season=2020, week=12) for home in (2, 4)]
    assert champions(table(ROUND_ROBIN, 2020, late)) is None


@pytest.mark.parametrize("season_type", ["regular", "postseason"])
def test_an_early_title_game_is_the_lone_last_game_of_twelve_members(season_type):
    last = member_game(50, 2, 1, season=1995, week=12, season_type=season_type)
    assert champions(table("12 34 56 78 9a bc", 1995, [last])) == [2]
    assert champions(table("12 34 56 78 9a", 1995, [last])) == [1, 3, 5, 7, 9]


def test_a_late_game_counts_in_the_years_before_title_games():
    assert champions(table("12 13 23 42 43", 1985, [member_game(50, 4, 1, season=1985, week=13)])) == [4]


def test_a_past_seasons_divisions_are_believed_only_if_the_schedule_fits_them():
    results = "12 34 13 24"
    assert table(results, 2008, divisions="EEWW").select("division", "place").rows() == [
        *(("E", 1), ("E", 2), ("W", 1), ("W", 2))
    ]
    assert table(results, 2008, divisions="EWWE")["division"].count() == 0
    assert table(results, 2024, divisions="EWWE")["division"].count() == 4


def test_the_fcs_playoff_is_outside_the_standings():
    playoff = member_game(50, 4, 1, season=2024, week=11, notes="FCS Championship - First Round", **FCS)
    standing = table("12 13 23 24 34", extra=[playoff], **FCS)
    assert (standing["conference_losses"].to_list(), champions(standing)) == ([0, 1, 2, 2], [1])


def test_an_fcs_conference_with_a_missing_member_has_no_records():
    standing = table(
        ROUND_ROBIN,
        extra=[member_game(50, 5, 1, season=2024, away_conference="Trees", home_conference=None, **FCS)],
        **FCS,
    )
    assert standing.height == 4
    assert standing.select(pl.col("place", "conference_wins", "is_champion").count()).row(0) == (0, 0, 0)


def test_the_records_and_champions_are_those_of_the_odds(league_db):
    both = rows(
        league_db,
        """
        SELECT season, is_champion, conference_title,
            (a.conference_wins, a.conference_losses) = (b.conference_wins, b.conference_losses) AS agrees
        FROM season_odds AS a LEFT JOIN conference_standings AS b USING (season, team_id) WHERE has_title_race
        """,
    )
    assert both["agrees"].all(ignore_nulls=False)
    over = both.filter(season=2024)
    assert over["is_champion"].to_list() == (over["conference_title"] == 1).to_list()
    assert both.filter(season=2025)["is_champion"].count() == 0


def test_level_teams_are_listed_by_rating(league_db):
    rating = dict(rows(league_db, "SELECT team_id, rating FROM ratings WHERE season = 2025").rows())
    with lrmc.connect(league_db) as connection:
        listed = [(row["conference"], row["place"], -rating[row["team_id"]]) for row in standings(connection, 2025)]
    assert listed == sorted(listed)
    assert len({row[:2] for row in listed}) < len(listed)


@pytest.mark.xdist_group("real")
@pytest.mark.parametrize(
    ("season", "conference", "expected"),
    [
        (1985, "Southwest", ["Texas A&M 7-1"]),
        (1985, "Big Ten", ["Iowa 7-1"]),
        (1989, "SEC", ["Alabama 6-1", "Auburn 6-1", "Tennessee 6-1"]),
        (1992, "SEC", ["Alabama 8-0"]),
        (2001, "SEC", ["LSU 5-3"]),
        (2003, "Sun Belt", ["North Texas 7-0"]),
        (2008, "Big 12", ["Oklahoma 7-1"]),
        (2020, "Big Ten", ["Ohio State 5-0"]),
        (2024, "American Athletic", ["Army 8-0"]),
        (2024, "Pac-12", []),
    ],
)
def test_real_champions(real, season, conference, expected):
    its = [row for row in standings(real, season) if row["conference"] == conference and row["is_champion"]]
    assert sorted("{team} {conference_wins}-{conference_losses}".format(**row) for row in its) == expected
