"""What the analysts' views say."""

from support import rows


def test_the_independents_are_not_ranked_as_a_conference(league_db):
    def conferences(table):
        return set(rows(league_db, f"SELECT conference FROM {table} WHERE season = 2025")["conference"])

    assert conferences("ratings") - conferences("conference_ratings") == {"Independents"}
