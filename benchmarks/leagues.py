"""The games that the benchmark runs on, written as files."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from lrmc.sources.simulated import SEASONS, SimulatedLeague

RUNNING_WEEK = 9


@dataclass(frozen=True)
class League:
    name: str
    whole: Path  # every season, for the backfill
    running: Path  # the last season played through week 9, for the refresh
    first: int
    last: int
    five_seasons: pl.DataFrame

    @property
    def has_only_scores(self) -> bool:
        return not any(self.whole.glob("box_scores_*.json"))


def real_league(games: Path, seasons: list[int], folder: Path) -> League:
    """`games` holds the API's replies for these seasons, and for 2015-2019, which the posts use."""
    running = shutil.copytree(games, folder / "running", copy_function=shutil.copyfile)
    running.chmod(0o755)
    last = f"games_{seasons[-1]}.json"
    unplayed = {"completed": False, "homePoints": None, "awayPoints": None}
    rows = [
        row | unplayed if row["week"] > RUNNING_WEEK or row["seasonType"] == "postseason" else row
        for row in json.loads((games / last).read_bytes())
    ]
    (running / last).write_text(json.dumps(rows))
    five = [row for year in range(2015, 2020) for row in json.loads((games / f"games_{year}.json").read_bytes())]
    name = f"real, {seasons[0]}-{seasons[-1]}"
    return League(name, games, running, seasons[0], seasons[-1], pl.DataFrame(five, infer_schema_length=None))


def simulated_league(folder: Path, seed: int, copies: int) -> League:
    league, path = SimulatedLeague(seed, copies), folder / "games.parquet"
    games = pl.concat(league.games(season) for season in SEASONS)
    games.write_parquet(path)
    five = games.filter(pl.col("season").is_in(SEASONS[-6:-1]))
    return League(f"simulated, {134 * copies:,} teams", path, path, SEASONS[0], SEASONS[-1], five)


def write_districts(path: Path, teams: int, seed: int) -> None:
    """Like high-school football: seven games in a district of eight, and three against teams nearby."""
    random = np.random.default_rng(seed)
    districts = np.arange(teams - teams % 8).reshape(-1, 8)
    one, other = np.triu_indices(8, 1)
    visitors = random.integers(0, teams, teams * 5 - len(districts) * len(one))
    hosts = (visitors + random.integers(8, 200, len(visitors))) % teams
    pairs = np.hstack([[districts[:, one].ravel(), districts[:, other].ravel()], [hosts, visitors]])
    home, away = random.permuted(pairs, axis=0)
    strength = random.normal(0, 15, teams)
    margin = np.rint(random.normal(strength[home] - strength[away] + 2, 14)).astype(int)
    lower = random.integers(3, 25, len(margin))
    pl.DataFrame(
        {
            "home": [f"School {team}" for team in home],
            "away": [f"School {team}" for team in away],
            "home_score": lower + margin.clip(0),
            "away_score": lower - margin.clip(max=0),
        }
    ).write_csv(path)
