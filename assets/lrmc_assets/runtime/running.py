"""Running a step: fill its seasons, check them, and store them in one transaction. Nothing here calls Dagster."""

import logging
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import batched
from pathlib import Path
from typing import Any

from lrmc.errors import QuotaError, RefusedError, summarise
from lrmc.ingest.plan import Request, note_reload
from lrmc.model.games.league import with_window
from lrmc.model.numerics import one_blas_thread
from lrmc.sources import Source
from lrmc.warehouse.frames import by_season, stack
from lrmc.warehouse.upgrading import bring_up_to_date
from lrmc.warehouse.working import Tables, Warehouse, open_working_file
from lrmc.wording import listing, spans
from lrmc_assets.runtime import graph
from lrmc_assets.runtime.checks import CheckFailedError, Verdict
from lrmc_assets.runtime.graph import Step

log = logging.getLogger("lrmc.running")

type Load = Callable[[Warehouse, Callable[[], Source], Request], set[int]]

_SEASONS_AT_ONCE = 15  # bounds the memory of a long backfill


@dataclass(frozen=True)
class Outcome:
    step: Step
    seasons: list[int]  # those that it stored
    verdicts: list[Verdict]


@contextmanager
def open_warehouse(db: Path, run_wait_seconds: float = 0, writer_wait_seconds: float = 0) -> Iterator[Warehouse]:
    with open_working_file(db, run_wait_seconds, writer_wait_seconds) as warehouse:
        bring_up_to_date(warehouse, {table: step.name for step in graph.computed() for table in step.tables})
        warehouse.readers = {step.name: step.inputs for step in graph.computed()}
        yield warehouse


def upgraded_copy(db: Path, folder: Path) -> Path:
    """A file in `folder` that holds what `db` will once it is upgraded."""
    with open_warehouse(Path(shutil.copyfile(db, folder / db.name))) as warehouse:
        # A reader sees the file as it stands, edits and all.
        warehouse.connection.execute("UPDATE lrmc_contents SET is_pending = false")
        list(catch_up(warehouse))
        return warehouse.path


def fetch_step(warehouse: Warehouse, step: Step, load: Load, source: Callable[[], Source], request: Request) -> Outcome:
    note_reload(warehouse, step.name, request)
    with warehouse.transaction():
        try:
            seasons = sorted(load(warehouse, source, request))
        except QuotaError as spent:
            # What came before has cost calls, so it is kept if it is sound.
            verify(warehouse, step, sorted(warehouse.seasons_where("NOT is_absent")))
            quota = spent
        else:
            return Outcome(step, seasons, verify(warehouse, step, seasons))
    raise quota


def compute_step(warehouse: Warehouse, step: Step, requested: Iterable[int]) -> Outcome:
    """Do the requested seasons and the pending ones, so that no run leaves an earlier one's work half done."""
    pending = graph.pending(warehouse)
    if waiting := [name for name in pending if name in graph.ancestors(step)]:
        raise RefusedError(
            f"{step.name} must wait for {listing(waiting)}, which newer rows have left out of date. "
            "Materialize publish for any rated season: it redoes all that, and then publishes."
        )
    seasons = sorted({*requested, *pending.get(step.name, [])})
    with warehouse.transaction():
        for some in batched(seasons, _SEASONS_AT_ONCE, strict=False):
            _compute_and_store(warehouse, step, list(some))
        return Outcome(step, seasons, verify(warehouse, step, seasons))


def catch_up(warehouse: Warehouse) -> Iterable[Outcome]:
    """Run every computed step that has pending seasons. It needs no source."""
    if edited := [name for name in ("raw_games", "corrections") if warehouse.edited_seasons(name)]:
        raise RefusedError(f"{listing(edited)} was edited in {warehouse.db}. Run `lrmc refresh`, or the whole job.")
    while pending := graph.pending(warehouse):
        yield compute_step(warehouse, graph.STEPS[next(iter(pending))], requested=[])


def require_seasons(name: str, requested: Iterable[int], possible: set[int]) -> None:
    if unloaded := sorted(set(requested) - possible):
        choice = f", or choose seasons within {spans(sorted(possible))}" if possible else ""
        raise RefusedError(
            f"{name} has no games to work from for {spans(unloaded)}. "
            f"Run the job rate_seasons for those seasons, which starts from raw_games{choice}."
        )


def examine(tables: Tables, step: Step, seasons: list[int]) -> list[Verdict]:
    return [Verdict(step.name, check, check.find(tables, seasons)) for check in step.checks]


def verify(warehouse: Warehouse, step: Step, seasons: list[int]) -> list[Verdict]:
    """Raises for the first blocking check that fails."""
    verdicts = examine(warehouse, step, seasons)
    for verdict in verdicts:
        if verdict.faults and verdict.check.is_blocking:
            raise CheckFailedError(verdict)
        if verdict.faults:
            log.warning("Warning: %s", summarise(verdict.faults, most=3))
    return verdicts


@one_blas_thread()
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
    parts = by_season(rows)
    if table in graph.STEP_OF and (read_as := graph.STEP_OF[table].read_as.get(table)):
        return {season: read_as(part) for season, part in parts.items()}
    return {season: parts.get(season, rows.clear()) for season in seasons}


def _given(step: Step, inputs: dict[str, dict[int, Any]], season: int) -> dict[str, Any]:
    return {
        name: {year: inputs[name][year] for year in range(season - reach, season + 1) if year in inputs[name]}
        if reach
        else inputs[name][season]
        for name, reach in step.inputs.items()
    }
