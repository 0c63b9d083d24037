"""The games that count, and the polls beside them."""

import polars as pl

from lrmc.clock import results_due_before
from lrmc.ingest.games import cleaned_seasons
from lrmc.model.games import cleaning
from lrmc.model.games.comparisons import aligned_polls
from lrmc.model.games.corrections import correct_games
from lrmc.model.games.faults import describe_games, faulty_games
from lrmc.model.games.season import Season, split_seasons
from lrmc.tables.checks import Check
from lrmc.tables.declare import table
from lrmc.warehouse.working import Warehouse


def _unsound_games(warehouse: Warehouse, seasons: list[int]) -> list[str]:
    games = cleaned_seasons(warehouse, seasons).games
    empty = sorted(set(seasons) - split_seasons(games).keys())  # which also refuses a season past the limits
    return faulty_games(games) + [f"No game of {season} counts: all are cancelled or exhibitions." for season in empty]


def _overdue_games(warehouse: Warehouse, seasons: list[int]) -> list[str]:
    unfinished = warehouse.read("games", warehouse.seasons_where("NOT is_finished AND source <> 'simulated'"))
    late = unfinished.filter(pl.col("game_date") < results_due_before(), state="to_come")
    return describe_games(late.with_columns(reason=pl.lit("is overdue, with no result")))


# On raw_games, so that a failure leaves no bad rows behind, and running that step again fetches afresh.
SOUND_SOURCE = Check(
    "sound_games",
    "Once corrected, every finished game has a score, none is negative, and no team plays itself.",
    _unsound_games,
)
_ON_TIME = Check(
    "results_on_time",
    "No game from before the last Sunday is still to come.",
    _overdue_games,
    is_blocking=False,
)


@table({"raw_games": 0, "corrections": 0, "seasons": 0}, also=["all_games"], checks=[_ON_TIME], read_as=Season)
def games(raw_games: pl.DataFrame, corrections: pl.DataFrame, seasons: pl.DataFrame) -> tuple[pl.DataFrame, ...]:
    division_one = cleaning.clean_games(correct_games(raw_games, corrections), seasons["loaded_at"].item()).games
    return division_one.filter(cleaning.HAS_FBS_SIDE), division_one


@table({"games": 0})
def fbs_games(games: Season) -> pl.DataFrame:
    return cleaning.fbs_games(games.games)


@table({"raw_polls": 0, "games": 0})
def polls(raw_polls: pl.DataFrame, games: Season) -> pl.DataFrame:
    return aligned_polls(raw_polls, games) if raw_polls.height else pl.DataFrame()
