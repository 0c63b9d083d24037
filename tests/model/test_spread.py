import itertools

import duckdb
import pytest

from lrmc.model.spread import cover
from support import ROOT


@pytest.mark.parametrize(("forecast", "result", "sign"), [(7, 4, 1), (7, 2, -1), (-1, 2, 1), (7, 3, 0), (3, 10, 0)])
def test_covering_a_line_of_three(forecast, result, sign):
    covered = cover(forecast, 3, result)
    assert (covered > 0) - (covered < 0) == sign


def test_the_pick_sheet_agrees_on_every_order_of_forecast_line_and_result():
    margins = list(itertools.product([-7, 0, 3], repeat=3))
    with duckdb.connect() as connection:
        connection.execute("""
            CREATE TABLE all_scorecard AS
            SELECT 0 AS game_id, 0 AS season, 0 AS home_team_id, 0 AS away_team_id, 20 AS away_points,
                0 AS home_margin, 0 AS market_home_margin, 0 AS home_points LIMIT 0;
            CREATE TABLE all_games AS
            SELECT 0 AS game_id, '' AS home_conference, '' AS away_conference, '' AS notes, 'final' AS state,
                1 AS season_week, 1 AS week;
            CREATE TABLE weekly_ratings AS SELECT 0 AS season, 0 AS week, 0 AS team_id, 1 AS rank;
        """)
        connection.executemany("INSERT INTO all_scorecard VALUES (0, 0, 0, 0, 20, ?, ?, 20 + ?)", margins)
        connection.execute((ROOT / "sql/lrmc_sql/views/pick_sheet.sql").read_text())
        picks = connection.sql("SELECT home_margin, market_home_margin, home_points - 20, beat_spread FROM pick_sheet")
        stated = {tuple(its_margins): beat_spread for *its_margins, beat_spread in picks.fetchall()}
    assert stated == {each: cover(*each) > 0 if cover(*each) else None for each in margins}
