import polars as pl
import pytest

from feeds import feeds_of, with_fcs_games
from lrmc.sources import read_games
from replay import replay

pytestmark = pytest.mark.integration


def test_a_simulated_season_is_right_on_every_morning_with_news(tmp_path, monkeypatch):
    games = with_fcs_games(2023, 2024)
    replay(
        games.filter(season=2023),
        games.filter(season=2024),
        tmp_path,
        monkeypatch,
        feeds=feeds_of,
        skips_quiet_days=True,
    )


@pytest.mark.slow
@pytest.mark.parametrize("year", [2020, 2024])
def test_a_real_season_is_right_on_every_morning(real_data, tmp_path, monkeypatch, year):
    games = read_games(real_data / "cfbd", lambda _: range(year - 2, year + 1))
    replay(games.filter(pl.col("season") < year), games.filter(season=year), tmp_path, monkeypatch, seed=year)
