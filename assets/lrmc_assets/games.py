"""The games that count, and the standings and polls beside them."""

import polars as pl

from lrmc.ingest.cleaning import cleaned_season
from lrmc.model.games import cleaning
from lrmc.model.games.comparisons import aligned_polls
from lrmc.model.games.faults import describe_games
from lrmc.model.games.season import Season
from lrmc.model.odds.standings import standings_rows
from lrmc.warehouse.health import overdue_games
from lrmc.warehouse.working import Tables
from lrmc_assets.runtime import Check, table


def _overdue_games(tables: Tables, seasons: list[int]) -> list[str]:
    late = overdue_games(tables.connection, tables.seasons_where("NOT is_finished AND source <> 'simulated'"))
    return describe_games(pl.DataFrame(late).with_columns(reason=pl.lit("is overdue, with no result"))) if late else []


ON_TIME = Check(
    "results_on_time", "No game from before the last Sunday is still to come.", _overdue_games, is_blocking=False
)


@table(
    group="lrmc",
    inputs={"raw_games": 0, "corrections": 0, "seasons": 0},
    also=["games", "all_games"],
    read_as={"games": Season, "all_games": Season},
    checks=[ON_TIME],
)
def fbs_games(raw_games: pl.DataFrame, corrections: pl.DataFrame, seasons: pl.DataFrame) -> tuple[pl.DataFrame, ...]:
    """The finished games between two FBS teams, corrected and each once.

    Cleaning also decides where the season stands. `games` has every game with an FBS side, and `all_games` has
    the FCS's too.
    """
    division_one = cleaned_season(raw_games, corrections, seasons).games
    return cleaning.fbs_games(division_one), division_one.filter(cleaning.HAS_FBS_SIDE), division_one


@table(group="feeds", inputs={"all_games": 0, "teams": 0})
def conference_standings(all_games: Season, teams: pl.DataFrame) -> pl.DataFrame:
    """Each team's conference record and place, and who won the conference."""
    return standings_rows(all_games, teams)


@table(group="feeds", inputs={"raw_polls": 0, "games": 0})
def polls(raw_polls: pl.DataFrame, games: Season) -> pl.DataFrame:
    """The AP, Coaches and committee polls, each numbered by the week whose games it follows."""
    return aligned_polls(raw_polls, games) if raw_polls.height else pl.DataFrame()
