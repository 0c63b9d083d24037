"""The assets: a DuckDB table each, partitioned by season, and then `publish`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import dagster as dg
import polars as pl
from pydantic import Field

from lrmc.errors import LrmcError
from lrmc.sources import Source
from lrmc.steps import comparisons, tables
from lrmc.steps.checks import CHECKS
from lrmc.steps.graph import UPSTREAM
from lrmc.steps.loading import Request, load_seasons
from lrmc.warehouse import publishing
from lrmc.warehouse.reading import connect
from lrmc.warehouse.schema import declarations
from lrmc.warehouse.working import Warehouse
from lrmc_assets.metadata import column_schemas, materialized
from lrmc_assets.partitions import SEASONS, requested_seasons
from lrmc_assets.resources import Progress, SourceResource, WarehouseResource


def table_asset(table: str, group: str) -> Callable[[Callable[..., Any]], dg.AssetsDefinition]:
    """The description and columns come from the table's SQL file.

    Dependencies name the same season, though a season also reads the eight before it: Dagster would skip
    any season whose window starts before the first partition.
    """
    return dg.asset(
        name=table,
        deps=UPSTREAM.get(table),
        description=declarations()[table].description,
        metadata={"dagster/column_schema": column_schemas()[table], "dagster/table_name": table},
        group_name=group,
        kinds={"duckdb", "polars"},
        partitions_def=SEASONS,
        backfill_policy=dg.BackfillPolicy.single_run(),
    )


class LoadConfig(dg.Config):
    reload: bool = Field(default=False, description="Fetch the run's seasons even if they are finished.")
    allow_shrink: bool = Field(default=False, description="Accept a season that has lost finished games.")


@table_asset("raw_games", "games")
def raw_games(
    context: dg.AssetExecutionContext,
    config: LoadConfig,
    warehouse: WarehouseResource,
    source: SourceResource,
    progress: dg.ResourceParam[Progress],
) -> dg.MaterializeResult[None]:
    progress("raw_games")
    seasons, corrections = (
        requested_seasons(context),
        Path(source.corrections) if source.corrections else None,
    )
    request = Request(seasons, config.reload, config.allow_shrink, corrections)
    with warehouse.step(context.op_execution_context) as store:
        fetched = load_seasons(store, source.open(), request, lambda season: progress(f"raw_games {season}"))
        return materialized("raw_games", fetched, store.read("raw_games", fetched))


def computed(step: tables.Step, group: str) -> dg.AssetsDefinition:
    table = step.__name__

    @table_asset(table, group)
    def compute(
        context: dg.AssetExecutionContext, warehouse: WarehouseResource, progress: dg.ResourceParam[Progress]
    ) -> dg.MaterializeResult[None]:
        progress(table)
        with warehouse.step(context.op_execution_context) as store:
            return materialized(table, *tables.run_step(store, table, step, requested_seasons(context)))

    return compute


def fetched(table: str, load: Callable[[Warehouse, Source], tuple[list[int], pl.DataFrame]]) -> dg.AssetsDefinition:
    @table_asset(table, "comparisons")
    def fetch(
        context: dg.AssetExecutionContext,
        warehouse: WarehouseResource,
        source: SourceResource,
        progress: dg.ResourceParam[Progress],
    ) -> dg.MaterializeResult[None]:
        progress(table)
        with warehouse.step(context.op_execution_context) as store:
            return materialized(table, *load(store, source.open()))

    return fetch


# Every table with a check is a dependency, so that each failed check blocks it.
@dg.asset(deps=list(UPSTREAM), group_name="publish", kinds={"duckdb"})
def publish(
    context: dg.AssetExecutionContext, warehouse: WarehouseResource, progress: dg.ResourceParam[Progress]
) -> dg.MaterializeResult[None]:
    """The file that analysts open, replaced whole once every check has passed and no season is pending."""
    progress("publish")
    with warehouse.step(context.op_execution_context) as store:
        # A run of selected assets may have left checks out.
        pending = store.pending()
        for check in CHECKS:
            if check.name in pending and (faults := check.run(store)):
                raise LrmcError(check.explain(faults, store))
        publishing.publish(store)
    return dg.MaterializeResult(metadata={"path": dg.MetadataValue.path(store.db), "bytes": store.db.stat().st_size})


def site_asset(folder: Path) -> dg.AssetsDefinition:
    @dg.asset(deps=[publish], group_name="publish", kinds={"html"})
    def site(
        context: dg.AssetExecutionContext, warehouse: WarehouseResource, progress: dg.ResourceParam[Progress]
    ) -> dg.MaterializeResult[None]:
        """The static site of the latest season."""
        from lrmc.site import build_site

        progress("site")
        with warehouse.step(context.op_execution_context) as store, connect(store.db) as connection:
            return dg.MaterializeResult(metadata={"path": dg.MetadataValue.path(build_site(connection, folder))})

    return site


ASSETS = [
    raw_games,
    computed(tables.games, "games"),
    computed(tables.fbs_games, "games"),
    computed(tables.training_games, "model"),
    computed(tables.logit_params, "model"),
    computed(tables.priors, "model"),
    computed(tables.transition_matrix, "model"),
    computed(tables.weekly_ratings, "ratings"),
    computed(tables.ratings, "ratings"),
    computed(tables.predictions, "ratings"),
    computed(tables.season_odds, "ratings"),
    fetched("lines", comparisons.load_lines),
    fetched("polls", comparisons.load_polls),
    publish,
]
