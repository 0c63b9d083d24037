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
