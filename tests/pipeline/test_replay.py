from datetime import datetime, timedelta

import polars as pl
import pytest

from feeds import feeds_of, with_fcs_games
from lrmc.model.games.cleaning import clean_games
from lrmc.sources import open_source, read_games
from lrmc.sources.feeds.optional import POLLS
from lrmc_assets.runtime.running import open_warehouse
from replay import GAME, KICKOFF, assert_a_true_bracket, replay, stored
from support import InMemory, in_stress, refresh, set_clock, unplayed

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


@pytest.mark.slow(minutes=2)
@pytest.mark.parametrize("year", [2020, 2024])
def test_a_real_season_is_right_on_every_morning(real_data, tmp_path, monkeypatch, year):
    games = read_games(real_data / "cfbd", lambda _: range(year - 2, year + 1))
    replay(games.filter(pl.col("season") < year), games.filter(season=year), tmp_path, monkeypatch, seed=year)


def pairings(games):
    return {frozenset(pair) for pair in games.select("home_team", "away_team").drop_nulls().rows()}


@pytest.mark.parametrize(("with_polls", "days_apart"), [(True, 2), in_stress(True, 1), in_stress(False, 1)])
def test_the_playoff_of_2024_is_true_on_every_morning(real_data, tmp_path, monkeypatch, with_polls, days_apart):
    """The source lists the title games, and then each round, only on the morning that they start."""
    games = read_games(real_data / "cfbd", lambda _: range(2023, 2025))
    polls = open_source(str(real_data / "cfbd"), api_key=None).feed(POLLS, 2024, None) if with_polls else POLLS.empty()
    timed = clean_games(games.filter(season=2024), datetime(2026, 1, 1)).games
    earned = timed.filter(pl.col("is_title_game") | pl.col("playoff_round").is_not_null())
    earned = earned.with_columns(listed=pl.col("kickoff").min().over("playoff_round") - timedelta(hours=16))

    with open_warehouse(tmp_path / "live.duckdb") as live:
        for day in range(0, 53, days_apart):
            now = datetime(2024, 11, 30, 14) + timedelta(days=day)
            hidden = earned.filter(pl.col("listed") > now)["game_id"].to_list()
            shown = unplayed(games.filter(~pl.col("game_id").is_in(hidden)), now < KICKOFF + GAME)
            poll_week = 16 if now > datetime(2024, 12, 9) else 15 if now > datetime(2024, 12, 4) else 14
            set_clock(monkeypatch, now)
            refresh(
                live,
                InMemory(shown, {POLLS.table: polls.filter(pl.col("source_week") <= poll_week, season_type="regular")}),
                2024,
            )
            bracket, teams = (stored(live, table, 2024) for table in ("playoff_bracket", "season_odds"))
            assert_a_true_bracket(bracket, teams, stored(live, "all_games", 2024))
            # With no ranking, the seeds are guesses, and so is any pairing that is not listed.
            assert not with_polls or bracket["is_projected"].any() == (poll_week < 16), now
            assert pairings(bracket.filter(~pl.col("is_projected"))) <= pairings(earned), now
    assert pairings(bracket.filter(round="championship")) == {frozenset({"Notre Dame", "Ohio State"})}
