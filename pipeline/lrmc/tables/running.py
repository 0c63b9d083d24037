"""Running a step: read what it declares, compute its seasons, check them, and store them in one transaction."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from lrmc.errors import LrmcError, summarise
from lrmc.model.games.league import with_window
from lrmc.tables import graph
from lrmc.tables.checks import CheckFailedError, Verdict
from lrmc.tables.declare import Step
from lrmc.warehouse.frames import by_season, stack
from lrmc.warehouse.working import Warehouse
from lrmc.wording import listing, spans

log = logging.getLogger(__name__)

NOT_FETCHED = "finished and stored, so not fetched. To fetch again, use --reload, or `reload` in the launchpad."
_SEASONS_AT_ONCE = 15  # bounds the memory of a long backfill


@dataclass(frozen=True)
class Outcome:
    step: Step
    seasons: list[int]  # those now up to date in its tables
    verdicts: list[Verdict]
    notes: Mapping[int, str] = field(default_factory=dict)


def run_step(warehouse: Warehouse, step: Step, requested: Iterable[int]) -> Outcome:
    """Do the requested seasons and the pending ones, so that no run leaves an earlier one's work half done."""
    pending = graph.pending(warehouse)
    if waiting := [name for name in pending if name in graph.ancestors(step)]:
        raise LrmcError(
            f"{step.name} must wait for {listing(waiting)}, which newer rows have left out of date. "
            f'Materialize it with everything upstream (the selection +key:"{step.name}"), or run the job rate_seasons.'
        )
    seasons = sorted(rated_among(warehouse, step, requested) | set(pending.get(step.name, [])))
    with warehouse.transaction():
        for first in range(0, len(seasons), _SEASONS_AT_ONCE):
            _compute_and_store(warehouse, step, seasons[first : first + _SEASONS_AT_ONCE])
        return Outcome(step, seasons, verify(warehouse, step, seasons))


def catch_up(warehouse: Warehouse) -> Iterable[Outcome]:
    """Run every computed step that has pending seasons. It needs no source."""
    if edited := [name for name in ("raw_games", "corrections") if warehouse.edited_seasons(name)]:
        raise LrmcError(f"{listing(edited)} was edited in {warehouse.db}. Run `lrmc refresh`, or the whole job.")
    while pending := graph.pending(warehouse):
        yield run_step(warehouse, graph.STEP_OF[next(iter(pending))], requested=[])


def rated_among(warehouse: Warehouse, step: Step, requested: Iterable[int]) -> set[int]:
    """The requested seasons that the step can do. The rest stay missing in Dagster."""
    wanted = set(requested) - warehouse.seasons_where("is_absent")
    held = graph.seasons_of(warehouse, step)
    if unloaded := sorted(wanted - held):
        message = (
            f"{step.name} has no games to work from for {spans(unloaded)}. "
            "Run the job rate_seasons for those seasons, which starts from raw_games."
        )
        if not wanted & held:
            raise LrmcError(message)
        log.warning("%s", message)
    return wanted & held


def verify(warehouse: Warehouse, step: Step, seasons: list[int]) -> list[Verdict]:
    """Raises for the first blocking check that fails."""
    verdicts = [Verdict(table, check, check.find(warehouse, seasons)) for table, check in graph.checks_of(step)]
    for verdict in verdicts:
        if verdict.faults and verdict.check.is_blocking:
            raise CheckFailedError(verdict)
        if verdict.faults:
            log.warning("Warning: %s", summarise(verdict.faults, most=3))
    return verdicts


def _compute_and_store(warehouse: Warehouse, step: Step, seasons: list[int]) -> None:
    assert step.compute
    inputs = {name: _read(warehouse, name, with_window(seasons, reach)) for name, reach in step.inputs.items()}
    computed = [step.compute(**_given(step, inputs, season)) for season in seasons]
    parts = [rows if isinstance(rows, tuple) else (rows,) for rows in computed]
    for number, table in enumerate(step.tables):
        warehouse.store(table, stack(part[number] for part in parts), seasons, is_fetched=False)


def _read(warehouse: Warehouse, table: str, seasons: set[int]) -> dict[int, Any]:
    """Each loaded season, even one with no rows here."""
    rows = warehouse.read(table, seasons)
    parts, read_as = by_season(rows), graph.STEP_OF[table].read_as if table in graph.STEP_OF else None
    if read_as:
        return {season: read_as(part) for season, part in parts.items()}
    return {season: parts.get(season, rows.clear()) for season in seasons}


def _given(step: Step, inputs: dict[str, dict[int, Any]], season: int) -> dict[str, Any]:
    return {
        name: {year: inputs[name][year] for year in range(season - reach, season + 1) if year in inputs[name]}
        if reach
        else inputs[name][season]
        for name, reach in step.inputs.items()
    }
