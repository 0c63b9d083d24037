"""How good the odds were: the 80% intervals of wins in 2015-2024, and the playoff chances of a finished season.

python benchmarks/odds_accuracy.py WAREHOUSE [SEASON]
"""

import sys

import numpy as np
import polars as pl

import lrmc
from lrmc.api.odds import simulation_of
from lrmc.model.odds.records import records
from lrmc.model.odds.table import count_odds, win_interval
from lrmc.model.odds.world import Moment, World
from lrmc.model.rating.stored import stored_situations
from lrmc.warehouse.frames import read_seasons, read_strengths, stored_seasons

YEARS = range(2015, 2025)


def wins(moment: Moment, count: int) -> np.ndarray:
    world = World(moment, count, np.random.default_rng(0), {})
    return records(world, moment.is_scheduled).wins[moment.season.is_ranked].astype(int)


if __name__ == "__main__":
    with lrmc.connect(sys.argv[1]) as connection:
        for week in 4, 8:
            held = []
            for year, season in stored_seasons(connection, YEARS).items():
                weekly = read_strengths(connection, year)
                parts = (read_seasons(connection, table, [year]) for table in ("game_parts", "models"))
                situations = stored_situations(season, *parts)
                simulated = wins(Moment(season, week, weekly[week], situations), 2000)
                low, high = win_interval(np.array([np.bincount(team, minlength=20) for team in simulated]) / 2000)
                actual = wins(Moment(season, season.last_week, weekly[-1], situations), 1)[:, 0]
                held.extend((low <= actual) & (actual <= high))
            print(f"from week {week}, the interval held for {np.mean(held):.1%} of {len(held):,} teams")

        year = int(sys.argv[2]) if len(sys.argv) > 2 else 2024
        outcome = pl.DataFrame(
            connection.sql(f"SELECT team_id, playoff AS was_in FROM season_odds WHERE season = {year}")
        )
        errors = []
        for week in range(10, 16):
            teams = count_odds(simulation_of(connection, year, week)).season_odds.join(outcome, on="team_id")
            errors.append(((teams["playoff"] - teams["was_in"]) ** 2).sum())
        print(f"playoff squared error, weeks 10 to 15 of {year}: {np.mean(errors):.2f}", np.round(errors, 2))
