"""What the analysts' views say."""

import duckdb
import polars as pl
import pytest

from support import Cli, rows


def team_seasons(db, where):
    return rows(db, f"FROM team_seasons WHERE {where} ORDER BY season, team")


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


def test_a_finished_season_has_one_champion_and_an_unfinished_one_no_final_fact(league_db):
    over, open_ = team_seasons(league_db, "season = 2024"), team_seasons(league_db, "season = 2025")
    winner = rows(league_db, "SELECT team FROM season_odds WHERE season = 2024 AND national_title = 1").item()
    assert over.filter("is_national_champion").select("team", "playoff_finish").rows() == [(winner, "champion")]
    assert over["playoff_finish"].count() == 12
    assert open_.height == rows(league_db, "SELECT count(*) FROM ratings WHERE season = 2025").item()
    assert set(open_.select(pl.col("^(final|playoff)_.*$", "^is_.*_champion$").count()).row(0)) == {0}


def test_a_poll_is_final_only_when_its_season_has_got_there(published):
    with duckdb.connect(published.db) as connection:
        connection.execute(
            """
            INSERT INTO polls SELECT season, week, unnest(['AP', 'CFP']), rank, team_id, team FROM weekly_ratings
            WHERE rank <= 25 AND (season = 2025 OR season = 2024 AND week <= 10 OR season = 2023)
            """
        )
    counted = "SELECT count(final_ap_rank), count(committee_rank) > 0 FROM team_seasons GROUP BY season ORDER BY season"
    assert rows(published.db, counted).rows() == [(25, True), (0, False), (0, False)]
    assert team_seasons(published.db, "season = 2025")["playoff_seed"].count() == 0


@pytest.mark.xdist_group("division_one")
def test_real_seasons_in_one_row(division_one):
    shown = "team", "coach", "conference_wins", "committee_rank", "final_ap_rank", "playoff_seed", "playoff_finish"
    assert team_seasons(division_one, "is_national_champion AND season IN (2013, 2014, 2018)").select(shown).rows() == [
        ("Florida State", "Jimbo Fisher", 8, None, None, None, None),
        ("Ohio State", "Urban Meyer", 8, 4, None, 4, "champion"),
        ("Clemson", "Dabo Swinney", 8, 2, 1, 2, "champion"),
    ]
    assert team_seasons(division_one, "season = 2014 AND playoff_finish = 'semifinal'")["team"].to_list() == [
        "Alabama",
        "Florida State",
    ]
    fcs = team_seasons(division_one, "season = 2018 AND team = 'North Dakota State'")
    assert fcs.select("conference_wins", "is_conference_champion", "is_national_champion").row(0) == (8, True, None)


@pytest.mark.xdist_group("real")
def test_a_title_that_no_source_gives_is_unknown(real_db):
    assert team_seasons(real_db, "season = 1995")["is_national_champion"].count() == 0
