"""What leaves the working file: the DuckDB file that analysts open, and the site."""

from pathlib import Path

import dagster as dg

from lrmc.api.connection import connect
from lrmc.warehouse import publishing
from lrmc_assets.resources import WarehouseResource
from lrmc_assets.runtime import Asset, Events
from lrmc_assets.runtime.graph import STEPS
from lrmc_assets.runtime.partitions import SEASONS, requested_seasons
from lrmc_assets.runtime.reporting import Reporter
from lrmc_assets.runtime.running import catch_up, require_seasons


# Partitioned, so that a backfill publishes in the same run as it rates. It depends on every asset, so that it comes
# last in any selection.
@dg.asset(
    deps=list(STEPS),
    group_name="publish",
    kinds={"duckdb"},
    partitions_def=SEASONS,
    backfill_policy=dg.BackfillPolicy.single_run(),
)
def publish(context: dg.AssetExecutionContext, warehouse: WarehouseResource) -> Events:
    """The file that analysts open, replaced whole. Whatever is out of date is redone first."""
    with warehouse.step(context) as store:
        run, rated = warehouse.run, store.seasons_where("is_rated")
        reporter, requested = Reporter(context, run, store), set(requested_seasons(context)) - run.removed
        require_seasons("publish", requested, rated)
        for outcome in catch_up(store):
            yield from reporter.of_another_asset(outcome)
        run.published = sorted(requested | (rated & publishing.unpublished_seasons(store)))
        publishing.publish(store)
        file = {"path": dg.MetadataValue.path(store.db), "bytes": store.db.stat().st_size}
        yield reporter.of_range("publish", dict.fromkeys(rated, file), run.published)


def site_asset(folder: Path, after: dg.AssetKey) -> Asset:
    @dg.asset(key=[*after.path[:-1], "site"], deps=[after], group_name="publish", kinds={"html"})
    def site(context: dg.AssetExecutionContext, warehouse: WarehouseResource) -> dg.MaterializeResult[None]:
        """The static site of the latest season."""
        from lrmc.site import build_site

        with warehouse.step(context) as store, connect(store.db) as connection:
            return dg.MaterializeResult(metadata={"path": dg.MetadataValue.path(build_site(connection, folder))})

    return site
