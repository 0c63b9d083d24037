"""The assets, made from the declarations in `lrmc.tables`: a DuckDB table each, by season, and then `publish`."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import dagster as dg
import duckdb
from pydantic import Field

from lrmc.api.connection import connect
from lrmc.declarations import declarations, names_of
from lrmc.ingest.plan import Request
from lrmc.sources.feeds.feed import Feed
from lrmc.tables import graph
from lrmc.tables.checks import CheckFailedError
from lrmc.tables.declare import Step
from lrmc.tables.running import Outcome, catch_up, rated_among, run_step, verify
from lrmc.tables.sources import run_feed, run_games
from lrmc.warehouse import publishing
from lrmc.warehouse.reading import DUCKDB_CONFIG
from lrmc.warehouse.schema import columns, create_tables
from lrmc.warehouse.working import Warehouse
from lrmc_assets.partitions import SEASONS, requested_seasons
from lrmc_assets.reporting import finish, report_outcome, report_seasons, report_verdicts
from lrmc_assets.resources import SourceResource, WarehouseResource

Events = Iterator[Any]

# The tables that are not stored season by season, and the asset whose step writes each.
SIDE_TABLES = {
    "seasons": "raw_games",
    "corrections": "raw_games",
    "lrmc_contents": "publish",
    "published_ratings": "publish",
    "warehouse_info": "publish",
}


class LoadConfig(dg.Config):
    reload: bool = Field(default=False, description="Fetch the run's seasons even if they are finished.")
    allow_shrink: bool = Field(default=False, description="Take the source as it is, and delete what it lacks.")


@cache
def _column_schemas() -> dict[str, dg.TableSchema]:
    with duckdb.connect(config=DUCKDB_CONFIG) as connection:
        create_tables(connection)
        return {
            table: dg.TableSchema([dg.TableColumn(**vars(column)) for column in columns(connection, table)])
            for table in names_of("table")
        }


def _table_spec(table: str, **attributes: Any) -> dg.AssetSpec:
    return dg.AssetSpec(
        table,
        description=declarations()[table].description,
        metadata={"dagster/column_schema": _column_schemas()[table], "dagster/table_name": table},
        kinds={"duckdb", "polars"},
        **attributes,
    )


def _step_asset(step: Step) -> Callable[[Callable[..., Events]], dg.AssetsDefinition]:
    """Dependencies name the same season, though a season may also read those before it.

    Dagster would skip any season whose window starts before the first partition. The checks are unpartitioned,
    because a partitioned one records nothing on a range run.
    """
    return dg.multi_asset(
        name=step.name,
        specs=[
            _table_spec(table, deps=list(step.inputs), group_name=step.group, partitions_def=SEASONS)
            for table in step.tables
        ],
        check_specs=[
            dg.AssetCheckSpec(check.name, asset=table, description=check.description, blocking=check.is_blocking)
            for table, check in graph.checks_of(step)
        ],
        can_subset=True,
        backfill_policy=dg.BackfillPolicy.single_run(),
    )


def _run(
    context: dg.AssetExecutionContext,
    warehouse: WarehouseResource,
    step: Step,
    work: Callable[[Warehouse, list[int]], Outcome],
) -> Events:
    with warehouse.step(context) as store:
        try:
            if context.selected_asset_keys:
                outcome = work(store, requested_seasons(context))
            else:
                outcome = Outcome(step, [], verify(store, step, sorted(graph.seasons_of(store, step))))
        except CheckFailedError as error:
            yield from report_verdicts(context, [error.verdict])
            raise
        yield from report_outcome(context, store, outcome)
    yield from _side_tables_written(context)
    yield from finish(context)
    yield from report_verdicts(context, outcome.verdicts)


def _side_tables_written(context: dg.AssetExecutionContext) -> Events:
    for table, writer in SIDE_TABLES.items():
        if dg.AssetKey(writer) in context.selected_asset_keys:
            yield dg.AssetMaterialization(table)


@_step_asset(graph.RAW_GAMES)
def raw_games(
    context: dg.AssetExecutionContext, config: LoadConfig, warehouse: WarehouseResource, source: SourceResource
) -> Events:
    def load(store: Warehouse, seasons: list[int]) -> Outcome:
        corrections = Path(source.corrections) if source.corrections else None
        return run_games(store, source.open(store), Request(seasons, config.reload, config.allow_shrink, corrections))

    yield from _run(context, warehouse, graph.RAW_GAMES, load)


def _feed_asset(feed: Feed, step: Step) -> dg.AssetsDefinition:
    @_step_asset(step)
    def fetch(
        context: dg.AssetExecutionContext, config: LoadConfig, warehouse: WarehouseResource, source: SourceResource
    ) -> Events:
        def load(store: Warehouse, seasons: list[int]) -> Outcome:
            return run_feed(store, feed, source.open(store), Request(seasons, config.reload, config.allow_shrink))

        yield from _run(context, warehouse, step, load)

    return fetch


def _computed_asset(step: Step) -> dg.AssetsDefinition:
    @_step_asset(step)
    def compute(context: dg.AssetExecutionContext, warehouse: WarehouseResource) -> Events:
        yield from _run(context, warehouse, step, lambda store, seasons: run_step(store, step, seasons))

    return compute


# Partitioned, so that a backfill publishes in the same run as it rates.
@dg.multi_asset(
    specs=[
        dg.AssetSpec(
            "publish",
            deps=list(graph.STEP_OF),
            description="The file that analysts open, replaced whole. Whatever is out of date is redone first.",
            group_name="publish",
            kinds={"duckdb"},
            partitions_def=SEASONS,
        )
    ],
    backfill_policy=dg.BackfillPolicy.single_run(),
)
def publish(context: dg.AssetExecutionContext, warehouse: WarehouseResource) -> Events:
    with warehouse.step(context) as store:
        requested = rated_among(store, graph.PUBLISH, requested_seasons(context))
        for outcome in catch_up(store):
            yield from report_outcome(context, store, outcome)
        rated = store.seasons_where("is_rated")
        seasons = requested | (rated & publishing.unpublished_seasons(store))
        publishing.publish(store)
    file = {"path": dg.MetadataValue.path(store.db), "bytes": store.db.stat().st_size}
    yield from report_seasons(context, "publish", dict.fromkeys(rated, file), sorted(seasons), notes={})
    yield from _side_tables_written(context)
    yield from finish(context)


def site_asset(folder: Path) -> dg.AssetsDefinition:
    @dg.asset(deps=[publish], group_name="publish", kinds={"html"})
    def site(context: dg.AssetExecutionContext, warehouse: WarehouseResource) -> dg.MaterializeResult[None]:
        """The static site of the latest season."""
        from lrmc.site import build_site

        with warehouse.step(context) as store, connect(store.db) as connection:
            return dg.MaterializeResult(metadata={"path": dg.MetadataValue.path(build_site(connection, folder))})

    return site


ASSETS = [
    raw_games,
    *(_feed_asset(feed, step) for feed, step in graph.FEED_STEPS.items()),
    *map(_computed_asset, graph.COMPUTED),
    publish,
]
SIDE_SPECS = [
    _table_spec(table, deps=[writer], group_name="publish" if writer == "publish" else graph.RAW_GAMES.group)
    for table, writer in SIDE_TABLES.items()
]
