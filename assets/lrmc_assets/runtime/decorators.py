"""The two decorators that make a function into a Dagster asset: a DuckDB table of its name, stored by season."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import dagster as dg
import duckdb
import polars as pl
from pydantic import Field

from lrmc.declarations import declarations
from lrmc.ingest.plan import Request
from lrmc.warehouse.reading import DUCKDB_CONFIG
from lrmc.warehouse.schema import columns, create_tables
from lrmc.warehouse.working import Warehouse
from lrmc_assets.resources import SourceResource, WarehouseResource
from lrmc_assets.runtime import graph
from lrmc_assets.runtime.checks import Check, CheckFailedError, key_checks
from lrmc_assets.runtime.graph import Compute, Figures, Step
from lrmc_assets.runtime.partitions import SEASONS, requested_seasons
from lrmc_assets.runtime.reporting import Reporter
from lrmc_assets.runtime.running import Load, Outcome, compute_step, fetch_step, require_seasons, verify

type Asset = dg.AssetsDefinition
type Events = Iterator[Any]


class LoadConfig(dg.Config):
    reload: bool = Field(default=False, description="Fetch the run's seasons even if they are finished.")
    allow_shrink: bool = Field(default=False, description="Take the source as it is, and delete what it lacks.")


def table(
    *,
    group: str,
    inputs: Mapping[str, int],
    also: Sequence[str] = (),
    checks: Sequence[Check] = (),
    read_as: Mapping[str, Callable[[pl.DataFrame], Any]] | None = None,
    figures: Figures | None = None,
) -> Callable[[Compute], Asset]:
    """For a function that gives one season's rows.

    `inputs` names each table that it reads, with how many earlier seasons it needs. An input that needs none
    arrives as the season's rows, and any other as a dict of them by season. The function gets nothing else.
    `also` names further tables that it returns, `read_as` turns a season of a table into what its readers
    get, and `figures` gives what Dagster shows of a season.
    """

    def declare(compute: Compute) -> Asset:
        tables = (compute.__name__, *also)
        step = Step(tables, inputs, [*checks, *key_checks(tables)], compute, read_as or {}, figures)

        @_asset(step, group, inspect.getdoc(compute))
        def asset(context: dg.AssetExecutionContext, warehouse: WarehouseResource) -> Events:
            yield from _run(context, warehouse, step, lambda store, seasons: compute_step(store, step, seasons))

        return asset

    return declare


def fetched_table(
    *, group: str, name: str | None = None, after: Sequence[str] = (), checks: Sequence[Check] = ()
) -> Callable[[Load], Asset]:
    """For a function that stores what a source gives, and returns the seasons stored."""

    def declare(load: Load) -> Asset:
        tables = (name or load.__name__,)
        step = Step(tables, dict.fromkeys(after, 0), [*checks, *key_checks(tables)])

        @_asset(step, group, inspect.getdoc(load))
        def asset(
            context: dg.AssetExecutionContext, config: LoadConfig, warehouse: WarehouseResource, source: SourceResource
        ) -> Events:
            def fetch(store: Warehouse, seasons: list[int]) -> Outcome:
                files = (Path(file) if file else None for file in (source.corrections, source.model))
                request = Request(seasons, config.reload, config.allow_shrink, *files)
                outcome = fetch_step(store, step, load, partial(source.open, store), request)
                warehouse.run.removed |= set(seasons) - store.seasons_where("NOT is_absent")
                return outcome

            yield from _run(context, warehouse, step, fetch)

        return asset

    return declare


def _asset(step: Step, group: str, docstring: str | None) -> Callable[[Callable[..., Events]], Asset]:
    """A dependency names the same season, though a season may also read those before it.

    With a window, a backfill would split into several runs and widen to seasons that were never loaded. The checks
    are unpartitioned, because a partitioned one records nothing on a range run.
    """
    graph.declare(step)
    metadata = {
        "dagster/column_schema": _column_schemas()[step.name],
        "dagster/table_name": step.name,
        "tables": ", ".join(step.tables),
        "reads": ", ".join(f"{name} ({back} seasons back)" if back else name for name, back in step.inputs.items()),
    }
    spec = dg.AssetSpec(
        step.name,
        deps=graph.parents(step),
        description=docstring or declarations()[step.name].description,
        metadata={name: value for name, value in metadata.items() if value},
        group_name=group,
        kinds={"duckdb", "polars"},
        partitions_def=SEASONS,
    )
    check_specs = [
        dg.AssetCheckSpec(check.name, asset=step.name, description=check.description, blocking=check.is_blocking)
        for check in step.checks
    ]
    # A subset is the checks alone.
    policy = dg.BackfillPolicy.single_run()
    return dg.multi_asset(
        name=step.name, specs=[spec], check_specs=check_specs, can_subset=True, backfill_policy=policy
    )


def _run(
    context: dg.AssetExecutionContext,
    warehouse: WarehouseResource,
    step: Step,
    work: Callable[[Warehouse, list[int]], Outcome],
) -> Events:
    with warehouse.step(context) as store:
        reporter, possible = Reporter(context, warehouse.run, store), graph.seasons_of(store, [step])[step.name]
        try:
            if context.selected_asset_keys:
                seasons = sorted(set(requested_seasons(context)) - warehouse.run.removed)
                # The first step says which seasons there are.
                require_seasons(step.name, seasons if step.inputs else [], possible)
                outcome = work(store, seasons)
                yield reporter.materialization(outcome)
                verdicts = outcome.verdicts
            else:
                verdicts = verify(store, step, sorted(possible))
        except CheckFailedError as error:
            yield reporter.evaluation(error.verdict)
            raise
        yield from reporter.check_results(verdicts)


@cache
def _column_schemas() -> dict[str, dg.TableSchema]:
    with duckdb.connect(config=DUCKDB_CONFIG) as connection:
        create_tables(connection)
        return {
            name: dg.TableSchema([dg.TableColumn(**vars(column)) for column in columns(connection, name)])
            for name, declared in declarations().items()
            if declared.kind == "table"
        }
