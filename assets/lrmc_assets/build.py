"""The one function that assembles the definitions, for the UI, the commands and the tests."""

from collections.abc import Callable

import dagster as dg

from lrmc.settings import Settings
from lrmc_assets.assets import ASSETS, SIDE_SPECS, site_asset
from lrmc_assets.resources import SourceResource, WarehouseResource
from lrmc_assets.schedules import rating_job, weekly_refresh
from lrmc_assets.watching import healthy, upkeep_sensor


def build_definitions(
    settings: Settings, *, source: SourceResource | None = None, progress: Callable[[str], None] = lambda step: None
) -> dg.Definitions:
    return dg.Definitions(
        assets=[*ASSETS, *SIDE_SPECS, *([site_asset(settings.site.expanduser().resolve())] if settings.site else [])],
        asset_checks=[healthy],
        jobs=[rating_job(settings)],
        sensors=[upkeep_sensor(settings)],
        schedules=[weekly_refresh],
        resources={
            "warehouse": WarehouseResource(
                db=str(settings.db.expanduser().resolve()),
                run_wait_seconds=settings.run_wait_seconds,
                writer_wait_seconds=settings.writer_wait_seconds,
                retry_seconds=settings.retry_seconds,
                progress=dg.ResourceDefinition.hardcoded_resource(progress),
            ),
            "source": source
            or SourceResource(
                source=settings.source,
                columns=settings.columns,
                corrections=str(settings.corrections.expanduser().resolve()) if settings.corrections else None,
            ),
        },
        # A process for each step would spend two seconds on imports for a few milliseconds of work.
        executor=dg.in_process_executor,
    )
