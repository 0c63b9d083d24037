"""Which table is made from which, and so what a change to a season's games leaves to be done."""

from collections.abc import Iterable

from lrmc.errors import LrmcError
from lrmc.model.constants import WINDOW
from lrmc.steps.checks import CHECKS
from lrmc.warehouse.working import Warehouse

UPSTREAM = {
    "games": ["raw_games"],
    "fbs_games": ["games"],
    "training_games": ["fbs_games"],
    "logit_params": ["training_games", "games"],
    "priors": ["games"],
    "transition_matrix": ["logit_params", "priors", "games"],
    "weekly_ratings": ["transition_matrix", "logit_params", "priors", "games"],
    "ratings": ["weekly_ratings"],
    "predictions": ["weekly_ratings", "games"],
    "lines": ["games"],
    "polls": ["games"],
    "season_odds": ["weekly_ratings", "games", "polls"],
}
# Window seasons get these tables only.
LOADED = ["games", "fbs_games", "training_games"]
FETCHED = ["lines", "polls"]
RATED = [table for table in UPSTREAM if table not in LOADED + FETCHED]


def mark_stale(warehouse: Warehouse, changed: set[int], to_rate: set[int], to_fetch: set[int]) -> None:
    """Leave pending all that follows from `changed` seasons' games, in them and in later rated seasons."""
    rated = warehouse.seasons_where("is_rated")
    dependents = {season + ahead for season in changed for ahead in range(WINDOW + 1)} & rated
    loaded = changed & warehouse.seasons_where("NOT is_absent")
    for tables, seasons in ((LOADED, loaded), (RATED, to_rate | dependents), (FETCHED, to_fetch & rated)):
        warehouse.mark_pending(tables, seasons)
        warehouse.mark_pending([check.name for check in CHECKS if check.table in tables], seasons)


def seasons_to_do(warehouse: Warehouse, table: str, requested: Iterable[int]) -> list[int]:
    """The requested seasons and the pending ones, so that no run leaves an earlier one's work half done."""
    pending, requested = warehouse.pending(), set(requested) - warehouse.seasons_where("is_absent")
    if stale := [upstream for upstream in UPSTREAM[table] if upstream in pending]:
        raise LrmcError(f"Materialize {' and '.join(stale)} before {table}: newer games are waiting there.")
    if unloaded := requested - warehouse.seasons_where("is_rated"):
        raise LrmcError(f"Materialize raw_games for {', '.join(map(str, sorted(unloaded)))} before {table}.")
    return sorted({*requested, *pending.get(table, [])})
