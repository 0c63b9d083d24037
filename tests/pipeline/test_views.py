"""What the analysts' views say."""

import pytest

from support import Cli, rows


@pytest.fixture(scope="module")
def division_one(real_data, tmp_path_factory):
    db = tmp_path_factory.mktemp("division_one") / "lrmc.duckdb"
    Cli(db)("backfill", "2013-2018", "--source", real_data / "division_one").succeeds()
    return db


def test_the_independents_are_not_ranked_as_a_conference(league_db):
    def conferences(table):
        return set(rows(league_db, f"SELECT conference FROM {table} WHERE season = 2025")["conference"])

    assert conferences("ratings") - conferences("conference_ratings") == {"Independents"}


@pytest.mark.xdist_group("division_one")
def test_a_teams_history_has_its_fcs_seasons(division_one):
    assert rows(division_one, "SELECT season, is_fbs FROM team_history('Liberty')").rows() == [
        (season, season == 2018) for season in range(2013, 2019)
    ]
    champions = rows(division_one, "SELECT wins, losses, rank FROM team_history('North Dakota State')")
    assert champions.row(-1) == (15, 0, 1)


def test_an_opponents_rating_is_the_one_going_into_the_game(league_db):
    games = rows(
        league_db,
        """
        SELECT completed, opponent_rating = rating AS has_rating, opponent_conference = conference AS has_conference
        FROM team_games AS game
        JOIN weekly_ratings AS other
            ON other.season = game.season AND other.team_id = opponent_id AND other.week = least(game.week - 1, 9)
        WHERE game.season = 2025
        """,
    )
    assert set(games.rows()) == {(True, True, True), (False, True, True)}
    assert rows(league_db, "SELECT (SELECT count(*) FROM team_games) / count(*) FROM games").item() == 2


def test_an_explanation_keeps_the_opponents_rating_of_its_own_week(league_db):
    same = """
        SELECT opponent_rating = other.rating FROM rating_parts(2025, 9) AS part
        JOIN weekly_ratings AS other ON other.season = 2025 AND other.week = 9 AND other.team_id = opponent_id
    """
    assert set(rows(league_db, same).to_series()) == {True}
