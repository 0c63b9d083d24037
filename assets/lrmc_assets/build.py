"""The one function that assembles the definitions, for the UI, the commands and the tests."""

import dagster as dg

from lrmc.settings import Settings
from lrmc_assets.assets import ASSETS, site_asset
from lrmc_assets.checks import ASSET_CHECKS
from lrmc_assets.resources import Progress, SourceResource, WarehouseResource
from lrmc_assets.schedules import rate_seasons, weekly_refresh


def build_definitions(
    settings: Settings, *, is_simulated: bool = False, progress: Progress = lambda doing: None
) -> dg.Definitions:
    return dg.Definitions(
        assets=[*ASSETS, *([site_asset(settings.site.expanduser().resolve())] if settings.site else [])],
        asset_checks=ASSET_CHECKS,
        jobs=[rate_seasons],
        schedules=[weekly_refresh],
        resources={
            "warehouse": WarehouseResource(
                db=str(settings.db.expanduser().resolve()),
                is_simulated=is_simulated,
                run_wait_seconds=settings.run_wait_seconds,
                writer_wait_seconds=settings.writer_wait_seconds,
                retry_seconds=settings.retry_seconds,
            ),
            "source": SourceResource(
                source=settings.source,
                corrections=str(settings.corrections.expanduser().resolve()) if settings.corrections else None,
                is_simulated=is_simulated,
            ),
            "progress": dg.ResourceDefinition.hardcoded_resource(progress, "Tells the command line what is running."),
        },
        # A process for each step would spend two seconds on imports for a few milliseconds of work.
        executor=dg.in_process_executor,
    )
